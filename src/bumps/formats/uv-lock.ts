import { posix } from "node:path";
import { normalizeName } from "../../python/name.js";
import { vcsAddress, directReference, isOwnFolder } from "../address.js";
import { anyMarker, type Dependency, type Format } from "../dependency.js";
import { developmentOnly, isDevelopmentName } from "../development.js";
import {
  badFile,
  extrasAt,
  firstTextAt,
  isTable,
  requiredTextAt,
  type Table,
  tableAt,
  tablesAt,
  textAt,
  textsAt,
} from "../documents/fields.js";
import { parseToml } from "../documents/toml.js";
import { groupBy } from "../../model/group.js";
import { sourceAt } from "../package-source.js";
import {
  checkLockVersion,
  distributionsOf,
  lockedFile,
  type LockEntry,
  pinned,
  readLockEntries,
} from "./lock-entries.js";
import { type Edge, markersByPackage } from "./uv-markers.js";

export const uvLock: Format = {
  kind: "lock",
  matches: (path) => posix.basename(path) === "uv.lock" || path.endsWith(".py.lock"),
  async parse(text) {
    const lock = await parseToml(text);
    checkLockVersion(text, lock, "version", [1]);
    const manifest = tableAt(lock, "manifest");
    const members = new Set(textsAt(manifest, "members"));
    const entries = readLockEntries(text, lock, "distribution" in lock ? "distribution" : "package", (entry) => ({
      ...entry,
      dependency: members.has(entry.name) ? null : dependencyOf(entry),
      edges: edgesOf(entry.fields, "dependencies", "optional-dependencies", "dev-dependencies"),
      forks: anyMarker(textsAt(entry.fields, "resolution-markers")),
    }));

    const own = entries.filter(({ dependency }) => dependency === null);
    const roots = [...own.flatMap(({ edges }) => edges), ...edgesOf(manifest, "requirements", "dependency-groups")];
    const directNames = new Set(roots.map(({ name }) => name));
    const incoming = groupBy([...roots, ...entries.flatMap(({ edges }) => edges)], ({ name }) => name);
    const markers = markersByPackage(roots, entries);
    const extras = new Map(
      Array.from(incoming, ([name, edges]) => [name, [...new Set(edges.flatMap((edge) => edge.extras))]]),
    );
    const graph = entries.map((entry) => ({ ...entry, requires: [...new Set(entry.edges.map(({ name }) => name))] }));
    const forDevelopment = developmentOnly(
      roots,
      graph.filter(({ dependency }) => dependency !== null),
    );
    return {
      dependencies: graph.flatMap(({ dependency, name, line, forks, requires }): Dependency[] => {
        const role = directNames.has(name) ? "direct" : "transitive";
        const [marker, development] = [forks ?? markers.get(name), forDevelopment.has(name)];
        const details = { line, marker, extras: extras.get(name), requires, development };
        return dependency === null ? [] : [{ ...dependency, ...details, role: roots.length > 0 ? role : undefined }];
      }),
      python: textAt(lock, "requires-python"),
      own: new Set(own.map(({ name }) => name)),
      required: new Set([...members, ...incoming.keys()]),
    };
  },
};

/** Null for the project itself. */
function dependencyOf({ name, fields }: LockEntry): Dependency | null {
  const source = sourceOf(fields);
  const files = distributionsOf(fields).map(lockedFile);
  const registry = textAt(source, "registry");
  if (registry !== undefined)
    return { ...pinned(name, requiredTextAt(fields, "version"), files), source: sourceAt(registry) };
  const git = textAt(source, "git");
  if (git !== undefined) return directReference(name, gitAddress(git));
  const address = firstTextAt(source, "url", "direct", "path", "directory", "editable", "virtual");
  if (address === undefined) throw badFile("an entry has no `source`");
  return isOwnFolder(address) ? null : directReference(name, address, files);
}

/** The earliest locks wrote `source = "registry+https://…"`. */
function sourceOf(fields: Table): Table {
  if (typeof fields.source !== "string") return tableAt(fields, "source");
  const [kind = ""] = fields.source.split("+", 1);
  return { [kind]: fields.source.slice(kind.length + 1) };
}

/** uv writes `URL?branch=main#COMMIT`. Only the commit decides what is installed. */
function gitAddress(written: string): string {
  const [location = "", revision] = written.split("#", 2);
  const [url = "", query] = location.split("?", 2);
  return vcsAddress({ url, revision, subdirectory: new URLSearchParams(query).get("subdirectory") ?? undefined });
}

/** Each key holds a list of edges, or a table of such lists by extra or by group. */
function edgesOf(fields: Table, ...keys: readonly string[]): (Edge & { development: boolean })[] {
  const lists = keys.flatMap((key) => {
    const groups = fields[key];
    if (!isTable(groups)) return [{ group: key, edges: tablesAt(fields, key) }];
    return Object.keys(groups).map((group) => ({ group, edges: tablesAt(groups, group) }));
  });
  return lists.flatMap(({ group, edges }) => {
    const development = edges.length > 0 && isDevelopmentName(group);
    return edges.map((edge) => ({
      name: normalizeName(requiredTextAt(edge, "name")),
      marker: textAt(edge, "marker"),
      extras: typeof edge.extra === "string" ? [edge.extra] : [...extrasAt(edge, "extra"), ...extrasAt(edge, "extras")],
      development,
    }));
  });
}
