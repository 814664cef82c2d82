import { WheelwatchError } from "../model/errors.js";
import { limit, limitError } from "../model/limits.js";
import { quote } from "../model/text.js";
import { decodeText } from "../python/encoding.js";
import type { DependencyFile, Fault, Format, LoadPython } from "./dependency.js";
import { lineAt } from "./documents/lines.js";
import { groupBy } from "../model/group.js";

export type ParseFile = (bytes: Uint8Array, path: string, format: Format) => Promise<DependencyFile>;

/** Bad content never causes a rejection. A file that cannot be read is returned with a `fault`. */
export async function parseFile(
  bytes: Uint8Array,
  path: string,
  format: Format,
  loadPython: LoadPython,
): Promise<DependencyFile> {
  const text = textOf(bytes);
  const damage = damageIn(text);
  try {
    const file = await format.parse(text, path, loadPython);
    checkRepeats(file);
    return damage ? { ...file, fault: damage } : file;
  } catch (error) {
    if (!(error instanceof WheelwatchError)) throw error;
    return faulty(
      damage ?? { kind: error.code === "limit" ? "limit" : "broken", why: error.message, line: error.line },
    );
  }
}

function checkRepeats({ dependencies }: DependencyFile): void {
  for (const [name, entries] of groupBy(dependencies, (dependency) => dependency.name)) {
    if (name !== null && entries.length > limit("entriesOfName")) throw limitError("entriesOfName", quote(name));
  }
}

export function textOf(bytes: Uint8Array): string {
  return decodeText(bytes).replaceAll(/\r\n?/g, "\n");
}

export function faulty(fault: Fault): DependencyFile {
  return { dependencies: [], fault };
}

/** Detects damage that can happen to a file of any format. Naming it helps more than a syntax error would. */
function damageIn(text: string): Fault | undefined {
  if (text.startsWith("version https://git-lfs.")) {
    return { kind: "broken", why: "it is a Git LFS pointer, not the file itself", line: 1 };
  }
  if (text.slice(0, 2).includes("\0")) {
    return { kind: "broken", why: "it seems to be UTF-16 with no byte order mark; save it as UTF-8", line: 1 };
  }
  const conflict = text.includes("<<<<<<<") ? text.search(/^<{7}(?: |$)/m) : -1;
  return conflict === -1
    ? undefined
    : { kind: "broken", why: "it holds a merge conflict", line: lineAt(text, conflict) };
}

/**
 * Detects a lock that was truncated between two entries, which still parses. Locks are sorted by name, so the sign is a
 * package that sorts after the last entry, is in the other version, and is still needed by this one.
 */
export function truncationOf(lock: DependencyFile, other: DependencyFile): Fault | undefined {
  if (lock.required === undefined) return undefined;
  const [names, otherNames] = [namesIn(lock), namesIn(other)];
  const last = [...names].reduce((greatest, name) => (name > greatest ? name : greatest), "");
  const needs = (name: string) =>
    last === "" || lock.required?.has(name) || (lock.own?.size === 0 && other.own?.has(name));
  const lost = [...otherNames].find((name) => name > last && needs(name));
  if (lost === undefined) return undefined;
  const line = lock.dependencies.at(-1)?.line ?? 1;
  return { kind: "broken", why: `it seems cut short, since it ends before the entry for ${quote(lost)}`, line };
}

function namesIn(lock: DependencyFile): Set<string> {
  return new Set([...lock.dependencies.flatMap(({ name }) => name ?? []), ...(lock.own ?? [])]);
}
