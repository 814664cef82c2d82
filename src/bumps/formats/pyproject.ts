import { posix } from "node:path";
import { quote } from "../../model/text.js";
import { normalizeName } from "../../python/name.js";
import { withoutCredentials } from "../address.js";
import type { Dependency, Directive, Format } from "../dependency.js";
import { isDevelopmentName } from "../development.js";
import { atLine, badFile, isTable, listAt, type Table, tableAt, textAt, textsAt } from "../documents/fields.js";
import { type LineFinder, lineFinder } from "../documents/lines.js";
import { parseToml } from "../documents/toml.js";
import { readEntry, readRequirement } from "../pip/requirement.js";
import { pythonSpecifier } from "./poetry-constraint.js";
import { indexPolicy } from "./pyproject-indexes.js";
import { poetryDependencies } from "./pyproject-poetry.js";
import { withUvSources } from "./pyproject-uv.js";

/** The lists of requirements: a table's header, and the key in it. With no key, each of the table's values is one. */
const LISTS: readonly (readonly [header: string, key?: string])[] = [
  ["project", "dependencies"],
  ["project.optional-dependencies"],
  ["dependency-groups"],
  ["build-system", "requires"],
  ["tool.uv", "dev-dependencies"],
  ["tool.uv", "constraint-dependencies"],
  ["tool.uv", "override-dependencies"],
  ["tool.pdm.dev-dependencies"],
];

export const pyproject: Format = {
  kind: "manifest",
  matches: (path) => posix.basename(path) === "pyproject.toml",
  async parse(text) {
    const document = await parseToml(text);
    const lineOf = lineFinder(text);
    const [project, poetry] = [tableAt(document, "project"), tableAt(document, "tool", "poetry")];
    const ownName = normalizeName(textAt(project, "name") ?? textAt(poetry, "name") ?? "");
    const standard = withUvSources(listedRequirements(document, lineOf), tableAt(document, "tool", "uv"));
    const dependencies = [...standard, ...poetryDependencies(poetry, standard, lineOf)];
    const poetryPython = tableAt(poetry, "dependencies").python;
    return {
      dependencies: dependencies.filter(({ name }) => name !== ownName),
      directives: dynamicFiles(tableAt(document, "tool", "setuptools", "dynamic")),
      policy: indexPolicy(tableAt(document, "tool"), dependencies),
      python:
        textAt(project, "requires-python") ||
        pythonSpecifier(typeof poetryPython === "string" ? poetryPython : undefined),
      workspace: "workspace" in tableAt(document, "tool", "uv"),
    };
  },
};

function listedRequirements(document: Table, lineOf: LineFinder): Dependency[] {
  return LISTS.flatMap(([header, only]) => {
    const table = tableAt(document, ...header.split("."));
    const role = only === "constraint-dependencies" || only === "override-dependencies" ? undefined : "direct";
    const items = (only === undefined ? Object.keys(table) : [only]).flatMap((key) =>
      atLine(lineOf(header, key), () => listAt(table, key)).map((item) => ({ item, key })),
    );
    return items.flatMap(({ item, key }): Dependency[] => {
      // `{ include-group = … }` names a list that is read in its own place.
      if (isTable(item)) return [];
      if (typeof item !== "string") throw badFile(`a requirement in ${quote(header)} is not text`);
      const line = lineOf(header, item);
      const read = () => readRequirement(item.replace(/^-e\s/, ""), item.startsWith("-e"));
      const details = { line, role, development: isDevelopmentName(`${header} ${key}`) } as const;
      return atLine(line, () => readEntry(item, read)).map((dependency) => ({ ...dependency, ...details }));
    });
  });
}

/** The requirements files that setuptools reads for dynamic fields. */
function dynamicFiles(dynamic: Table): Directive[] {
  const extras = tableAt(dynamic, "optional-dependencies");
  const fields = [tableAt(dynamic, "dependencies"), ...Object.keys(extras).map((extra) => tableAt(extras, extra))];
  return fields
    .flatMap((field) => (typeof field.file === "string" ? [field.file] : textsAt(field, "file")))
    .map((target) => ({ kind: "include", target: withoutCredentials(target) }));
}
