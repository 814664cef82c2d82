import { posix } from "node:path";
import { directReference, isOwnFolder } from "../address.js";
import type { Dependency, Format } from "../dependency.js";
import { isDevelopmentName } from "../development.js";
import { atLine, extrasAt, isTable, packageName, type Table, textAt, valuesAt } from "../documents/fields.js";
import { type LineFinder, lineFinder, lineUnder } from "../documents/lines.js";
import { parseToml } from "../documents/toml.js";
import { readTableEntry } from "../pip/requirement.js";
import { sourceAt } from "../package-source.js";
import { dependencyFromConstraint } from "./poetry-constraint.js";
import { pixiPolicy } from "./pyproject-indexes.js";
import { addressIn } from "./pyproject-poetry.js";

/** The other dependency tables list conda packages, which are not wheels. */
const TABLES = ["", "feature.*.", "environments.*."].flatMap((owner) =>
  ["pypi-dependencies", "target.*.pypi-dependencies", "pypi-options.dependency-overrides"].map((path) => owner + path),
);

export const pixiToml: Format = {
  kind: "manifest",
  matches: (path) => posix.basename(path) === "pixi.toml",
  async parse(text) {
    const document = await parseToml(text);
    return { dependencies: pixiDependencies(document, "", lineFinder(text)), policy: pixiPolicy(document) };
  },
};

/** `prefix` is the path to pixi's tables, which is "tool.pixi." in pyproject.toml. */
export function pixiDependencies(document: Table, prefix: string, lineOf: LineFinder): Dependency[] {
  return TABLES.flatMap((table) => valuesAt(document, `${prefix}${table}.*`)).flatMap(({ keys, value }) => {
    const [parents, key = ""] = [keys.slice(0, -1), keys.at(-1)];
    const line = lineUnder(lineOf, parents, key);
    const details = {
      line,
      role: parents.includes("dependency-overrides") ? undefined : "direct",
      development: isDevelopmentName(parents.join(" ")),
    } as const;
    return [value]
      .flat()
      .map((each) => (isTable(each) ? each : { version: each }))
      .flatMap((fields) => atLine(line, () => readTableEntry(key, fields, () => dependencyOf(key, fields))))
      .map((dependency) => ({ ...dependency, ...details }));
  });
}

function dependencyOf(key: string, fields: Table): Dependency | null {
  const [name, address, index] = [packageName(key), addressIn(fields), textAt(fields, "index")];
  const details = { marker: textAt(fields, "env-markers"), extras: extrasAt(fields, "extras") };
  if (address !== undefined) return isOwnFolder(address) ? null : { ...directReference(name, address), ...details };
  const source = index === undefined ? undefined : sourceAt(index);
  return { ...dependencyFromConstraint(name, textAt(fields, "version") ?? "*"), ...details, source };
}
