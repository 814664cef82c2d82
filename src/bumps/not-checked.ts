import type { NotChecked } from "../model/finding.js";
import { plural, quote } from "../model/text.js";
import type { Fault, Unread } from "./dependency.js";
import { type FilePair, type FileVersion, includesOf, versionsOf } from "./file-pair.js";
import { resolveInclude } from "./includes.js";
import { pairDependencies } from "./pairing.js";
import { truncationOf } from "./parse-file.js";
import { statesVersion } from "./pip/read-lines.js";
import type { Side } from "./sides.js";

/** A file with more unread entries than this gets one line for the rest. */
const MAX_ENTRIES_NAMED = 5;

/** Whether the file's two versions can be compared. */
export function isComparable(pair: FilePair): boolean {
  return faultIn(pair) === null;
}

/**
 * Explains why a file's changes are unknown. Returns nothing for a readable file, or for prose in which no version
 * changed.
 */
export function unreadFile(pair: FilePair): NotChecked[] {
  const found = faultIn(pair);
  if (found === null || isUnrelated(pair)) return [];
  const { fault, file } = found;
  const where = [fault.line === undefined ? "" : `line ${fault.line}`, file === pair.next ? "" : "the old version"]
    .filter(Boolean)
    .join(" of ");
  return [{ what: quote(file.path), why: where ? `${where}: ${fault.why}` : fault.why }];
}

function faultIn({ old, next }: FilePair): { fault: Fault; file: FileVersion } | null {
  const newFault = faultOf(next, old);
  if (next && newFault) return { fault: newFault, file: next };
  // An old lock with no packages is taken to be the project's first lock, not a truncated file.
  const oldFault = old?.content.dependencies.length === 0 ? old.content.fault : faultOf(old, next);
  return old && oldFault ? { fault: oldFault, file: old } : null;
}

/**
 * A requirements file could be mistaken for prose, so any new line that looks like a requirement counts as a change.
 */
function isUnrelated(pair: FilePair): boolean {
  const hasNoRequirements = ({ content }: FileVersion) =>
    content.fault ? content.fault.kind === "foreign" : content.dependencies.length === 0;
  if (!versionsOf(pair).every(hasNoRequirements)) return false;
  const { pins, ranges, directs, unread } = pairDependencies(
    pair.old?.content.dependencies ?? [],
    pair.next?.content.dependencies ?? [],
  );
  return (
    ![...pins, ...ranges].some(({ to }) => to && statesVersion(to[0])) &&
    !directs.some(({ to }) => to?.[0].name) &&
    !unread.some(({ written }) => /[=<>~]=/.test(written))
  );
}

function faultOf(file: FileVersion | null, other: FileVersion | null): Fault | undefined {
  return file?.content.fault ?? (file && other ? truncationOf(file.content, other.content) : undefined);
}

export function unreadEntries(path: string, entries: readonly Unread[]): NotChecked[] {
  const sorted = entries.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0));
  const named = sorted
    .slice(0, MAX_ENTRIES_NAMED)
    .map(({ line, why }) => ({ what: `${line === undefined ? "an entry" : `line ${line}`} of ${quote(path)}`, why }));
  const rest = sorted.length - named.length;
  if (rest === 0) return named;
  return [
    ...named,
    { what: `${plural(rest, "more entry", "more entries")} of ${quote(path)}`, why: "likewise not read" },
  ];
}

/** Reports the newly added includes that cannot be followed, since what they pin is unknown. */
export async function unresolvedIncludes({ old, next }: FilePair, head: Side): Promise<NotChecked[]> {
  const known = new Set(includesOf(old));
  const added = [...new Set(includesOf(next))].filter((target) => !known.has(target));
  if (next === null || added.length === 0) return [];
  const { entries, complete } = await head.listing();
  return added.flatMap((target) => {
    const path = resolveInclude(next.path, target);
    const notFollowed = (why: string) => [{ what: `${quote(target)}, which ${quote(next.path)} includes`, why }];
    if (path === null) return notFollowed("it lies outside the repository");
    if (head.isIgnored(path)) return notFollowed("its path is ignored");
    return entries.has(path) || !complete ? [] : notFollowed("the repository has no such file");
  });
}
