import type { Bumps, SiblingPin, PinChange, RangeChange, Site } from "../model/bumps.js";
import { WheelwatchError } from "../model/errors.js";
import { memoize } from "../model/memo.js";
import { quoteSome } from "../model/text.js";
import { versionKey } from "../python/version.js";
import { mergePinChanges } from "./merge.js";

/**
 * The bumps of a hypothetical pull request that pins some packages to other versions. `current` is the result of
 * `listDependencies`. `versionFor` receives a normalised name and the pinned version, or null for a range. A package
 * that is already at that version, or is in no file, gives no bump.
 */
export function bumpsTo(
  current: Bumps,
  versionFor: (name: string, version: string | null) => string | undefined,
): Bumps {
  // The hashes and addresses in a lock are those of the old version.
  const moved = (neighbour: SiblingPin, version: string | undefined): SiblingPin =>
    version === undefined || versionKey(version) === versionKey(neighbour.version)
      ? neighbour
      : { ...neighbour, version, pin: { ...neighbour.pin, version, files: [] } };
  const neighboursAfter = memoize(
    (neighbours: Site["neighbours"]): Site["neighbours"] =>
      new Map(
        Array.from(neighbours, ([name, pins]) => [name, pins.map((pin) => moved(pin, versionFor(name, pin.version)))]),
      ),
  );
  const sitesAfter = (sites: readonly Site[]) =>
    sites.map((site) => ({ ...site, neighbours: neighboursAfter(site.neighbours) }));

  const changes = current.changes.flatMap(({ to: pin, sites, ...rest }): PinChange[] => {
    const version = pin ? versionFor(rest.name, pin.version) : undefined;
    if (!pin || version === undefined || versionKey(version) === versionKey(pin.version)) return [];
    return [{ ...rest, from: pin, to: { ...pin, version, files: [] }, sites: sitesAfter(sites) }];
  });
  const pinned = new Set(current.changes.map(({ name }) => name));
  const ranges = current.ranges.flatMap((range): RangeChange[] => {
    const version = versionFor(range.name, null);
    if (version === undefined || pinned.has(range.name)) return [];
    const to = `==${version}`;
    const admits = { from: range.admits.to, to: [to] };
    return [{ ...range, from: range.to, to, admits, sites: sitesAfter(range.sites) }];
  });
  return { changes: mergePinChanges(changes), ranges, other: [], repins: [], notChecked: current.notChecked };
}

/**
 * Keeps only the bumps of these packages, by normalised name. Unread files are kept, since they may affect any package.
 */
export function onlyPackages(bumps: Bumps, names: readonly string[]): Bumps {
  if (!bumps.notChecked.some(({ hidesUpdates }) => hidesUpdates)) checkChanged(bumps, names);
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

/** Throws for a name that did not change, so that a typo is not reported as "no dependency changes". */
function checkChanged({ changes, ranges, other, repins }: Bumps, names: readonly string[]): void {
  const changed = new Set([
    ...[...changes, ...ranges, ...other].flatMap(({ name }) => name ?? []),
    ...repins.flatMap((repin) => repin.names),
  ]);
  const missing = names.filter((name) => !changed.has(name));
  if (missing.length === 0) return;
  const instead = changed.size > 0 ? `What changed: ${quoteSome([...changed])}.` : "No dependency did.";
  throw new WheelwatchError("usage", `${quoteSome(missing)} did not change here`, {
    remedy: `${instead} To see an update before it is made, use wheelwatch try.`,
  });
}
