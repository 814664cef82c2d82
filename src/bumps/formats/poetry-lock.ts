import { posix } from "node:path";
import { DEFAULT_SOURCE, type LockedFile } from "../../model/bumps.js";
import { normalizeName } from "../../python/name.js";
import { versionKey } from "../../python/version.js";
import { vcsAddress, directReference } from "../address.js";
import { anyMarker, type Dependency, type Format } from "../dependency.js";
import { areDevelopmentGroups } from "../development.js";
import {
  badFile,
  firstTextAt,
  isTable,
  requiredTextAt,
  type Table,
  tableAt,
  tablesAt,
  textAt,
  textsAt,
} from "../documents/fields.js";
import { lineAt } from "../documents/lines.js";
import { parseToml } from "../documents/toml.js";
import { groupBy } from "../../model/group.js";
import { sourceAt } from "../package-source.js";
import {
  checkLockVersion,
  hashesOf,
  lockedFile,
  type LockEntry,
  pinned,
  readLockEntries,
  versionIn,
} from "./lock-entries.js";
import { pythonSpecifier } from "./poetry-constraint.js";

export const poetryLock: Format = {
  kind: "lock",
  matches: (path) => posix.basename(path) === "poetry.lock",
  async parse(text) {
    const lock = await parseToml(text);
    if (!("metadata" in lock))
      throw badFile("it ends before its `[metadata]` table", lineAt(text, text.trimEnd().length));
    const metadata = tableAt(lock, "metadata");
    if ("lock-version" in metadata) checkLockVersion(text, metadata, "lock-version", [1, 2]);
    const filesOf = filesInMetadata(metadata);
    const found = readLockEntries(text, lock, "package", (entry): Dependency => {
      const files = "files" in entry.fields ? tablesAt(entry.fields, "files").map(lockedFile) : filesOf(entry);
      const { line, fields } = entry;
      const requires = Object.keys(tableAt(fields, "dependencies")).map(normalizeName);
      // Before Poetry 1.5, a package had a `category` in place of groups.
      const development = fields.category === "dev" || areDevelopmentGroups(textsAt(fields, "groups"));
      return { ...dependencyOf(entry, files), line, marker: markerOf(fields), requires, development };
    });
    // If the lock records an index for any package, a package without one is from PyPI. Otherwise the manifest decides.
    const recordsIndexes = found.some(({ source }) => source !== undefined);
    return {
      dependencies: recordsIndexes ? found.map((dependency) => ({ source: DEFAULT_SOURCE, ...dependency })) : found,
      python: pythonSpecifier(textAt(metadata, "python-versions")),
    };
  },
};

function dependencyOf({ name, fields }: LockEntry, files: readonly LockedFile[]): Dependency {
  const source = tableAt(fields, "source");
  const [type, url] = [textAt(source, "type"), textAt(source, "url")];
  if (url !== undefined && type === "git") {
    const revision = firstTextAt(source, "resolved_reference", "reference");
    return directReference(name, vcsAddress({ url, revision, subdirectory: textAt(source, "subdirectory") }));
  }
  if (url !== undefined && (type === "url" || type === "file" || type === "directory"))
    return directReference(name, url, files);
  const pin = pinned(name, requiredTextAt(fields, "version"), files);
  const index = url || textAt(source, "reference");
  return index ? { ...pin, source: sourceAt(index) } : pin;
}

/** Before format 2.0, files were listed by name at the end, with all the versions of a name together. */
function filesInMetadata(metadata: Table): (entry: LockEntry) => readonly LockedFile[] {
  const [files, hashes] = [tableAt(metadata, "files"), tableAt(metadata, "hashes")];
  const bare = new Map(
    Object.keys(hashes).map((key) => [
      normalizeName(key),
      textsAt(hashes, key).map((hash) => ({ hashes: hashesOf(hash) })),
    ]),
  );
  const named = Object.keys(files).flatMap((key) =>
    tablesAt(files, key).map((file) => ({ name: normalizeName(key), file: lockedFile(file) })),
  );
  const byRelease = groupBy(named, ({ name, file }) => `${name} ${versionKey(versionIn(file.filename ?? "", name))}`);
  return ({ name, fields }) => {
    const release = byRelease.get(`${name} ${versionKey(textAt(fields, "version") ?? "")}`);
    return release?.map(({ file }) => file) ?? bare.get(name) ?? [];
  };
}

/** `markers` is either one marker, or a table with a marker for each group that needs one. */
function markerOf(fields: Table): string | undefined {
  const { markers } = fields;
  if (!isTable(markers)) return textAt(fields, "markers");
  return anyMarker(textsAt(fields, "groups").map((group) => textAt(markers, group)));
}
