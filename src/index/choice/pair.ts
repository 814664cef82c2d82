import type { NotChecked } from "../../model/finding.js";
import type { Target } from "../../model/settings.js";
import { plural, quote, type Sentence } from "../../model/text.js";
import { formatInterpreter, parseInterpreter, parsePlatform, rankFor, type TagRank } from "../../python/tags.js";
import type { ListedFile } from "../simple/project.js";
import { bestSdist, bestWheel, isPure, type ListedWheel, nearestWheel, wheelsOf } from "./ranking.js";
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
type Pick = (files: Files) => ListedFile | undefined;

/** How many Python versions either side of the target's are tried. */
const PYTHON_REACH = 12;

export function describeTarget({ python, platform }: Target): Sentence {
  return `CPython ${python} on ${quote(platform)}`;
}

/** Null when a side has no file. */
export function choosePair(from: Release | null, to: Release, target: Target): Choice | null {
  const rank = rankFor(target);
  const before = from && candidates(from, rank);
  const after = candidates(to, rank);
  const pair = comparablePair(before, after, target, rank);
  if (!pair) return null;
  const installed = bestWheel(after, rank);
  const skipped = installed && installed !== pair.to ? [installed] : [];
  const why = "the old release has no counterpart to it, so a pair that both releases have was read";
  const notes = lackNotes(from ? [from, to] : [to], rank, target);
  return {
    ...pair,
    notes: [...notes, ...pairNotes(pair, to, notes.length === 0 ? target : null)],
    notChecked: skipped.map(({ filename }) => ({ what: quote(filename), why })),
  };
}

/** An installer takes only what the lock accepts. */
function candidates({ available, lock }: Release, rank: TagRank): Files {
  const accepted = available.filter((file) => lock.accepts(file));
  if (accepted.length === 0) return available;
  // A hash of no known file may stand where that of the target's wheel should. Reading that wheel shows it.
  const doubted = !bestWheel(accepted, rank) && lock.hasStrayHash(available) ? bestWheel(available, rank) : undefined;
  return doubted ? [doubted] : accepted;
}

function comparablePair(before: Files | null, after: Files, target: Target, rank: TagRank): Pair | null {
  const forTarget: Pick = (files) => bestWheel(files, rank);
  const both = (pickOld: Pick, pickNew = pickOld): Pair | null => {
    const [from, to] = [before && pickOld(before), pickNew(after)];
    return from !== undefined && to !== undefined ? { from, to } : null;
  };
  const exact = both(forTarget);
  if (exact) return exact;

  const { minor } = parseInterpreter(target.python);
  const forOtherPythons = otherPythons(target)
    .map(rankFor)
    .map(
      (other): Pick =>
        (files) =>
          bestWheel(files, other),
    );
  const anyWheel: Pick = (files) => nearestWheel(wheelsOf(files), target, minor);
  const nearest: Pick = (files) => firstOf([forTarget, ...forOtherPythons, bestSdist, anyWheel], (pick) => pick(files));
  const installed = forTarget(after);
  // A pure wheel is what every installer takes. And a side with only an sdist has no wheel to be paired by.
  const takenAsIs =
    (installed && isPure(installed)) || [before ?? after, after].some((files) => wheelsOf(files).length === 0);
  if (takenAsIs) return both(nearest);
  const sharedSlot = () => {
    const oldSlots = new Set(wheelsOf(before ?? after).map(slotOf));
    const to = nearestWheel(
      wheelsOf(after).filter((wheel) => oldSlots.has(slotOf(wheel))),
      target,
      minor,
    );
    return (
      to &&
      both(
        (files) => anyWheel(wheelsOf(files).filter((wheel) => slotOf(wheel) === slotOf(to))),
        () => to,
      )
    );
  };
  // With no pair for this platform, a wheel that the target does take matters more than a foreign pair.
  return (
    firstOf(forOtherPythons, (pick) => both(pick)) ??
    (installed ? null : (both(bestSdist) ?? sharedSlot())) ??
    both(nearest)
  );
}

function firstOf<T, R>(items: readonly T[], attempt: (item: T) => R | null | undefined): R | undefined {
  for (const item of items) {
    const result = attempt(item);
    if (result) return result;
  }
  return undefined;
}

/** The nearest first, and the newer of two as near. */
function otherPythons(target: Target): Target[] {
  const { major, minor, freeThreaded } = parseInterpreter(target.python);
  const steps = Array.from({ length: PYTHON_REACH }, (_, at) => [at + 1, -at - 1]).flat();
  const minors = [0, ...steps].map((step) => minor + step).filter((each) => each >= 0 && each < 100);
  const builds = [freeThreaded, !freeThreaded].flatMap((threads) =>
    minors.map((each) => ({ major, minor: each, freeThreaded: threads })),
  );
  return builds.slice(1).map((build) => ({ ...target, python: formatInterpreter(build) }));
}

/** Equal for the wheels of two releases that serve the same machines, though the oldest system they take may differ. */
function slotOf({ parsed }: ListedWheel): string {
  const { family, arch } = parsePlatform(parsed.platforms[0] ?? "");
  return [parsed.abis.includes("abi3") ? "" : parsed.pythons, parsed.abis, family, arch].join(" ");
}

function lackNotes(releases: readonly Release[], rank: TagRank, target: Target): Sentence[] {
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

/** `met` is the target, when both files are for it. */
function pairNotes({ from, to }: Pair, release: Release, met: Target | null): Sentence[] {
  const others = wheelsOf(release.listed).filter(({ filename }) => filename !== to.filename).length;
  const unread = `${plural(others, "other wheel")} of ${quote(release.version)} ${others === 1 ? "was" : "were"} not read`;
  if (met) return others === 0 ? [] : [`Files were chosen for ${describeTarget(met)}; ${unread}.`];
  const read = from
    ? `The nearest comparable pair is ${quote(from.filename)} and ${quote(to.filename)}`
    : `The nearest file is ${quote(to.filename)}`;
  if (others > 0) return [`${read}; ${unread}.`];
  return [from, to].some((file) => file?.parsed.kind === "wheel") ? [`${read}.`] : [];
}
