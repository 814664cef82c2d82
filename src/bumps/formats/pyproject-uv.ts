import { normalizeName } from "../../python/name.js";
import { directReference } from "../address.js";
import { type Dependency, everyMarker } from "../dependency.js";
import { isTable, type Table, tableAt, textAt } from "../documents/fields.js";
import { groupBy } from "../../model/group.js";
import { addressIn } from "./pyproject-poetry.js";
import type { RequirementList } from "./toml-lists.js";

/** These paths are relative to `[tool.uv]`, or to the top of uv.toml. */
export const UV_LISTS: readonly RequirementList[] = [
  { path: "dev-dependencies" },
  { path: "constraint-dependencies", constrains: true },
  { path: "override-dependencies", constrains: true },
  { path: "build-constraint-dependencies", constrains: true, isolated: true },
  { path: "extra-build-dependencies.*", isolated: true },
];

/** `[tool.uv.sources]` by name. A package may have several, told apart by markers. */
export function uvSources(uv: Table): Map<string, Table[]> {
  const entries = Object.entries(tableAt(uv, "sources"));
  return new Map(entries.map(([name, value]) => [normalizeName(name), [value].flat().filter(isTable)]));
}

/** Replaces each requirement with the repository, URL or path that overrides it, and drops workspace members. */
export function withUvSources(dependencies: readonly Dependency[], uv: Table): Dependency[] {
  const sources = uvSources(uv);
  return [...groupBy(dependencies, ({ name }) => name)].flatMap(([name, entries]) => {
    const overrides = (sources.get(name ?? "") ?? []).filter((source) => !("index" in source));
    const [{ line, role, marker }] = entries;
    const directs = overrides.flatMap((source): Dependency[] => {
      const address = addressIn(source);
      return address
        ? [{ ...directReference(name, address), line, role, marker: everyMarker([marker, textAt(source, "marker")]) }]
        : [];
    });
    // If every override has a marker, the original requirement still applies where none of the markers is true.
    return overrides.some((source) => !("marker" in source)) ? directs : [...entries, ...directs];
  });
}
