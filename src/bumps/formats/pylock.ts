import { posix } from "node:path";
import { normalizeName } from "../../python/name.js";
import { vcsAddress, directReference, isOwnFolder } from "../address.js";
import type { Dependency, Format } from "../dependency.js";
import { firstTextAt, requiredTextAt, tableAt, tablesAt, textAt } from "../documents/fields.js";
import { parseToml } from "../documents/toml.js";
import { sourceAt } from "../package-source.js";
import {
  checkLockVersion,
  distributionsOf,
  lockedFile,
  type LockEntry,
  pinned,
  readLockEntries,
  versionIn,
} from "./lock-entries.js";

/** The standard lock file of PEP 751. */
export const pylock: Format = {
  kind: "lock",
  matches: (path) => /^pylock\.(?:[^.]+\.)?toml$/.test(posix.basename(path)),
  async parse(text) {
    const lock = await parseToml(text);
    checkLockVersion(text, lock, "lock-version", [1]);
    const entries = readLockEntries(text, lock, "packages", (entry) => ({
      dependency: { ...dependencyOf(entry), line: entry.line, marker: textAt(entry.fields, "marker") },
      needs: tablesAt(entry.fields, "dependencies").map((other) => normalizeName(textAt(other, "name") ?? "")),
    }));
    // The dependency graph is optional, and a package that requires nothing omits the `dependencies` key.
    const hasGraph = entries.some(({ needs }) => needs.length > 0);
    return {
      dependencies: entries
        .map(({ dependency, needs }) => ({ ...dependency, requires: hasGraph ? needs : undefined }))
        .filter((dependency) => dependency.kind !== "direct" || !isOwnFolder(dependency.address)),
      python: textAt(lock, "requires-python"),
      required: new Set(entries.flatMap(({ needs }) => needs)),
    };
  },
};

function dependencyOf({ name, fields }: LockEntry): Dependency {
  const kind = ["vcs", "directory", "archive"].find((key) => key in fields);
  if (kind !== undefined) {
    const place = tableAt(fields, kind);
    const url = textAt(place, "url") ?? (textAt(place, "path") || ".");
    if (kind !== "vcs") return directReference(name, url, kind === "archive" ? [lockedFile(place)] : []);
    const [system, revision] = [textAt(place, "type"), firstTextAt(place, "commit-id", "requested-revision")];
    return directReference(name, vcsAddress({ system, url, revision, subdirectory: textAt(place, "subdirectory") }));
  }
  const distributions = distributionsOf(fields);
  const files = distributions.map(lockedFile);
  const index = textAt(fields, "index");
  const path = distributions.map((file) => textAt(file, "path")).find(Boolean);
  const source = index ? sourceAt(index) : path ? sourceAt(posix.dirname(path)) : undefined;
  // The `version` field is optional, so the file names are the fallback.
  const version =
    textAt(fields, "version") ?? files.map(({ filename }) => versionIn(filename ?? "", name)).find(Boolean);
  return { ...pinned(name, version ?? requiredTextAt(fields, "version"), files), source };
}
