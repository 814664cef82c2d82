import type { Catalog } from "../index/catalog.js";
import type { Bumps, RangeChange } from "../model/bumps.js";
import type { NotChecked } from "../model/finding.js";
import type { RangeReview } from "../model/review.js";
import { quote } from "../model/text.js";
import { gapFrom } from "./gaps.js";
import { locationsOf, type Subject } from "./review-package.js";

interface RangeOutcome {
  readonly range: RangeReview;
  readonly subject?: Subject;
  readonly gap?: NotChecked;
}

/** Picks the releases that stand for a changed range, unless a pin already decides what is installed. */
export async function reviewRange(change: RangeChange, bumps: Bumps, catalog: Catalog): Promise<RangeOutcome> {
  const { name, from, to, admits, source, sites } = change;
  const noting = (note: string) => ({ range: { name, from, to, note, locations: locationsOf(sites) } });
  if (admits.to === null) return noting("it is no longer required");
  if (change.locked) {
    const hasMoved = bumps.changes.some((pin) => pin.name === name);
    return noting(hasMoved ? "its locked version is the one compared" : "its locked version is unchanged");
  }

  try {
    const { versions, note } = await catalog.releasesFor({ name, from: admits.from, to: admits.to, source });
    if (!versions) return noting(note);
    const pin = (version: string) => ({ version, source, files: [] });
    const subject = { name, from: versions.from === null ? null : pin(versions.from), to: pin(versions.to), sites };
    return { ...noting(`read ${note}`), subject };
  } catch (error) {
    const gap = gapFrom(`the releases that the range of ${quote(name)} admits`, error);
    return { ...noting("its releases could not be listed"), gap };
  }
}
