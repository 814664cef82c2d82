import { posix } from "node:path";
import { DEFAULT_SOURCE, type PackageSource } from "../../model/bumps.js";
import { vcsAddress, directReference, isOwnFolder } from "../address.js";
import { type Dependency, everyMarker, type Format } from "../dependency.js";
import { isDevelopmentName } from "../development.js";
import {
  atLine,
  badFile,
  extrasAt,
  firstTextAt,
  isTable,
  packageName,
  requiredTextAt,
  type Table,
  tableAt,
  tablesAt,
  textAt,
  textsAt,
} from "../documents/fields.js";
import { parseJson } from "../documents/json.js";
import { type LineFinder, lineFinder } from "../documents/lines.js";
import { parseToml } from "../documents/toml.js";
import { readTableEntry } from "../pip/requirement.js";
import { sourceAt, withExtraIndexes } from "../package-source.js";
import { checkLockVersion, hashesOf } from "./lock-entries.js";
import { dependencyFromConstraint, pythonSpecifier } from "./poetry-constraint.js";

/** Every other table is a category of packages. */
const SETTINGS = new Set(["source", "requires", "scripts", "pipenv", "pipfile", "_meta"]);
const MARKER_KEYS = [
  "os_name",
  "sys_platform",
  "platform_system",
  "platform_machine",
  "python_version",
  "python_full_version",
];

export const pipfile: Format = {
  kind: "manifest",
  matches: (path) => posix.basename(path) === "Pipfile",
  async parse(text) {
    const document = await parseToml(text);
    const dependencies = readCategories(document, tablesAt(document, "source"), lineFinder(text));
    return { dependencies: dependencies.map((dependency) => ({ ...dependency, role: "direct" })) };
  },
};

export const pipfileLock: Format = {
  kind: "lock",
  matches: (path) => posix.basename(path) === "Pipfile.lock",
  parse(text) {
    const lock = parseJson(text);
    if (!("_meta" in lock) && !("default" in lock)) throw badFile("it has neither `_meta` nor `default`", 1);
    const meta = tableAt(lock, "_meta");
    if ("pipfile-spec" in meta) checkLockVersion(text, meta, "pipfile-spec", [1, 2, 3, 4, 5, 6]);
    const lineOf = lineFinder(text);
    const entries = readCategories(lock, tablesAt(meta, "sources"), (_, key) => lineOf("", key));
    return {
      // An entry with no version locks nothing.
      dependencies: entries.filter((entry) => entry.kind !== "range" || entry.written !== ""),
      python: pythonSpecifier(firstTextAt(tableAt(meta, "requires"), "python_full_version", "python_version")),
    };
  },
};

function readCategories(document: Table, sources: readonly Table[], lineOf: LineFinder): Dependency[] {
  const sourceNamed = sourceLookup(sources);
  const categories = Object.keys(document).filter((key) => !SETTINGS.has(key));
  return categories.flatMap((category) =>
    Object.entries(tableAt(document, category)).flatMap(([key, value]) => {
      const line = lineOf(category, key);
      const read = (fields: Table): Dependency | null => {
        const dependency = dependencyOf(key, fields);
        if (dependency.kind === "direct" && isOwnFolder(dependency.address)) return null;
        const source = sourceNamed(textAt(fields, "index"));
        return { ...dependency, marker: markerOf(fields), extras: extrasAt(fields, "extras"), source };
      };
      const entries = atLine(line, () => readTableEntry(key, isTable(value) ? value : { version: value }, read));
      return entries.map((dependency) => ({ ...dependency, line, development: isDevelopmentName(category) }));
    }),
  );
}

/** A package that names no index uses the first source. Older releases of Pipenv tried the other sources too. */
function sourceLookup(sources: readonly Table[]): (name: string | undefined) => PackageSource {
  const urls = sources.map((source) => requiredTextAt(source, "url"));
  const byName = new Map(sources.map((source) => [textAt(source, "name"), sourceAt(requiredTextAt(source, "url"))]));
  const fallback = withExtraIndexes(urls[0] === undefined ? DEFAULT_SOURCE : sourceAt(urls[0]), urls.slice(1));
  return (name) => (name ? (byName.get(name) ?? (name === "pypi" ? fallback : sourceAt(name))) : fallback);
}

function dependencyOf(key: string, fields: Table): Dependency {
  const name = packageName(key.replace(/\[[\w, .-]*\]$/, ""));
  const system = ["git", "hg", "svn", "bzr"].find((candidate) => candidate in fields);
  if (system !== undefined) {
    const [url, revision] = [requiredTextAt(fields, system), textAt(fields, "ref")];
    return directReference(name, vcsAddress({ system, url, revision, subdirectory: textAt(fields, "subdirectory") }));
  }
  const files = textsAt(fields, "hashes").map((hash) => ({ hashes: hashesOf(hash) }));
  const version = textAt(fields, "version") ?? "*";
  const address = firstTextAt(fields, "file", "path") ?? (version.includes("/") ? version : undefined);
  if (address !== undefined) return directReference(name, address, files);
  const dependency = dependencyFromConstraint(name, version);
  return dependency.kind === "pin" ? { ...dependency, files } : dependency;
}

/** A marker may be spread over keys, as in `sys_platform = "== 'win32'"`. */
function markerOf(fields: Table): string | undefined {
  const spread = MARKER_KEYS.filter((key) => key in fields).map((key) => `${key} ${textAt(fields, key)}`);
  return everyMarker([textAt(fields, "markers"), ...spread]);
}
