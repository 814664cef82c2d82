import type { Catalog, RangeReleases } from "../../index/catalog.js";
import type { PackageSource, PinChange, RangeChange } from "../../model/bumps.js";
import type { NotChecked } from "../../model/finding.js";
import { limit, limitError } from "../../model/limits.js";
import type { RangeReview } from "../../model/review.js";
import { quote } from "../../model/text.js";
import { gapFrom } from "../package/result.js";
import type { Limiter } from "../../model/concurrency.js";
import { locationsOf, type Subject } from "../package/review-package.js";

interface RangeOutcome {
  readonly range: RangeReview;
  readonly subject?: Subject;
  readonly gap?: NotChecked;
}

/** Picks the releases that represent each changed range, unless a pin already decides what is installed. */
export function reviewRanges(
  ranges: readonly RangeChange[],
  pins: readonly PinChange[],
  catalog: Catalog,
  limiter: Limiter,
): Promise<RangeOutcome[]> {
  const moved = new Set(pins.map(({ name }) => name));
  let lookups = 0;

  async function review(change: RangeChange): Promise<RangeOutcome> {
    const { name, from, to, admits, source, oldSource = source, sites } = change;
    const withNote = (note: string) => ({ range: { name, from, to, note, locations: locationsOf(sites) } });
    const wanted = admits.to;
    if (wanted === null) return withNote("it is no longer required");
    if (change.locked) {
      return withNote(moved.has(name) ? "its locked version is the one compared" : "its locked version is unchanged");
    }

    try {
      if (++lookups > limit("packages")) throw limitError("packages", "it");
      const { versions, note } = await limiter(() => releasesOf(change, wanted, catalog));
      if (!versions) return withNote(note);
      const old = versions.from === null ? null : pinOf(versions.from, oldSource);
      return { ...withNote(`read ${note}`), subject: { name, from: old, to: pinOf(versions.to, source), sites } };
    } catch (error) {
      const gap = gapFrom(`the releases that the range of ${quote(name)} admits`, error);
      return { ...withNote("its releases could not be compared"), gap };
    }
  }

  return Promise.all(ranges.map(review));
}

async function releasesOf(change: RangeChange, to: readonly string[], catalog: Catalog): Promise<RangeReleases> {
  const { name, admits, source, oldSource } = change;
  if (!oldSource || !admits.from) return catalog.releasesFor({ name, from: admits.from, to, source });

  // Each range is looked up on its own index. The old goes first, so that a name private to it is sent nowhere else.
  const before = await catalog.releasesFor({ name, from: null, to: admits.from, source: oldSource });
  const after = await catalog.releasesFor({ name, from: null, to, source });
  if (!before.versions || !after.versions) return after;
  return {
    versions: { from: before.versions.to, to: after.versions.to },
    note: "the newest release that each range admits on its own index",
  };
}

function pinOf(version: string, source: PackageSource): Subject["to"] {
  return { version, source, files: [] };
}
