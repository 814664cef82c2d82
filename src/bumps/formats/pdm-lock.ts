import { posix } from "node:path";
import type { LockedFile } from "../../model/bumps.js";
import { normalizeName } from "../../python/name.js";
import { parseRequirement } from "../../python/requirement.js";
import { vcsAddress, directReference, isOwnFolder } from "../address.js";
import type { Dependency, Format } from "../dependency.js";
import { areDevelopmentGroups } from "../development.js";
import {
  extrasAt,
  firstTextAt,
  requiredTextAt,
  type Table,
  tableAt,
  tablesAt,
  textAt,
  textsAt,
} from "../documents/fields.js";
import { parseToml } from "../documents/toml.js";
import { checkLockVersion, lockedFile, type LockEntry, pinned, readLockEntries } from "./lock-entries.js";
import { pythonSpecifier } from "./poetry-constraint.js";

export const pdmLock: Format = {
  kind: "lock",
  matches: (path) => /^pdm(?:[-.][\w.-]+)?\.lock$/.test(posix.basename(path)),
  async parse(text) {
    const lock = await parseToml(text);
    const metadata = tableAt(lock, "metadata");
    checkLockVersion(text, metadata, "lock_version", [1, 2, 3, 4]);
    const oldFiles = filesInMetadata(tableAt(metadata, "files"));
    const entries = readLockEntries(text, lock, "package", (entry) => {
      const { name, line, fields } = entry;
      const files = oldFiles.get(`${name} ${textAt(fields, "version")}`) ?? tablesAt(fields, "files").map(lockedFile);
      const details = {
        line,
        marker: textAt(fields, "marker"),
        extras: extrasAt(fields, "extras"),
        requires: dependencyNames(fields).filter((other) => other !== name),
        development: areDevelopmentGroups(textsAt(fields, "groups")),
      };
      return { dependency: { ...dependencyOf(entry, files), ...details }, needs: unconditionalDependencies(fields) };
    });
    const pythons = tablesAt(metadata, "targets").map((target) => textAt(target, "requires_python") ?? "");
    return {
      dependencies: entries
        .map(({ dependency }) => dependency)
        .filter((dependency) => dependency.kind !== "direct" || !isOwnFolder(dependency.address)),
      python: pythonSpecifier(pythons.join("||")),
      required: new Set(entries.flatMap(({ needs }) => needs)),
    };
  },
};

function dependencyOf({ name, fields }: LockEntry, files: readonly LockedFile[]): Dependency {
  const system = ["git", "hg", "svn", "bzr"].find((key) => key in fields);
  if (system !== undefined) {
    const [url, revision] = [requiredTextAt(fields, system), firstTextAt(fields, "revision", "ref")];
    return directReference(name, vcsAddress({ system, url, revision, subdirectory: textAt(fields, "subdirectory") }));
  }
  const address = firstTextAt(fields, "url", "path");
  if (address !== undefined) return directReference(name, address, files);
  return pinned(name, requiredTextAt(fields, "version"), files);
}

/** Old locks list files at the end, under "name version". */
function filesInMetadata(files: Table): Map<string, LockedFile[]> {
  return new Map(
    Object.keys(files).map((key) => {
      const [name = "", version] = key.split(" ", 2);
      return [`${normalizeName(name)} ${version}`, tablesAt(files, key).map(lockedFile)];
    }),
  );
}

function dependencyNames(fields: Table): string[] {
  return textsAt(fields, "dependencies").map((text) => normalizeName(/^[\w.-]*/.exec(text)?.[0] ?? ""));
}

/** The dependencies that must be in the lock. One with a marker may legitimately be absent. */
function unconditionalDependencies(fields: Table): string[] {
  return textsAt(fields, "dependencies").flatMap((text) =>
    text.includes(";") ? [] : (parseRequirement(text)?.name ?? []),
  );
}
