import { posix } from "node:path";
import { WheelwatchError } from "../../model/errors.js";
import type { DependencyFile, Format } from "../dependency.js";
import { atLine, isTable, listAt, textsAt } from "../documents/fields.js";
import { parseYaml } from "../documents/yaml.js";
import { readPipList } from "../pip/read-lines.js";

/** Conda passes the `pip:` list to pip as a requirements file in the same folder as the YAML file. */
export const condaEnvironment: Format = {
  kind: "requirements",
  hasIncludes: true,
  matches(path) {
    const hasCondaName = /(?:^|[-_.])(?:environment|conda|env)[-_.]/i.test(posix.basename(path));
    const isInCondaFolder = /^(?:envs|conda(?:[-_]envs?)?)$/.test(posix.basename(posix.dirname(path)));
    return /\.ya?ml$/.test(path) && (hasCondaName || isInCondaFolder) && !path.startsWith(".github/workflows/");
  },
  async parse(text) {
    try {
      return await readPipLists(text);
    } catch (error) {
      // Unrelated files, such as deployment templates, have the same names.
      if (!(error instanceof WheelwatchError) || /\bpip["']?\s*:/.test(text)) throw error;
      return { dependencies: [], fault: { kind: "foreign", why: error.message, line: error.line } };
    }
  },
};

async function readPipLists(text: string): Promise<DependencyFile> {
  const { root, linesAt } = await parseYaml(text);
  const entries = root.dependencies === "" ? [] : listAt(root, "dependencies");
  const starts = linesAt("dependencies");
  const lines = entries.flatMap((entry, position) => {
    if (!isTable(entry) || !entry.pip) return [];
    const [start, numbers] = [starts[position] ?? 1, linesAt("dependencies", position, "pip")];
    return atLine(start, () => textsAt(entry, "pip")).map((line, at) => ({ text: line, number: numbers[at] ?? start }));
  });
  return readPipList(lines);
}
