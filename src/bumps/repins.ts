import type { Location, LockedFile, PackageSource, PinChange, Repin } from "../model/bumps.js";
import { byText, quote, quoteSome, type Sentence } from "../model/text.js";
import { originOf } from "./address.js";
import type { Pinned, Ranged } from "./dependency.js";
import { distinct, groupBy } from "../model/group.js";
import { mergePinChanges } from "./merge.js";
import type { EqualEntries, ChangedEntries, UnchangedEntries } from "./pairing.js";
import { extraIndexesOf, indexKey, sourceKey } from "./package-source.js";

/** One change to the index or the files of one entry. Events with the same `what` are reported together. */
export interface RepinEvent extends Observation {
  readonly name: string;
  readonly location: Location;
  readonly keepsVersion: boolean;
  readonly widened: readonly PinChange[];
}

export interface Observation extends Pick<Repin, "kind" | "unhashed"> {
  /** The end of a sentence whose subject is the package. */
  readonly what: Sentence;
  readonly addsFiles?: true;
}

export type SourceOf = (entry: Pinned | Ranged) => PackageSource;

/**
 * Finds what changed in a pin whose version did not. A new index implies new URLs, so those are not reported as well.
 */
export function observeSameVersion(
  { from, to }: UnchangedEntries<Pinned | Ranged>,
  oldSourceOf: SourceOf,
  newSourceOf: SourceOf,
): Observation[] {
  const [old, next] = [from.map(oldSourceOf), to.map(newSourceOf)];
  const index = indexChange(old, next) ?? extraIndexChange(old, next);
  const files = fileChanges(filesOf(from), filesOf(to));
  return index ? [index, ...files.filter(({ kind }) => kind !== "url")] : files;
}

/** Finds what else changed along with a version. A change of the main index is left to the package's own review. */
export function observeNewVersion(
  { from, to }: ChangedEntries<Pinned | Ranged>,
  oldSourceOf: SourceOf,
  newSourceOf: SourceOf,
): Observation[] {
  if (to === null) return [];
  const index = extraIndexChange((from ?? to).map(oldSourceOf), to.map(newSourceOf));
  const isUnhashed = from !== null && filesOf(from).some(hasHash) && !filesOf(to).some(hasHash);
  return [...(index ? [index] : []), ...(isUnhashed ? [NO_HASHES] : [])];
}

function filesOf(entries: EqualEntries<Pinned | Ranged>): readonly LockedFile[] {
  const filesOfOne = (entry: Pinned | Ranged) => (entry.kind === "pin" ? entry.files : []);
  return entries.length === 1 ? filesOfOne(entries[0]) : entries.flatMap(filesOfOne);
}

function indexChange(from: readonly PackageSource[], to: readonly PackageSource[]): Observation | undefined {
  const known = new Set(from.map(sourceKey));
  const [old, moved] = [from[0], to.find((source) => !known.has(sourceKey(source)))];
  return old && moved && { kind: "index", what: `now comes from ${nameOf(moved)} in place of ${nameOf(old)}` };
}

function extraIndexChange(from: readonly PackageSource[], to: readonly PackageSource[]): Observation | undefined {
  const knownExtra = new Set(from.flatMap(extraIndexesOf).map(indexKey));
  const extra = [...new Set(to.flatMap(extraIndexesOf))].filter((url) => !knownExtra.has(indexKey(url)));
  return extra.length === 0 ? undefined : { kind: "index", what: `may now also come from ${quoteSome(extra)}` };
}

function nameOf(source: PackageSource): Sentence {
  return source.kind === "default" ? "the default index" : quote(source.url);
}

const ANOTHER_HASH: Observation = { kind: "hash", what: "is now locked to another hash" };
const MORE_FILES: Observation = { kind: "file", what: "now accepts files that it did not before", addsFiles: true };
const NO_HASHES: Observation = {
  kind: "file",
  what: "has lost its hashes, so that any file is accepted",
  unhashed: true,
};

function fileChanges(from: readonly LockedFile[], to: readonly LockedFile[]): Observation[] {
  // Adding hashes for the first time only narrows what is accepted.
  if (from.length === 0 || areSame(from, to)) return [];
  if (from.some(hasHash) && !to.some(hasHash)) return [NO_HASHES];
  const areNamed = [from, to].every((files) => files.every(({ filename }) => filename !== undefined));
  return areNamed ? namedFileChanges(from, to) : bareHashChanges(from, to);
}

/** A fast path, since nearly every package in a lock keeps the same files. */
function areSame(from: readonly LockedFile[], to: readonly LockedFile[]): boolean {
  const isSame = ({ filename, url, hashes: { sha256 } }: LockedFile, other: LockedFile | undefined) =>
    sha256 !== undefined && sha256 === other?.hashes.sha256 && filename === other.filename && url === other.url;
  return from.length === to.length && from.every((file, position) => isSame(file, to[position]));
}

function hasHash({ hashes }: LockedFile): boolean {
  return Object.keys(hashes).length > 0;
}

function namedFileChanges(from: readonly LockedFile[], to: readonly LockedFile[]): Observation[] {
  const known = groupBy(from, ({ filename }) => filename);
  const observations: Observation[] = [];
  for (const [filename, files] of groupBy(to, (file) => file.filename)) {
    const old = known.get(filename);
    if (old === undefined) {
      observations.push(MORE_FILES);
      continue;
    }
    if (bareHashChanges(old, files).length > 0) observations.push(ANOTHER_HASH);
    else if (old.some(hasHash) && !files.every(hasHash)) observations.push(NO_HASHES);
    const urls = new Set(old.flatMap(({ url }) => url ?? []));
    const moved = files.find(({ url }) => url !== undefined && urls.size > 0 && !urls.has(url))?.url;
    if (moved)
      observations.push({
        kind: "url",
        what: `is now downloaded from another address, at ${quote(originOf(moved) ?? moved)}`,
      });
  }
  return distinct(observations, ({ what }) => what);
}

/** Without file names, an added hash is taken to replace a removed one, if any was removed. */
function bareHashChanges(from: readonly LockedFile[], to: readonly LockedFile[]): Observation[] {
  const algorithmsOf = (files: readonly LockedFile[]) => new Set(files.flatMap(({ hashes }) => Object.keys(hashes)));
  const [oldAlgorithms, newAlgorithms] = [algorithmsOf(from), algorithmsOf(to)];
  const digestsOf = (files: readonly LockedFile[], comparable: ReadonlySet<string>) =>
    new Set(
      files.flatMap(({ hashes }) =>
        Object.entries(hashes).flatMap(([algorithm, digest]) => (comparable.has(algorithm) ? digest : [])),
      ),
    );
  const [old, next] = [digestsOf(from, newAlgorithms), digestsOf(to, oldAlgorithms)];
  if ([...next].every((digest) => old.has(digest))) return [];
  return [[...old].every((digest) => next.has(digest)) ? MORE_FILES : ANOTHER_HASH];
}

const MOST_SEVERE_FIRST: readonly Repin["kind"][] = ["hash", "index", "url", "file"];

export function mergeRepins(events: readonly RepinEvent[]): Repin[] {
  const repins = Array.from(groupBy(events, ({ what }) => what).values(), (group): Repin => {
    const [{ kind, what, unhashed }] = group;
    const names = [...new Set(group.map(({ name }) => name))].toSorted(byText);
    const subject = names.length > 1 ? `Each of ${quoteSome(names)}` : quoteSome(names);
    const locations = distinct(
      group.map(({ location }) => location),
      ({ file }) => file,
    );
    const message = `${subject} ${group.every(({ keepsVersion }) => keepsVersion) ? "keeps its version, but " : ""}${what}.`;
    const widened = mergePinChanges(group.flatMap((event) => event.widened));
    return { kind, names, message, locations, ...(unhashed && { unhashed }), ...(widened.length > 0 && { widened }) };
  });
  return repins.toSorted((a, b) => MOST_SEVERE_FIRST.indexOf(a.kind) - MOST_SEVERE_FIRST.indexOf(b.kind));
}
