import type { NotChecked } from "../../model/finding.js";
import type { Target } from "../../model/settings.js";
import { plural, quote, type Sentence } from "../../model/text.js";
import { rankFor, type TagRank } from "../../python/tags.js";
import type { ListedFile } from "../simple/project.js";
import { pickerFor } from "./nearest.js";
import { bestWheel, wheelsOf } from "./ranking.js";
import type { Release } from "./release.js";

export interface Pair {
  readonly from: ListedFile | null;
  readonly to: ListedFile;
}

export interface Choice extends Pair {
  readonly notes: readonly Sentence[];
  readonly notChecked: readonly NotChecked[];
}

type Files = readonly ListedFile[];

export function describeTarget({ python, platform }: Target): Sentence {
  return `CPython ${python} on ${quote(platform)}`;
}

/** Returns null when either release has no file. */
export function choosePair(from: Release | null, to: Release, target: Target): Choice | null {
  const rank = rankFor(target);
  const before = from && candidates(from, rank);
  const after = candidates(to, rank);
  const pick = pickerFor(before, after, target);
  const [old, next] = [before && pick(before), pick(after)];
  if (old === undefined || next === undefined) return null;
  const pair = { from: old, to: next };
  const installed = bestWheel(after, rank);
  const skipped = installed && installed !== pair.to ? [installed] : [];
  const why = "the old release has no counterpart to it, so a pair that both releases have was read";
  const notes = missingWheelNotes(from ? [from, to] : [to], rank, target);
  return {
    ...pair,
    notes: [...notes, ...pairNotes(pair, to, notes.length === 0 ? target : null)],
    notChecked: skipped.map(({ filename }) => ({ what: quote(filename), why })),
  };
}

/** An installer takes only what the lock accepts. */
export function candidates({ available, lock }: Release, rank: TagRank): Files {
  const accepted = available.filter((file) => lock.accepts(file));
  if (accepted.length === 0) return available;
  // If the lock has a hash that matches no known file, it may be a wrong hash for the target's wheel. Reading that
  // wheel finds out.
  const suspect = !bestWheel(accepted, rank) && lock.hasStrayHash(available) ? bestWheel(available, rank) : undefined;
  return suspect ? [suspect] : accepted;
}

function missingWheelNotes(releases: readonly Release[], rank: TagRank, target: Target): Sentence[] {
  const wheelFor = `wheel for ${describeTarget(target)}`;
  const hasNoWheels = ({ available }: Release) => wheelsOf(available).length === 0;
  const lacksOne = ({ available }: Release) => !bestWheel(available, rank);
  if (releases.length === 2 && releases.every(hasNoWheels)) return ["Both releases have only an sdist."];
  if (releases.length === 2 && releases.every(lacksOne)) return [`Neither release has a ${wheelFor}.`];
  return releases.flatMap((release) => {
    const version = quote(release.version);
    if (hasNoWheels(release)) return `${version} has only an sdist.`;
    if (lacksOne(release)) return `${version} has no ${wheelFor}.`;
    return bestWheel(candidates(release, rank), rank) ? [] : `The lock of ${version} accepts no ${wheelFor}.`;
  });
}

/** `matchedTarget` is the target when both files suit it, and otherwise null. */
function pairNotes({ from, to }: Pair, release: Release, matchedTarget: Target | null): Sentence[] {
  const others = wheelsOf(release.listed).filter(({ filename }) => filename !== to.filename).length;
  const unread = `${plural(others, "other wheel")} of ${quote(release.version)} ${others === 1 ? "was" : "were"} not read`;
  if (matchedTarget) return others === 0 ? [] : [`Files were chosen for ${describeTarget(matchedTarget)}; ${unread}.`];
  const read = from
    ? `The nearest comparable pair is ${quote(from.filename)} and ${quote(to.filename)}`
    : `The nearest file is ${quote(to.filename)}`;
  if (others > 0) return [`${read}; ${unread}.`];
  return [from, to].some((file) => file?.parsed.kind === "wheel") ? [`${read}.`] : [];
}
