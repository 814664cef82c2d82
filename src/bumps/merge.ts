import { posix } from "node:path";
import type { OtherChange, Pin, PinChange, RangeChange } from "../model/bumps.js";
import { byText } from "../model/text.js";
import { compareVersionTexts, versionKey } from "../python/version.js";
import { formatOf } from "./formats/formats.js";
import { distinct, groupBy } from "../model/group.js";
import { admitsKey } from "./pairing.js";
import { sourceKey, strictestSource } from "./package-source.js";

/** Merges the same change in several files into one entry, and sorts the result by name. */
export function mergePinChanges(changes: readonly PinChange[]): PinChange[] {
  const pinKey = (pin: Pin | null) => pin && [versionKey(pin.version), sourceKey(pin.source)];
  const groups = groupBy(changes, ({ name, from, to }) => JSON.stringify([name, pinKey(from), pinKey(to)]));
  const merged = Array.from(groups.values(), (group): PinChange => {
    const roles = group.flatMap(({ role }) => role ?? []);
    const role = roles.includes("direct") ? "direct" : roles[0];
    const sites = group.flatMap((change) => change.sites);
    return {
      name: group[0].name,
      from: mergePins(group.flatMap(({ from }) => from ?? [])),
      to: mergePins(group.flatMap(({ to }) => to ?? [])),
      ...(role && { role }),
      ...(sites.every(({ development }) => development) && { development: true }),
      sites,
    };
  });
  const versionOf = ({ from, to }: PinChange) => (to ?? from)?.version ?? "";
  return merged.toSorted((a, b) => byText(a.name, b.name) || compareVersionTexts(versionOf(a), versionOf(b)));
}

function mergePins(pins: readonly Pin[]): Pin | null {
  const [first] = pins;
  if (first === undefined) return null;
  const files = distinct(
    pins.flatMap((pin) => pin.files),
    (file) => JSON.stringify(file),
  );
  return { version: first.version, source: strictestSource(pins.map(({ source }) => source)), files };
}

export function mergeRangeChanges(changes: readonly RangeChange[]): RangeChange[] {
  const keyOf = ({ name, admits: { from, to }, source, oldSource = source }: RangeChange) =>
    JSON.stringify([name, from && admitsKey(from), to && admitsKey(to), sourceKey(oldSource), sourceKey(source)]);
  const merged = Array.from(groupBy(changes, keyOf).values(), (group) => ({
    ...group[0],
    source: strictestSource(group.map(({ source }) => source)),
    locked: group.every(({ locked }) => locked),
    sites: group.flatMap(({ sites }) => sites),
  }));
  return merged.toSorted((a, b) => byText(a.name, b.name));
}

/**
 * A changed tag in a manifest and the changed commit in its lock are one change. The lock's is kept, since it is exact.
 */
export function mergeOtherChanges(changes: readonly OtherChange[]): OtherChange[] {
  const fileOf = ({ locations }: OtherChange) => locations[0]?.file ?? "";
  const nameAndFolder = (change: OtherChange) => `${change.name} ${posix.dirname(fileOf(change))}`;
  const byIsLock = groupBy(changes, (change) => formatOf(fileOf(change))?.kind === "lock");
  const [locked, declared] = [byIsLock.get(true) ?? [], byIsLock.get(false) ?? []];
  const lockedAt = groupBy(locked, nameAndFolder);
  const exact = declared.map((change) => ({
    ...(lockedAt.get(nameAndFolder(change))?.[0] ?? change),
    locations: change.locations,
  }));
  const groups = groupBy([...locked, ...exact], ({ name, from, to }) => JSON.stringify([name, from, to]));
  const merged = Array.from(groups.values(), (group) => ({
    ...group[0],
    locations: group.flatMap(({ locations }) => locations),
  }));
  return merged.toSorted((a, b) => byText(a.name ?? "", b.name ?? ""));
}
