import { posix } from "node:path";
import type { Format } from "../dependency.js";
import { linesOf } from "../documents/lines.js";
import { pythonSpecifier } from "./poetry-constraint.js";

/** The file of pyenv and uv that lists Python versions, such as `3.12`, `3.13t` or `pypy3.10-7.3.17`. */
export const pythonVersion: Format = {
  kind: "manifest",
  matches: (path) => posix.basename(path) === ".python-version",
  parse(text) {
    const versions = [...linesOf(text)].flatMap(
      (line) => /^(?:(?:c?python|pypy)[-@]?)?([23]\.\d+(?:\.\d+)?)/.exec(line.text.trim())?.[1] ?? [],
    );
    const usualPython = versions[0]?.split(".", 2).join(".");
    return { dependencies: [], python: pythonSpecifier(versions.join("||")), usualPython };
  },
};
