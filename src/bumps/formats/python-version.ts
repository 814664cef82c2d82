import { posix } from "node:path";
import type { Format } from "../dependency.js";
import { linesOf } from "../documents/lines.js";
import { pythonSpecifier } from "./poetry-constraint.js";

/** pyenv's and uv's file: `3.12`, `3.13t`, `pypy3.10-7.3.17`, one or more. It holds no dependencies. */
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
