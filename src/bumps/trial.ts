import type { Bumps, Neighbour, PinChange, RangeChange, Site } from "../model/bumps.js";
import { memoize } from "../model/memo.js";
import { versionKey } from "../python/version.js";
import { mergePinChanges } from "./merge.js";

/**
 * The bumps of a pull request that would pin these packages to these versions. `current` is what `listDependencies`
 * gave, and `versions` is keyed by normalised name. A package that is already there, or in no file, gives nothing.
 */
export function bumpsTo(current: Bumps, versions: ReadonlyMap<string, string>): Bumps {
  // The hashes and addresses in a lock are those of the old version.
  const moved = (neighbour: Neighbour, version: string | undefined): Neighbour =>
    version === undefined || versionKey(version) === versionKey(neighbour.version)
      ? neighbour
      : { ...neighbour, version, pin: { ...neighbour.pin, version, files: [] } };
  const neighboursAfter = memoize(
    (neighbours: Site["neighbours"]): Site["neighbours"] =>
      new Map(Array.from(neighbours, ([name, pins]) => [name, pins.map((pin) => moved(pin, versions.get(name)))])),
  );
  const sitesAfter = (sites: readonly Site[]) =>
    sites.map((site) => ({ ...site, neighbours: neighboursAfter(site.neighbours) }));

  const changes = current.changes.flatMap(({ to: pin, sites, ...rest }): PinChange[] => {
    const version = versions.get(rest.name);
    if (!pin || version === undefined || versionKey(version) === versionKey(pin.version)) return [];
    return [{ ...rest, from: pin, to: { ...pin, version, files: [] }, sites: sitesAfter(sites) }];
  });
  const pinned = new Set(current.changes.map(({ name }) => name));
  const ranges = current.ranges.flatMap((range): RangeChange[] => {
    const version = versions.get(range.name);
    if (version === undefined || pinned.has(range.name)) return [];
    const to = `==${version}`;
    const admits = { from: range.admits.to, to: [to] };
    return [{ ...range, from: range.to, to, admits, sites: sitesAfter(range.sites) }];
  });
  return { changes: mergePinChanges(changes), ranges, other: [], repins: [], notChecked: current.notChecked };
}

/** The part of a change that concerns these packages, by normalised name. An unread file may concern any. */
export function onlyPackages(bumps: Bumps, names: readonly string[]): Bumps {
  const isWanted = (name: string | null) => name !== null && names.includes(name);
  return {
    changes: bumps.changes.filter(({ name }) => isWanted(name)),
    ranges: bumps.ranges.filter(({ name }) => isWanted(name)),
    other: bumps.other.filter(({ name }) => isWanted(name)),
    repins: bumps.repins
      .filter((repin) => repin.names.some(isWanted))
      .map((repin) => ({ ...repin, widened: repin.widened?.filter(({ name }) => isWanted(name)) })),
    notChecked: bumps.notChecked,
  };
}
