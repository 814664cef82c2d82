import type { LockedFile } from "../../model/bumps.js";
import { limit, limitError } from "../../model/limits.js";
import { quote } from "../../model/text.js";
import { filenameIn, withoutCredentials } from "../address.js";
import type { Pinned } from "../dependency.js";
import {
  atLine,
  badFile,
  firstTextAt,
  packageName,
  requiredTextAt,
  type Table,
  tableAt,
  tablesAt,
  textAt,
} from "../documents/fields.js";
import { linesOf } from "../documents/lines.js";

export interface LockEntry {
  readonly name: string;
  readonly line: number | undefined;
  readonly fields: Table;
}

/**
 * Reads each `[[key]]` table of a TOML lock. An entry is located at its `version` line, since an update changes that.
 */
export function readLockEntries<Result>(
  text: string,
  lock: Table,
  key: string,
  read: (entry: LockEntry) => Result,
): Result[] {
  const lines: number[] = [];
  let inEntry = false;
  for (const line of linesOf(text)) {
    const code = line.text.trimStart();
    if (code.startsWith("[")) {
      inEntry = code.startsWith(`[[${key}]]`);
      if (inEntry) lines.push(line.number);
    } else if (inEntry && /^version\s*=/.test(code)) lines[lines.length - 1] = line.number;
  }
  return tablesAt(lock, key).map((fields, position) => {
    const line = lines[position];
    return atLine(line, () => read({ name: packageName(requiredTextAt(fields, "name")), line, fields }));
  });
}

/** Refuses a lock whose major version is newer than we know, since its fields may have another meaning. */
export function checkLockVersion(text: string, table: Table, key: string, known: readonly number[]): void {
  const value = table[key];
  if (typeof value !== "string" && typeof value !== "number") throw badFile(`it states no ${quote(key)}`, 1);
  if (known.includes(Number.parseInt(String(value)))) return;
  throw badFile(`its lock version, ${quote(String(value))}, is unknown`, lineOfKey(text, key));
}

function lineOfKey(text: string, key: string): number | undefined {
  for (const line of linesOf(text)) if (line.text.trimStart().replace('"', "").startsWith(key)) return line.number;
  return undefined;
}

export function pinned(name: string, written: string, files: readonly LockedFile[]): Pinned {
  if (written.length > limit("requirementBytes")) throw limitError("requirementBytes", "a version");
  const version = written.trim();
  if (!/^[\w.!+-]+$/.test(version)) throw badFile(`${quote(withoutCredentials(version))} is not a version`);
  return { kind: "pin", name, version, files };
}

/** Reads `sha256:…`. The oldest Poetry locks leave the algorithm out. */
export function hashesOf(hash: string | undefined): LockedFile["hashes"] {
  const [first = "", second] = hash?.toLowerCase().split(/[:=]/, 2) ?? [];
  if (second !== undefined) return { [first]: second };
  return first.length === 64 ? { sha256: first } : {};
}

/** Reads one file of a package, accepting the field names of every lock format. */
export function lockedFile(fields: Table): LockedFile {
  const url = textAt(fields, "url");
  const address = url ?? textAt(fields, "path");
  const filename = firstTextAt(fields, "name", "file", "filename") ?? (address && filenameIn(address));
  const table = tableAt(fields, "hashes");
  const digests = Object.keys(table).map((algorithm) => [
    algorithm.toLowerCase(),
    requiredTextAt(table, algorithm).toLowerCase(),
  ]);
  return {
    ...(filename ? { filename } : {}),
    ...(url ? { url: withoutCredentials(url) } : {}),
    ...(typeof fields.size === "number" ? { size: fields.size } : {}),
    hashes: digests.length > 0 ? Object.fromEntries(digests) : hashesOf(textAt(fields, "hash")),
  };
}

/** The `wheels` and the `sdist` of an entry in uv.lock or pylock.toml. */
export function distributionsOf(fields: Table): readonly Table[] {
  return fields.sdist === undefined
    ? tablesAt(fields, "wheels")
    : [...tablesAt(fields, "wheels"), tableAt(fields, "sdist")];
}

/** The version in the file name of a wheel or an sdist. */
export function versionIn(filename: string, name: string): string {
  const rest = filename.slice(name.length + 1);
  return rest.replace(rest.endsWith(".whl") ? /-.*/s : /\.(?:tar\.\w+|tgz|zip)$/, "");
}
