import { posix } from "node:path";
import type { Format } from "../dependency.js";
import { linesOf } from "../documents/lines.js";
import { compilerHeader, headerDirectives } from "../pip/annotations.js";
import { readPipLines } from "../pip/read-lines.js";
import { PYTHON_LINE_END } from "../pip/statements.js";

const EXTENSION = /\.(?:txt|in|pip|lock)$/i;
const NAME = /requirement|constraints|(?:^|[-_.])reqs?[-_.]/i;
const FOLDER = /(?:^|[-_./])(?:requirements|constraints|reqs)(?:$|[-_./])/i;

export const requirements: Format = {
  kind: "requirements",
  hasIncludes: true,
  matches(path) {
    const name = posix.basename(path);
    return EXTENSION.test(name) && name !== "MANIFEST.in" && (NAME.test(name) || FOLDER.test(posix.dirname(path)));
  },
  parse(text, path) {
    const file = readPipLines(linesOf(text, PYTHON_LINE_END));
    const header = compilerHeader(text);
    if (header !== null)
      return { ...file, compiled: true, directives: [...headerDirectives(header), ...file.directives] };
    if (!path.endsWith(".in") || /constraint/i.test(path)) return file;
    return { ...file, dependencies: file.dependencies.map((dependency) => ({ ...dependency, role: "direct" })) };
  },
};
