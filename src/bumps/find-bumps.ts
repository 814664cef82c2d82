import type { Bumps } from "../model/bumps.js";
import { WheelwatchError } from "../model/errors.js";
import type { NotChecked } from "../model/finding.js";
import type { ChangedFile, RepositoryChange, Snapshot } from "../model/repository.js";
import type { Pinned, Ranged } from "./dependency.js";
import { locationOf, neighboursIn, otherChanges, type Place, pinChanges, rangeChanges } from "./describe.js";
import { isSound, lostIncludes, unreadEntries, unreadFile } from "./faults.js";
import { type FilePair, type FileVersion, versionsOf } from "./file-pair.js";
import { mergeOtherChanges, mergePinChanges, mergeRangeChanges } from "./merge.js";
import { type EqualEntries, type Move, pairDependencies } from "./pairing.js";
import type { ParseFile } from "./parse-file.js";
import { supportedPython, usualPython } from "./project.js";
import { mergeRepins, type Observation, observeNewVersion, observeSameVersion, type RepinEvent } from "./repins.js";
import { type IndexChange, indexChangeOf } from "./index-change.js";
import { selectFiles } from "./select.js";
import { type BySide, type Side, type Sides, sidesOf } from "./sides.js";
import { type RelatedFiles, relatedFilesOf } from "./related-files.js";

/**
 * The dependency changes of a pull request. A file that cannot be read is a `notChecked` entry; this rejects only
 * when the repository itself cannot be.
 */
export async function findBumps(
  change: RepositoryChange,
  isIgnoredPath: (path: string) => boolean,
  parse: ParseFile,
): Promise<Bumps> {
  try {
    const bumps = await compareSides(change, sidesOf(change, isIgnoredPath, parse));
    return { ...bumps, notChecked: [...change.notChecked.map(hidingUpdates), ...bumps.notChecked] };
  } catch (error) {
    if (!(error instanceof WheelwatchError) || error.code !== "limit" || error.retryable) throw error;
    const notChecked = [...change.notChecked, { what: "the dependency files", why: error.message }].map(hidingUpdates);
    return { changes: [], ranges: [], other: [], repins: [], notChecked };
  }
}

function hidingUpdates(gap: NotChecked): NotChecked {
  return { ...gap, hidesUpdates: true };
}

const NO_FILES: Snapshot = {
  tree: async () => ({ entries: [], complete: true }),
  read: async () => null,
  async *readMany() {},
};

/** Every dependency of one snapshot, as if all its files were new: each of `changes` is an exact pin, from null. */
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
  const sound = selected.filter(isSound);
  const pipFiles = new Set(
    sound.flatMap(versionsOf).flatMap(({ path, format }) => (format.kind === "requirements" ? path : [])),
  );
  const around = { base: relatedFilesOf(sides.base, pipFiles), head: relatedFilesOf(sides.head, pipFiles) };
  const indexChange = await indexChangeOf(sound, sides, around);
  const files = await Promise.all(
    [...sound, ...indexChange.pairs].map((pair) => compareFile(pair, { sides, around, indexChange })),
  );

  const bumps = {
    changes: mergePinChanges(files.flatMap((file) => file.changes)),
    ranges: mergeRangeChanges(files.flatMap((file) => file.ranges)),
    other: mergeOtherChanges(files.flatMap((file) => file.other)),
    repins: mergeRepins(files.flatMap((file) => file.repins)),
    notChecked: [...selected.flatMap(unreadFile), ...files.flatMap((file) => file.notChecked)].map(hidingUpdates),
  };
  // An unchanged malformed line cannot hide an update, so by itself it causes no report and fails no gate.
  const hasNews = Object.values(bumps).some((list) => list.length > 0);
  return hasNews
    ? { ...bumps, notChecked: [...bumps.notChecked, ...files.flatMap((file) => file.oldMistakes)] }
    : bumps;
}

interface Repository {
  readonly sides: Sides;
  readonly around: BySide<RelatedFiles>;
  readonly indexChange: IndexChange;
}

async function compareFile(
  pair: FilePair,
  { sides, around, indexChange }: Repository,
): Promise<Omit<Bumps, "repins"> & { repins: RepinEvent[]; oldMistakes: NotChecked[] }> {
  const { old, next } = pair;
  const { pins, ranges, directs, unread, sameUnread, samePins, sameRanges } = pairDependencies(
    old?.content.dependencies ?? [],
    next?.content.dependencies ?? [],
  );
  const [oldSourceOf, newSourceOf, lost] = await Promise.all([
    indexChange.sourcesIn("base", old),
    indexChange.sourcesIn("head", next),
    lostIncludes(pair, sides.head),
  ]);
  const path = next?.path ?? "";
  // A manifest's ranges are left to its lock, which knows the index that each package is really taken from.
  const listsRanges = next?.format.kind === "requirements";
  const stays = [...samePins, ...(listsRanges ? sameRanges : [])]
    .map((stay) => ({ ...stay, seen: observeSameVersion(stay, oldSourceOf, newSourceOf) }))
    .filter(({ seen }) => seen.length > 0);

  // Other files are read only for a release that will be compared.
  const compared = [...pins, ...ranges, ...stays.filter(({ seen }) => seen.some(({ addsFiles }) => addsFiles))];
  const [oldPlace, newPlace] = await Promise.all([
    old && compared.some(({ from }) => from) ? placeOf(old, around.base, null) : null,
    next && compared.some(({ to }) => to) ? placeOf(next, around.head, sides.head) : null,
  ]);
  const places = { old: oldPlace, next: newPlace };
  // A member of the workspace is the repository's own code, whichever version another member asks of it.
  const isExternal = ({ from, to }: Move<Pinned | Ranged>) =>
    (from !== null && !oldPlace?.isMember(from[0])) || (to !== null && !newPlace?.isMember(to[0]));
  const [pinMoves, rangeMoves] = [pins.filter(isExternal), ranges.filter(isExternal)];
  const moves = (old ? [...pinMoves, ...rangeMoves] : []).map((move) => ({
    ...move,
    seen: observeNewVersion(move, oldSourceOf, newSourceOf),
  }));
  const eventsOf = ({ from, to, seen }: Move<Pinned | Ranged> & { seen: Observation[] }, keepsVersion: boolean) =>
    seen.flatMap((observation): RepinEvent[] => {
      if (to === null) return [];
      const widened = observation.addsFiles && arePins(from) && arePins(to) ? pinChanges({ from, to }, places) : [];
      return [{ ...observation, name: to[0].name, location: locationOf(path, to[0]), keepsVersion, widened }];
    });

  const oldMistakes = old === next ? [] : sameUnread.filter(({ malformed }) => malformed);
  return {
    changes: pinMoves.flatMap((move) => pinChanges(move, places)),
    ranges: rangeMoves.flatMap((move) => rangeChanges(move, places)),
    other: directs.flatMap((move) => otherChanges(move, pair)),
    repins: [...stays.flatMap((stay) => eventsOf(stay, true)), ...moves.flatMap((move) => eventsOf(move, false))],
    notChecked: [...unreadEntries(path, unread), ...lost],
    oldMistakes: unreadEntries(path, oldMistakes),
  };
}

function arePins(entries: EqualEntries<Pinned | Ranged> | null): entries is EqualEntries<Pinned> {
  return entries?.every(({ kind }) => kind === "pin") ?? false;
}

/** Compatibility is judged at the head alone. */
async function placeOf(file: FileVersion, around: RelatedFiles, head: Side | null): Promise<Place> {
  const [context, python, usual] = await Promise.all([
    around.contextOf(file),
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
