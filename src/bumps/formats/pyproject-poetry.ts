import { vcsAddress, directReference, isOwnFolder } from "../address.js";
import { type Dependency, everyMarker } from "../dependency.js";
import { isDevelopmentName } from "../development.js";
import {
  atLine,
  extrasAt,
  firstTextAt,
  isTable,
  packageName,
  type Table,
  tableAt,
  textAt,
} from "../documents/fields.js";
import type { LineFinder } from "../documents/lines.js";
import { readTableEntry } from "../pip/requirement.js";
import { dependencyFromConstraint, pythonMarker } from "./poetry-constraint.js";

interface PoetryEntry {
  readonly header: string;
  readonly key: string;
  /** One table for each constraint. A bare string stands for `{ version = … }`. */
  readonly constraints: readonly Table[];
}

export function poetryEntries(poetry: Table): PoetryEntry[] {
  const groups = Object.keys(tableAt(poetry, "group")).map((group) => ["group", group, "dependencies"]);
  return [["dependencies"], ["dev-dependencies"], ...groups].flatMap((path) =>
    Object.entries(tableAt(poetry, ...path))
      .filter(([key]) => key.toLowerCase() !== "python")
      .map(([key, value]) => ({
        header: `tool.poetry.${path.join(".")}`,
        key,
        constraints: [value].flat().map((constraint) => (isTable(constraint) ? constraint : { version: constraint })),
      })),
  );
}

export function poetryDependencies(poetry: Table, standard: readonly Dependency[], lineOf: LineFinder): Dependency[] {
  const standardNames = new Set(standard.map(({ name }) => name));
  return poetryEntries(poetry).flatMap(({ header, key, constraints }) => {
    const line = lineOf(header.slice(0, 200), key);
    const read = (fields: Table): Dependency | null => {
      const dependency = dependencyOf(packageName(key), fields);
      // With no version, an entry only adds a source to the one in `[project]`.
      if (dependency.kind === "range" && !("version" in fields) && standardNames.has(dependency.name)) return null;
      if (dependency.kind === "direct" && isOwnFolder(dependency.address)) return null;
      return { ...dependency, marker: markerOf(fields), extras: extrasAt(fields, "extras") };
    };
    return constraints
      .flatMap((fields) => atLine(line, () => readTableEntry(key, fields, read)))
      .map((dependency) => ({ ...dependency, line, role: "direct", development: isDevelopmentName(header) }));
  });
}

function dependencyOf(name: string, fields: Table): Dependency {
  const address = addressIn(fields);
  return address === undefined
    ? dependencyFromConstraint(name, textAt(fields, "version") ?? "*")
    : directReference(name, address);
}

/** Poetry and uv use the same keys for a repository, a URL and a path. */
export function addressIn(fields: Table): string | undefined {
  const url = textAt(fields, "git");
  if (url === undefined) return firstTextAt(fields, "url", "path", "file");
  const revision = firstTextAt(fields, "rev", "tag", "branch");
  return vcsAddress({ url, revision, subdirectory: textAt(fields, "subdirectory") });
}

function markerOf(fields: Table): string | undefined {
  const platform = textAt(fields, "platform");
  return everyMarker([
    textAt(fields, "markers"),
    pythonMarker(textAt(fields, "python")),
    platform && `sys_platform == "${platform}"`,
  ]);
}
