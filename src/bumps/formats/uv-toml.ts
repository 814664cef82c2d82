import { posix } from "node:path";
import type { Format } from "../dependency.js";
import { parseToml } from "../documents/toml.js";
import { uvPolicy } from "./pyproject-indexes.js";

/** `[tool.uv]` in a file of its own. It is read only for its indexes. */
export const uvToml: Format = {
  kind: "manifest",
  matches: (path) => posix.basename(path) === "uv.toml",
  parse: async (text) => ({ dependencies: [], policy: uvPolicy(await parseToml(text)) }),
};
