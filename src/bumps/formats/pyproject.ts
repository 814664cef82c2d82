import { posix } from "node:path";
import { normalizeName } from "../../python/name.js";
import { withoutCredentials } from "../address.js";
import type { Directive, Format } from "../dependency.js";
import { type Table, tableAt, textAt, valuesAt } from "../documents/fields.js";
import { lineFinder } from "../documents/lines.js";
import { parseToml } from "../documents/toml.js";
import { HATCH_LISTS } from "./hatch.js";
import { pixiDependencies } from "./pixi-toml.js";
import { pythonSpecifier } from "./poetry-constraint.js";
import { indexPolicy } from "./pyproject-indexes.js";
import { poetryDependencies } from "./pyproject-poetry.js";
import { UV_LISTS, withUvSources } from "./pyproject-uv.js";
import { readLists, type RequirementList, withPathPrefix } from "./toml-lists.js";
import { readToxToml } from "./tox.js";

const LISTS: readonly RequirementList[] = [
  { path: "project.dependencies" },
  { path: "project.optional-dependencies.*" },
  { path: "dependency-groups.*" },
  { path: "build-system.requires", isolated: true },
  { path: "tool.pdm.dev-dependencies.*" },
  ...withPathPrefix("tool.uv", UV_LISTS),
  ...withPathPrefix("tool.hatch", HATCH_LISTS),
];

/** The settings that tell setuptools, or Hatch's requirements plugin, to read requirements files. */
const FILE_LISTS = [
  "tool.setuptools.dynamic.dependencies.file",
  "tool.setuptools.dynamic.optional-dependencies.*.file",
  "tool.hatch.metadata.hooks.requirements_txt.files",
  "tool.hatch.metadata.hooks.requirements_txt.optional-dependencies.*",
];

export const pyproject: Format = {
  kind: "manifest",
  hasIncludes: true,
  matches: (path) => posix.basename(path) === "pyproject.toml",
  async parse(text) {
    const document = await parseToml(text);
    const lineOf = lineFinder(text);
    const [project, poetry] = [tableAt(document, "project"), tableAt(document, "tool", "poetry")];
    const ownName = normalizeName(textAt(project, "name") ?? textAt(poetry, "name") ?? "");
    const standard = withUvSources(readLists(document, LISTS, lineOf), tableAt(document, "tool", "uv"));
    const tox = readToxToml(document, "tool.tox.", text, lineOf);
    const dependencies = [
      ...standard,
      ...poetryDependencies(poetry, standard, lineOf),
      ...pixiDependencies(document, "tool.pixi.", lineOf),
      ...tox.dependencies,
    ];
    const poetryPython = tableAt(poetry, "dependencies").python;
    return {
      dependencies: dependencies.filter(({ name }) => name !== ownName),
      directives: [...includedFiles(document), ...tox.directives],
      policy: indexPolicy(tableAt(document, "tool"), dependencies),
      python:
        textAt(project, "requires-python") ||
        pythonSpecifier(typeof poetryPython === "string" ? poetryPython : undefined),
      workspace: "workspace" in tableAt(document, "tool", "uv"),
    };
  },
};

function includedFiles(document: Table): Directive[] {
  return FILE_LISTS.flatMap((path) => valuesAt(document, path))
    .flatMap(({ value }) => [value].flat())
    .filter((target) => typeof target === "string")
    .map((target) => ({ kind: "include", target: withoutCredentials(target) }));
}
