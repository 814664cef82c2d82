import { byText } from "../model/text.js";
import { parseSpecifier, specifierKey } from "../python/specifier.js";
import { compareVersionTexts, versionKey } from "../python/version.js";
import type { Dependency, DirectReference, Pinned, Ranged, Unread } from "./dependency.js";
import { groupBy } from "../model/group.js";

/** A file's entries that ask for the same thing, such as one version listed for several platforms or groups. */
export type EqualEntries<Entry> = readonly [Entry, ...Entry[]];

export interface ChangedEntries<Entry> {
  readonly from: EqualEntries<Entry> | null;
  readonly to: EqualEntries<Entry> | null;
}

export interface UnchangedEntries<Entry> {
  readonly from: EqualEntries<Entry>;
  readonly to: EqualEntries<Entry>;
}

/** How the entries of one file changed. */
export interface Differences {
  readonly pins: ChangedEntries<Pinned>[];
  /** Changed ranges, including a pin that became a range and the reverse. */
  readonly ranges: ChangedEntries<Pinned | Ranged>[];
  readonly directs: ChangedEntries<DirectReference>[];
  /** The unread entries that are new or changed. */
  readonly unread: Unread[];
  readonly sameUnread: Unread[];
  readonly samePins: UnchangedEntries<Pinned>[];
  readonly sameRanges: UnchangedEntries<Ranged>[];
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
  const isRealChange = ({ from, to }: ChangedEntries<Dependency>) =>
    to !== null || !(names.has(null) || names.has(from?.[0].name ?? null));
  const { pins, ranges } = differences;
  return { ...differences, pins: pins.filter(isRealChange), ranges: ranges.filter(isRealChange) };
}

/** A bare URL has no name, so it is identified by its host and the first two segments of its path. */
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
  const diffKind = <Entry extends Dependency>(
    is: (entry: Dependency) => entry is Entry,
    keyOf: (entry: Entry) => string,
  ) => diffByKey(old.filter(is), next.filter(is), keyOf);
  const pins = diffKind(
    (entry) => entry.kind === "pin",
    ({ version }) => versionKey(version),
  );
  const ranges = diffKind(
    (entry) => entry.kind === "range",
    ({ admits }) => admitsKey(admits),
  );
  const directs = diffKind(
    (entry) => entry.kind === "direct",
    ({ address }) => address.replace(/#egg=[^&#]*$/, ""),
  );
  const unread = diffKind(
    (entry) => entry.kind === "unread",
    ({ written }) => written,
  );

  const ascending = ([a]: EqualEntries<Pinned>, [b]: EqualEntries<Pinned>) => compareVersionTexts(a.version, b.version);
  const pinPairs = zip(pins.removed.toSorted(ascending), pins.added.toSorted(ascending));
  const rangePairs = zipByMarker(ranges.removed, ranges.added);
  const [lonePins, loneRanges] = [pinPairs.filter(isOneSided), rangePairs.filter(isOneSided)];
  // A removed pin and an added range are one change, and so are a removed range and an added pin.
  const conversions =
    (lonePins[0]?.from === null) !== (loneRanges[0]?.from === null) ? Math.min(lonePins.length, loneRanges.length) : 0;
  const converted = new Map(loneRanges.slice(0, conversions).map((pair, position) => [pair, lonePins[position]]));
  const convertedPins = new Set(converted.values());

  for (const pair of pinPairs) if (!convertedPins.has(pair)) into.pins.push(pair);
  for (const pair of rangePairs) {
    const pin = converted.get(pair);
    into.ranges.push({ from: pair.from ?? pin?.from ?? null, to: pair.to ?? pin?.to ?? null });
  }
  for (const pair of [...zip(directs.removed, directs.added), ...directs.same.filter(hasNewContent)])
    into.directs.push(pair);
  for (const [entry] of unread.added) into.unread.push(entry);
  for (const { to } of unread.same) into.sameUnread.push(to[0]);
  for (const unchanged of pins.same) into.samePins.push(unchanged);
  for (const unchanged of ranges.same) into.sameRanges.push(unchanged);
}

/** Separates the entries that are the same before and after from those that changed. */
function diffByKey<Entry>(old: readonly Entry[], next: readonly Entry[], keyOf: (entry: Entry) => string) {
  const [before, after] = [groupBy(old, keyOf), groupBy(next, keyOf)];
  const onlyIn = (one: typeof before, other: typeof before): EqualEntries<Entry>[] =>
    [...one].flatMap(([key, entries]) => (other.has(key) ? [] : [entries]));
  const same = [...after].flatMap(([key, to]): UnchangedEntries<Entry>[] => {
    const from = before.get(key);
    return from ? [{ from, to }] : [];
  });
  return { removed: onlyIn(before, after), added: onlyIn(after, before), same };
}

export function admitsKey(admits: readonly string[]): string {
  return admits
    .map((text) => specifierKey(parseSpecifier(text) ?? []))
    .toSorted(byText)
    .join("||");
}

function zip<Entry>(
  removed: readonly EqualEntries<Entry>[],
  added: readonly EqualEntries<Entry>[],
): ChangedEntries<Entry>[] {
  return Array.from({ length: Math.max(removed.length, added.length) }, (_, at) => ({
    from: removed[at] ?? null,
    to: added[at] ?? null,
  }));
}

/** Ranges cannot be sorted, so those with the same marker are paired first, and the rest in file order. */
function zipByMarker(
  removed: readonly EqualEntries<Ranged>[],
  added: readonly EqualEntries<Ranged>[],
): ChangedEntries<Ranged>[] {
  const markers = diffByKey(removed, added, ([{ marker }]) => marker ?? "");
  const matched = markers.same.flatMap(({ from, to }) => zip(from, to)).filter((pair) => !isOneSided(pair));
  const taken = new Set(matched.flatMap(({ from, to }) => [from, to]));
  const isUnpaired = (entries: EqualEntries<Ranged>) => !taken.has(entries);
  return [...matched, ...zip(removed.filter(isUnpaired), added.filter(isUnpaired))];
}

function isOneSided({ from, to }: ChangedEntries<Dependency>): boolean {
  return from === null || to === null;
}

/** The same URL may serve a different file, which only the hash reveals. */
function hasNewContent({ from, to }: UnchangedEntries<DirectReference>): boolean {
  const digestsOf = (entries: EqualEntries<DirectReference>) =>
    entries.flatMap(({ files }) => files.flatMap(({ hashes }) => hashes.sha256 ?? []));
  const known = new Set(digestsOf(from));
  return known.size > 0 && digestsOf(to).some((digest) => !known.has(digest));
}
