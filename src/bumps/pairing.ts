import { byText } from "../model/text.js";
import { parseSpecifier, specifierKey } from "../python/specifier.js";
import { compareVersionTexts, versionKey } from "../python/version.js";
import type { Dependency, Direct, Pinned, Ranged, Unread } from "./dependency.js";
import { groupBy } from "../model/group.js";

/** A file's entries that ask for the same thing, such as one version listed for several platforms or groups. */
export type EqualEntries<Entry> = readonly [Entry, ...Entry[]];

export interface Move<Entry> {
  readonly from: EqualEntries<Entry> | null;
  readonly to: EqualEntries<Entry> | null;
}

export interface Stay<Entry> {
  readonly from: EqualEntries<Entry>;
  readonly to: EqualEntries<Entry>;
}

/** How the entries of one file changed. */
export interface Differences {
  readonly pins: Move<Pinned>[];
  /** One side may be a pin. */
  readonly ranges: Move<Pinned | Ranged>[];
  readonly directs: Move<Direct>[];
  /** Those that are new or changed. */
  readonly unread: Unread[];
  readonly sameUnread: Unread[];
  readonly samePins: Stay<Pinned>[];
  readonly sameRanges: Stay<Ranged>[];
}

export function pairDependencies(old: readonly Dependency[], next: readonly Dependency[]): Differences {
  const differences: Differences = {
    pins: [],
    ranges: [],
    directs: [],
    unread: [],
    sameUnread: [],
    samePins: [],
    sameRanges: [],
  };
  const [before, after] = [groupBy(old, identityOf), groupBy(next, identityOf)];
  for (const identity of new Set([...after.keys(), ...before.keys()])) {
    pairPackage(before.get(identity) ?? [], after.get(identity) ?? [], differences);
  }
  // A package whose entry can no longer be read has not been removed. An entry with no name may be that of any package.
  const names = new Set(differences.unread.map(({ name }) => name));
  const counts = ({ from, to }: Move<Dependency>) =>
    to !== null || !(names.has(null) || names.has(from?.[0].name ?? null));
  const { pins, ranges } = differences;
  return { ...differences, pins: pins.filter(counts), ranges: ranges.filter(counts) };
}

/** A bare URL has no name, and is known by its host and the first two segments of its path. */
function identityOf(dependency: Dependency): string {
  if (dependency.name !== null) return dependency.name;
  return dependency.kind === "direct"
    ? ` ${dependency.address
        .split("/", 5)
        .join("/")
        .replace(/@[^@/]*$/, "")}`
    : " ";
}

function pairPackage(old: readonly Dependency[], next: readonly Dependency[], into: Differences): void {
  const sortOut = <Entry extends Dependency>(
    is: (entry: Dependency) => entry is Entry,
    keyOf: (entry: Entry) => string,
  ) => cancel(old.filter(is), next.filter(is), keyOf);
  const pins = sortOut(
    (entry) => entry.kind === "pin",
    ({ version }) => versionKey(version),
  );
  const ranges = sortOut(
    (entry) => entry.kind === "range",
    ({ admits }) => admitsKey(admits),
  );
  const directs = sortOut(
    (entry) => entry.kind === "direct",
    ({ address }) => address.replace(/#egg=[^&#]*$/, ""),
  );
  const unread = sortOut(
    (entry) => entry.kind === "unread",
    ({ written }) => written,
  );

  const ascending = ([a]: EqualEntries<Pinned>, [b]: EqualEntries<Pinned>) => compareVersionTexts(a.version, b.version);
  const pinMoves = zip(pins.gone.toSorted(ascending), pins.come.toSorted(ascending));
  const rangeMoves = zipByMarker(ranges.gone, ranges.come);
  const [lonePins, loneRanges] = [pinMoves.filter(isOneSided), rangeMoves.filter(isOneSided)];
  // A pin that goes while a range comes is one change, and so is the reverse.
  const opposed =
    (lonePins[0]?.from === null) !== (loneRanges[0]?.from === null) ? Math.min(lonePins.length, loneRanges.length) : 0;
  const converted = new Map(loneRanges.slice(0, opposed).map((move, position) => [move, lonePins[position]]));
  const convertedPins = new Set(converted.values());

  for (const move of pinMoves) if (!convertedPins.has(move)) into.pins.push(move);
  for (const move of rangeMoves) {
    const pin = converted.get(move);
    into.ranges.push({ from: move.from ?? pin?.from ?? null, to: move.to ?? pin?.to ?? null });
  }
  for (const move of [...zip(directs.gone, directs.come), ...directs.same.filter(hasNewContent)])
    into.directs.push(move);
  for (const [entry] of unread.come) into.unread.push(entry);
  for (const { to } of unread.same) into.sameUnread.push(to[0]);
  for (const stay of pins.same) into.samePins.push(stay);
  for (const stay of ranges.same) into.sameRanges.push(stay);
}

/** Separates the entries that are the same before and after from those that changed. */
function cancel<Entry>(old: readonly Entry[], next: readonly Entry[], keyOf: (entry: Entry) => string) {
  const [before, after] = [groupBy(old, keyOf), groupBy(next, keyOf)];
  const onlyIn = (one: typeof before, other: typeof before): EqualEntries<Entry>[] =>
    [...one].flatMap(([key, entries]) => (other.has(key) ? [] : [entries]));
  const same = [...after].flatMap(([key, to]): Stay<Entry>[] => {
    const from = before.get(key);
    return from ? [{ from, to }] : [];
  });
  return { gone: onlyIn(before, after), come: onlyIn(after, before), same };
}

export function admitsKey(admits: readonly string[]): string {
  return admits
    .map((text) => specifierKey(parseSpecifier(text) ?? []))
    .toSorted(byText)
    .join("||");
}

function zip<Entry>(gone: readonly EqualEntries<Entry>[], come: readonly EqualEntries<Entry>[]): Move<Entry>[] {
  return Array.from({ length: Math.max(gone.length, come.length) }, (_, at) => ({
    from: gone[at] ?? null,
    to: come[at] ?? null,
  }));
}

/** Ranges have no order, so those under the same marker are paired first, and the rest as they are written. */
function zipByMarker(gone: readonly EqualEntries<Ranged>[], come: readonly EqualEntries<Ranged>[]): Move<Ranged>[] {
  const markers = cancel(gone, come, ([{ marker }]) => marker ?? "");
  const matched = markers.same.flatMap(({ from, to }) => zip(from, to)).filter((move) => !isOneSided(move));
  const taken = new Set(matched.flatMap(({ from, to }) => [from, to]));
  const isLeft = (entries: EqualEntries<Ranged>) => !taken.has(entries);
  return [...matched, ...zip(gone.filter(isLeft), come.filter(isLeft))];
}

function isOneSided({ from, to }: Move<Dependency>): boolean {
  return from === null || to === null;
}

/** The same URL may serve another file, and then only its hash tells. */
function hasNewContent({ from, to }: Stay<Direct>): boolean {
  const digestsOf = (entries: EqualEntries<Direct>) =>
    entries.flatMap(({ files }) => files.flatMap(({ hashes }) => hashes.sha256 ?? []));
  const known = new Set(digestsOf(from));
  return known.size > 0 && digestsOf(to).some((digest) => !known.has(digest));
}
