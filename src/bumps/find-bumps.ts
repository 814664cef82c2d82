import type { Bumps } from "../model/bumps.js";
import { WheelwatchError } from "../model/errors.js";
import type { NotChecked } from "../model/finding.js";
import type { ChangedFile, RepositoryChange, Snapshot } from "../model/repository.js";
import type { Pinned, Ranged } from "./dependency.js";
import { locationOf, neighboursIn, otherChanges, type FileContext, pinChanges, rangeChanges } from "./describe.js";
import { isComparable, unresolvedIncludes, unreadEntries, unreadFile } from "./not-checked.js";
import { type FilePair, type FileVersion, versionsOf } from "./file-pair.js";
import { mergeOtherChanges, mergePinChanges, mergeRangeChanges } from "./merge.js";
import { type EqualEntries, type ChangedEntries, pairDependencies } from "./pairing.js";
import type { ParseFile } from "./parse-file.js";
import { supportedPython, usualPython } from "./project.js";
import { mergeRepins, type Observation, observeNewVersion, observeSameVersion, type RepinEvent } from "./repins.js";
import { type IndexChange, indexChangeOf } from "./index-change.js";
import { selectFiles } from "./select.js";
import { type BySide, type Side, type Sides, sidesOf } from "./sides.js";
import { type RelatedFiles, relatedFilesOf } from "./related-files.js";

/**
 * Finds the dependency changes of a pull request. An unreadable file becomes a `notChecked` entry. The promise rejects
 * only when the repository itself cannot be read.
 */
export async function findBumps(
  change: RepositoryChange,
  isIgnoredPath: (path: string) => boolean,
  parse: ParseFile,
): Promise<Bumps> {
  try {
    const bumps = await compareSides(change, sidesOf(change, isIgnoredPath, parse));
    return { ...bumps, notChecked: [...change.notChecked.map(markHidesUpdates), ...bumps.notChecked] };
  } catch (error) {
    if (!(error instanceof WheelwatchError) || error.code !== "limit" || error.retryable) throw error;
    const notChecked = [...change.notChecked, { what: "the dependency files", why: error.message }].map(
      markHidesUpdates,
    );
    return { changes: [], ranges: [], other: [], repins: [], notChecked };
  }
}

function markHidesUpdates(gap: NotChecked): NotChecked {
  return { ...gap, hidesUpdates: true };
}

const NO_FILES: Snapshot = {
  tree: async () => ({ entries: [], complete: true }),
  read: async () => null,
  async *readMany() {},
};

/** Lists a snapshot's dependencies as if all its files were new, so each of `changes` is a pin whose `from` is null. */
export async function listDependencies(
  snapshot: Snapshot,
  isIgnoredPath: (path: string) => boolean,
  parse: ParseFile,
): Promise<Bumps> {
  const { entries, complete } = await snapshot.tree();
  const files = entries.map(({ path }): ChangedFile => ({ status: "added", path }));
  const notChecked = complete ? [] : [{ what: "some dependency files", why: "not every file could be listed" }];
  return findBumps({ files, base: NO_FILES, head: snapshot, notChecked }, isIgnoredPath, parse);
}

async function compareSides(change: RepositoryChange, sides: Sides): Promise<Bumps> {
  const selected = await selectFiles(change.files, sides);
  const comparable = selected.filter(isComparable);
  const pipFiles = new Set(
    comparable.flatMap(versionsOf).flatMap(({ path, format }) => (format.kind === "requirements" ? path : [])),
  );
  const related = { base: relatedFilesOf(sides.base, pipFiles), head: relatedFilesOf(sides.head, pipFiles) };
  const indexChange = await indexChangeOf(comparable, sides, related);
  const files = await Promise.all(
    [...comparable, ...indexChange.pairs].map((pair) => compareFile(pair, { sides, related, indexChange })),
  );

  const bumps = {
    changes: mergePinChanges(files.flatMap((file) => file.changes)),
    ranges: mergeRangeChanges(files.flatMap((file) => file.ranges)),
    other: mergeOtherChanges(files.flatMap((file) => file.other)),
    repins: mergeRepins(files.flatMap((file) => file.repins)),
    notChecked: [...selected.flatMap(unreadFile), ...files.flatMap((file) => file.notChecked)].map(markHidesUpdates),
  };
  // An unchanged malformed line cannot hide an update, so by itself it causes no report and fails no gate.
  const hasReport = Object.values(bumps).some((list) => list.length > 0);
  return hasReport
    ? { ...bumps, notChecked: [...bumps.notChecked, ...files.flatMap((file) => file.alreadyMalformed)] }
    : bumps;
}

interface Repository {
  readonly sides: Sides;
  readonly related: BySide<RelatedFiles>;
  readonly indexChange: IndexChange;
}

async function compareFile(
  pair: FilePair,
  { sides, related, indexChange }: Repository,
): Promise<Omit<Bumps, "repins"> & { repins: RepinEvent[]; alreadyMalformed: NotChecked[] }> {
  const { old, next } = pair;
  const { pins, ranges, directs, unread, sameUnread, samePins, sameRanges } = pairDependencies(
    old?.content.dependencies ?? [],
    next?.content.dependencies ?? [],
  );
  const [oldSourceOf, newSourceOf, includeGaps] = await Promise.all([
    indexChange.sourcesIn("base", old),
    indexChange.sourcesIn("head", next),
    unresolvedIncludes(pair, sides.head),
  ]);
  const path = next?.path ?? "";
  // A manifest's unchanged ranges are skipped, since its lock records the index that each package really comes from.
  const listsRanges = next?.format.kind === "requirements";
  const unchanged = [...samePins, ...(listsRanges ? sameRanges : [])]
    .map((entryPair) => ({ ...entryPair, observations: observeSameVersion(entryPair, oldSourceOf, newSourceOf) }))
    .filter(({ observations }) => observations.length > 0);

  // Other files are read only for a release that will be compared.
  const compared = [
    ...pins,
    ...ranges,
    ...unchanged.filter(({ observations }) => observations.some(({ addsFiles }) => addsFiles)),
  ];
  const [oldContext, newContext] = await Promise.all([
    old && compared.some(({ from }) => from) ? fileContextOf(old, related.base, null) : null,
    next && compared.some(({ to }) => to) ? fileContextOf(next, related.head, sides.head) : null,
  ]);
  const contexts = { old: oldContext, next: newContext };
  // A workspace member is the repository's own code, whichever version of it another member requires.
  const isExternal = ({ from, to }: ChangedEntries<Pinned | Ranged>) =>
    (from !== null && !oldContext?.isMember(from[0])) || (to !== null && !newContext?.isMember(to[0]));
  const [changedPins, changedRanges] = [pins.filter(isExternal), ranges.filter(isExternal)];
  const changed = (old ? [...changedPins, ...changedRanges] : []).map((entryPair) => ({
    ...entryPair,
    observations: observeNewVersion(entryPair, oldSourceOf, newSourceOf),
  }));
  const eventsOf = (
    { from, to, observations }: ChangedEntries<Pinned | Ranged> & { observations: Observation[] },
    keepsVersion: boolean,
  ) =>
    observations.flatMap((observation): RepinEvent[] => {
      if (to === null) return [];
      const widened = observation.addsFiles && arePins(from) && arePins(to) ? pinChanges({ from, to }, contexts) : [];
      return [{ ...observation, name: to[0].name, location: locationOf(path, to[0]), keepsVersion, widened }];
    });

  const alreadyMalformed = old === next ? [] : sameUnread.filter(({ malformed }) => malformed);
  return {
    changes: changedPins.flatMap((entryPair) => pinChanges(entryPair, contexts)),
    ranges: changedRanges.flatMap((entryPair) => rangeChanges(entryPair, contexts)),
    other: directs.flatMap((entryPair) => otherChanges(entryPair, pair)),
    repins: [
      ...unchanged.flatMap((entryPair) => eventsOf(entryPair, true)),
      ...changed.flatMap((entryPair) => eventsOf(entryPair, false)),
    ],
    notChecked: [...unreadEntries(path, unread), ...includeGaps],
    alreadyMalformed: unreadEntries(path, alreadyMalformed),
  };
}

function arePins(entries: EqualEntries<Pinned | Ranged> | null): entries is EqualEntries<Pinned> {
  return entries?.every(({ kind }) => kind === "pin") ?? false;
}

/** `head` is null for the old version of a file, since compatibility is checked only at the head. */
async function fileContextOf(file: FileVersion, related: RelatedFiles, head: Side | null): Promise<FileContext> {
  const [context, python, usual] = await Promise.all([
    related.contextOf(file),
    head ? supportedPython(head, file) : undefined,
    head ? usualPython(head, file) : undefined,
  ]);
  return {
    ...context,
    path: file.path,
    python,
    usualPython: usual,
    neighbours: head ? neighboursIn(file, context) : new Map(),
  };
}
