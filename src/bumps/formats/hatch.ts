import { posix } from "node:path";
import type { Format } from "../dependency.js";
import { lineFinder } from "../documents/lines.js";
import { parseToml } from "../documents/toml.js";
import { readLists, type RequirementList } from "./toml-lists.js";

const ENVIRONMENT_LISTS = ["envs.*", "envs.*.overrides.*.*"].flatMap((table) => [
  `${table}.dependencies`,
  `${table}.extra-dependencies`,
]);
const BUILD_LISTS = ["build.hooks.*", "build.targets.*", "build.targets.*.hooks.*"].map(
  (table) => `${table}.dependencies`,
);

/** These paths are relative to `[tool.hatch]`, or to the top of hatch.toml. */
export const HATCH_LISTS: readonly RequirementList[] = [
  ...["env.requires", ...ENVIRONMENT_LISTS].map((path) => ({ path, isolated: true, development: true }) as const),
  ...BUILD_LISTS.map((path) => ({ path, isolated: true }) as const),
];

export const hatchToml: Format = {
  kind: "manifest",
  matches: (path) => posix.basename(path) === "hatch.toml",
  parse: async (text) => ({ dependencies: readLists(await parseToml(text), HATCH_LISTS, lineFinder(text)) }),
};
