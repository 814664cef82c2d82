import { DEFAULT_SOURCE, type PackageSource } from "../../model/bumps.js";
import { normalizeName } from "../../python/name.js";
import type { Dependency, IndexPolicy } from "../dependency.js";
import {
  badFile,
  isTable,
  requiredTextAt,
  type Table,
  tableAt,
  tablesAt,
  textAt,
  textsAt,
  valuesAt,
} from "../documents/fields.js";
import { groupBy } from "../../model/group.js";
import { sourceAt, strictestSource, withExtraIndexes } from "../package-source.js";
import { poetryEntries } from "./pyproject-poetry.js";
import { uvSources } from "./pyproject-uv.js";

/** PDM's patterns are limited in number, since each is tried on every package. */
const MAX_PATTERNS = 200;

/** Combines the index settings of uv, Poetry, PDM and pixi. A package from a local path is on no index at all. */
export function indexPolicy(tool: Table, dependencies: readonly Dependency[]): IndexPolicy {
  const unindexed = new Map(
    dependencies.flatMap((entry) =>
      entry.kind === "direct" && entry.why === "path" ? [[entry.name, sourceAt(entry.address)]] : [],
    ),
  );
  const policies = [
    uvPolicy(tableAt(tool, "uv")),
    poetryPolicy(tableAt(tool, "poetry")),
    pdmPolicy(tableAt(tool, "pdm")),
    pixiPolicy(tableAt(tool, "pixi")),
  ];
  const fallbacks = policies.flatMap(({ otherwise }) => otherwise ?? []);
  return {
    sourceOf: (name) => policies.map((policy) => policy.sourceOf(name)).find(Boolean) ?? unindexed.get(name),
    otherwise: fallbacks.length === 0 ? undefined : strictestSource(fallbacks),
    settings: policies.map(({ settings }) => settings).join(""),
  };
}

function settingsOf(indexes: readonly Table[]): string {
  return indexes
    .map((index) => `${textAt(index, "name")} ${textAt(index, "url")} ${textAt(index, "priority")}\n`)
    .join("");
}

function sourceOfIndex(index: Table): PackageSource {
  const url = textAt(index, "url");
  return url === undefined ? sourceForIndexName(textAt(index, "name") ?? "") : sourceAt(url);
}

/**
 * A package is tied to the index that it names even when that index is defined elsewhere, such as in the user's
 * settings.
 */
function sourceForIndexName(name: string): PackageSource {
  return name.toLowerCase() === "pypi" ? DEFAULT_SOURCE : sourceAt(name);
}

function indexLookup(indexes: readonly Table[]): (name: string) => PackageSource {
  const byName = new Map(indexes.map((index) => [textAt(index, "name")?.toLowerCase(), sourceOfIndex(index)]));
  return (name) => byName.get(name.toLowerCase()) ?? sourceForIndexName(name);
}

/** The first index is the source. When that is PyPI, the others become extra indexes. */
function sourceOfIndexes(indexes: readonly Table[]): PackageSource | undefined {
  const [first] = indexes;
  const urls = indexes.flatMap((index) => textAt(index, "url") ?? []);
  return first && withExtraIndexes(sourceOfIndex(first), urls);
}

/** A package may have several entries, under different markers. */
function strictestByName(
  assignments: readonly (readonly [name: string, source: PackageSource])[],
): IndexPolicy["sourceOf"] {
  const byName = groupBy(assignments, ([name]) => name);
  return (name) => {
    const sources = byName.get(name)?.map(([, source]) => source);
    return sources && strictestSource(sources);
  };
}

/** uv takes a package from the first index that has it, so an index ahead of PyPI may hold any name. */
export function uvPolicy(uv: Table): IndexPolicy {
  const indexes = tablesAt(uv, "index");
  const named = indexLookup(indexes);
  const assignments = [...uvSources(uv)].flatMap(([name, sources]) =>
    sources
      .filter((source) => source.workspace === true || "index" in source)
      .map((source) => [name, source.workspace ? sourceAt(".") : named(requiredTextAt(source, "index"))] as const),
  );
  const settings = [uv, tableAt(uv, "pip")];
  const searched = indexes.filter((index) => index.explicit !== true);
  const main = settings.flatMap((table) => ("index-url" in table ? [{ url: table["index-url"] }] : []));
  const first = sourceOfIndexes([
    ...searched.filter((index) => index.default !== true),
    ...searched.filter((index) => index.default === true),
    ...main,
  ]);
  const extra = settings.flatMap((table) => textsAt(table, "extra-index-url"));
  return {
    sourceOf: strictestByName(assignments),
    otherwise: extra.length > 0 ? withExtraIndexes(first ?? DEFAULT_SOURCE, extra) : first,
    settings: settingsOf([...indexes, ...main]) + extra.join(),
  };
}

/**
 * In Poetry, a primary source disables PyPI unless PyPI is listed too. Supplemental sources are searched afterwards.
 */
function poetryPolicy(poetry: Table): IndexPolicy {
  const indexes = tablesAt(poetry, "source");
  const named = indexLookup(indexes);
  const assignments = poetryEntries(poetry).flatMap(({ key, constraints }) =>
    constraints
      .filter((fields) => "source" in fields)
      .map((fields) => [normalizeName(key), named(requiredTextAt(fields, "source"))] as const),
  );
  const byPriority = groupBy(indexes, priorityOf);
  const withPriority = (...priorities: string[]) => priorities.flatMap((priority) => byPriority.get(priority) ?? []);
  const [primary, later] = [withPriority("default", "primary"), withPriority("secondary", "supplemental")];
  const order = primary.length === 0 && later.length > 0 ? [{ name: "pypi" }, ...later] : [...primary, ...later];
  return { sourceOf: strictestByName(assignments), otherwise: sourceOfIndexes(order), settings: settingsOf(indexes) };
}

/** Before Poetry 1.5, the priority was set with the flags `default` and `secondary`. */
function priorityOf(index: Table): string {
  return textAt(index, "priority") ?? ["default", "secondary"].find((flag) => index[flag] === true) ?? "primary";
}

/**
 * PDM searches all its sources together, as pip does. A source called "pypi" replaces PyPI, and `include_packages` ties
 * packages to a source.
 */
function pdmPolicy(pdm: Table): IndexPolicy {
  const indexes = tablesAt(pdm, "source");
  const bindings = indexes.flatMap((index) => {
    const source = sourceOfIndex(index);
    return textsAt(index, "include_packages").map((pattern) => ({ pattern: normalizeName(pattern), source }));
  });
  if (bindings.length > MAX_PATTERNS) throw badFile(`it binds more than ${MAX_PATTERNS} patterns to sources`);
  const pypi = indexes.find((index) => index.name === "pypi");
  const inOrder = pypi !== undefined && tableAt(pdm, "resolution")["respect-source-order"] === true;
  return {
    sourceOf: (name) => bindings.find(({ pattern }) => mayMatch(pattern, name))?.source,
    otherwise:
      indexes.length === 0 ? undefined : sourceOfIndexes(inOrder ? indexes : [pypi ?? { name: "pypi" }, ...indexes]),
    settings: settingsOf(indexes) + bindings.map(({ pattern }) => pattern).join(),
  };
}

/** An index that one pixi feature sets is assumed to apply to all features. */
export function pixiPolicy(pixi: Table): IndexPolicy {
  const options = ["", "workspace.", "project.", "feature.*."]
    .flatMap((prefix) => valuesAt(pixi, `${prefix}pypi-options`))
    .map(({ value }) => value)
    .filter(isTable);
  const [main] = options.flatMap((table) => textAt(table, "index-url") ?? []);
  const extra = options.flatMap((table) => textsAt(table, "extra-index-urls"));
  const settings = [main ?? [], extra].flat().join("\n");
  return {
    sourceOf: () => undefined,
    otherwise: settings === "" ? undefined : withExtraIndexes(main ? sourceAt(main) : DEFAULT_SOURCE, extra),
    settings,
  };
}

/** Looks only at what comes before a glob's first wildcard and after its last, so it never misses a match. */
function mayMatch(pattern: string, name: string): boolean {
  const parts = pattern.split(/[*?[\]]/);
  return parts.length === 1 ? pattern === name : name.startsWith(parts[0] ?? "") && name.endsWith(parts.at(-1) ?? "");
}
