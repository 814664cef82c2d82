import { posix } from "node:path";
import type { Format } from "../dependency.js";
import { lineFinder } from "../documents/lines.js";
import { parseToml } from "../documents/toml.js";
import { uvPolicy } from "./pyproject-indexes.js";
import { UV_LISTS } from "./pyproject-uv.js";
import { readLists } from "./toml-lists.js";

/** uv.toml holds the same settings as `[tool.uv]`. */
export const uvToml: Format = {
  kind: "manifest",
  matches: (path) => posix.basename(path) === "uv.toml",
  async parse(text) {
    const document = await parseToml(text);
    return { dependencies: readLists(document, UV_LISTS, lineFinder(text)), policy: uvPolicy(document) };
  },
};
