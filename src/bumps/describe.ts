import type { Location, SiblingPin, OtherChange, Pin, PinChange, RangeChange, Site } from "../model/bumps.js";
import { parseVersion } from "../python/version.js";
import { compareUrl } from "./address.js";
import type { ProjectContext } from "./context.js";
import { anyMarker, type Dependency, type DirectReference, type Pinned, type Ranged } from "./dependency.js";
import { isDevelopmentFile } from "./development.js";
import type { FilePair, FileVersion } from "./file-pair.js";
import { groupBy } from "../model/group.js";
import type { EqualEntries, ChangedEntries } from "./pairing.js";
import { sourceKey, strictestSource } from "./package-source.js";

/** One version of a file, with all that is needed to describe a change in it. */
export interface FileContext extends ProjectContext {
  readonly path: string;
  readonly python: Site["python"];
  readonly usualPython: Site["usualPython"];
  readonly neighbours: Site["neighbours"];
}

interface FileContexts {
  readonly old: FileContext | null;
  readonly next: FileContext | null;
}

export function neighboursIn({ content }: FileVersion, { sourceOf }: ProjectContext): Site["neighbours"] {
  const pins = groupBy(
    content.dependencies.filter((entry) => entry.kind === "pin"),
    ({ name }) => name,
  );
  const neighbourOf = (entry: Pinned): SiblingPin => {
    const { version, marker, files, requires } = entry;
    const pin = { version, source: sourceOf(entry), files };
    return { version, ...(marker && { marker }), pin, ...(requires && { requires }) };
  };
  return new Map(Array.from(pins, ([name, entries]) => [name, entries.map(neighbourOf)]));
}

/** A version that a lock takes from two indexes counts as two changes. */
export function pinChanges({ from, to }: ChangedEntries<Pinned>, { old, next }: FileContexts): PinChange[] {
  const [before, after] = [pinsBySource(from, old), pinsBySource(to, next)];
  const [first] = before.values();
  if (after.size === 0) return Array.from(before.values(), ({ pin, ...rest }) => ({ ...rest, from: pin, to: null }));
  return Array.from(after, ([key, { pin, ...rest }]) => ({
    ...rest,
    from: (before.get(key) ?? first)?.pin ?? null,
    to: pin,
  }));
}

function pinsBySource(
  entries: EqualEntries<Pinned> | null,
  place: FileContext | null,
): Map<string, Omit<PinChange, "from" | "to"> & { pin: Pin }> {
  if (entries === null || place === null) return new Map();
  const groups = groupBy(entries, (entry) => sourceKey(place.sourceOf(entry)));
  return new Map(
    Array.from(groups, ([key, group]) => {
      const [first] = group;
      const files = group.flatMap((entry) => entry.files);
      const pin = { version: first.version, source: place.sourceOf(first), files };
      const { role } = place.describe(first);
      return [key, { name: first.name, pin, ...(role && { role }), sites: [siteOf(group, place)] }];
    }),
  );
}

export function rangeChanges(
  { from, to }: ChangedEntries<Pinned | Ranged>,
  { old, next }: FileContexts,
): RangeChange[] {
  const [entries, place] = to ? [to, next] : [from, old];
  if (entries === null || place === null) return [];
  const [before, after] = [from && rangeOf(from[0]), to && rangeOf(to[0])];
  const [{ name }] = entries;
  const source = strictestSource(entries.map(place.sourceOf));
  const oldSource = from && old ? strictestSource(from.map(old.sourceOf)) : source;
  return [
    {
      name,
      from: before?.written ?? null,
      to: after?.written ?? null,
      admits: { from: before?.admits ?? null, to: after?.admits ?? null },
      source,
      ...(sourceKey(oldSource) !== sourceKey(source) && { oldSource }),
      locked: place.isLocked(name) && !entries.some(({ isolated }) => isolated),
      sites: [siteOf(entries, place)],
    },
  ];
}

function rangeOf(entry: Pinned | Ranged): Pick<Ranged, "written" | "admits"> {
  if (entry.kind === "range") return entry;
  const written = `${parseVersion(entry.version) ? "==" : "==="}${entry.version}`;
  return { written, admits: [written] };
}

function siteOf(entries: EqualEntries<Pinned | Ranged>, place: FileContext): Site {
  const described = entries.map((entry) => place.describe(entry));
  const marker = anyMarker(described.map((entry) => entry.marker));
  const isForDevelopment = isDevelopmentFile(place.path) || described.every(({ development }) => development);
  return {
    ...locationOf(place.path, entries[0]),
    ...(marker && { marker }),
    extras: [...new Set(described.flatMap(({ extras }) => extras ?? []))],
    ...(isForDevelopment && { development: true }),
    ...(place.python && { python: place.python }),
    ...(place.usualPython && { usualPython: place.usualPython }),
    neighbours: place.neighbours,
  };
}

export function otherChanges({ from, to }: ChangedEntries<DirectReference>, { old, next }: FilePair): OtherChange[] {
  const [entry, file] = to ? [to[0], next] : [from?.[0], old];
  if (!entry || !file) return [];
  const addresses = { from: from?.[0].address ?? null, to: to?.[0].address ?? null };
  const link = addresses.from && addresses.to && compareUrl(addresses.from, addresses.to);
  return [
    {
      name: entry.name,
      why: entry.why,
      ...addresses,
      ...(link && { compareUrl: link }),
      locations: [locationOf(file.path, entry)],
    },
  ];
}

export function locationOf(file: string, { line }: Pick<Dependency, "line">): Location {
  return line === undefined ? { file } : { file, line };
}
