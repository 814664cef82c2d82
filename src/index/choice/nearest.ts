import type { Target } from "../../model/settings.js";
import {
  architectures,
  formatInterpreter,
  parseInterpreter,
  parsePlatform,
  type Platform,
  rankFor,
} from "../../python/tags.js";
import type { ListedFile } from "../simple/project.js";
import { bestBy, bestSdist, bestWheel, isPure, type ListedWheel, wheelsOf } from "./ranking.js";

type Files = readonly ListedFile[];

/** Picks one file from a release, or none if the release has no file of the kind that this picker looks for. */
type Picker = (files: Files) => ListedFile | undefined;

/** How many Python versions either side of the target's are tried. */
const MAX_PYTHON_DISTANCE = 12;

/**
 * Decides how to pick one file from each release, so that the two are comparable and as close to the target as
 * possible.
 */
export function pickerFor(before: Files | null, after: Files, target: Target): Picker {
  const suitsBoth = (pick: Picker) => pick(after) !== undefined && (before === null || pick(before) !== undefined);
  const forTarget = wheelPicker(target);
  if (suitsBoth(forTarget)) return forTarget;

  const forOtherPythons = otherPythons(target).map(wheelPicker);
  const fallbacks = [forTarget, ...forOtherPythons, bestSdist, (files: Files) => nearestWheel(wheelsOf(files), target)];
  const nearestOfEach: Picker = (files) => fallbacks.find((pick) => pick(files))?.(files);
  const installed = forTarget(after);
  // Two kinds of release need no matching: one with a pure wheel, which installs anywhere, and one with only an sdist.
  if (installed && isPure(installed)) return nearestOfEach;
  if (before === null || wheelsOf(before).length === 0 || wheelsOf(after).length === 0) return nearestOfEach;
  // A wheel that the target can install is preferred to a well-matched pair that it cannot.
  const lastResorts = installed ? [] : [bestSdist, sharedSlotPicker(before, after, target)];
  return [...forOtherPythons, ...lastResorts].find(suitsBoth) ?? nearestOfEach;
}

function wheelPicker(target: Target): Picker {
  const rank = rankFor(target);
  return (files) => bestWheel(files, rank);
}

/** Python versions by their distance from the target's. A tie goes to the newer one. */
function otherPythons(target: Target): Target[] {
  const { major, minor, freeThreaded } = parseInterpreter(target.python);
  const steps = Array.from({ length: MAX_PYTHON_DISTANCE }, (_, at) => [at + 1, -at - 1]).flat();
  const minors = [0, ...steps].map((step) => minor + step).filter((each) => each >= 0 && each < 100);
  const builds = [freeThreaded, !freeThreaded].flatMap((threads) =>
    minors.map((each) => ({ major, minor: each, freeThreaded: threads })),
  );
  return builds.slice(1).map((build) => ({ ...target, python: formatInterpreter(build) }));
}

function sharedSlotPicker(before: Files, after: Files, target: Target): Picker {
  const oldSlots = new Set(wheelsOf(before).map(slotOf));
  const shared = wheelsOf(after).filter((wheel) => oldSlots.has(slotOf(wheel)));
  const nearest = nearestWheel(shared, target);
  const slot = nearest && slotOf(nearest);
  return (files) => {
    const inSlot = wheelsOf(files).filter((wheel) => slotOf(wheel) === slot);
    return nearestWheel(inSlot, target);
  };
}

/**
 * A key that matches wheels for the same kind of machine across two releases, even if the minimum system version rose.
 */
function slotOf({ parsed }: ListedWheel): string {
  const { family, arch } = parsePlatform(parsed.platforms[0] ?? "");
  return [parsed.abis.includes("abi3") ? "" : parsed.pythons, parsed.abis, family, arch].join(" ");
}

/** Picks the closest of the wheels that the target cannot install: by platform, then by Python, free-threaded last. */
function nearestWheel(wheels: readonly ListedWheel[], target: Target): ListedWheel | undefined {
  const targetPlatform = parsePlatform(target.platform);
  const { minor } = parseInterpreter(target.python);
  return bestBy(wheels, ({ parsed: { platforms, pythons, abis } }) => {
    const platform = Math.min(...platforms.map((tag) => platformDistance(parsePlatform(tag), targetPlatform)));
    const python = Math.min(...pythons.map((tag) => pythonDistance(tag, minor)));
    return platform * 1000 + python * 2 + Number(abis.some((abi) => abi.endsWith("t")));
  });
}

/**
 * Distance from the target's platform: a different libc is closest, then a different processor, then a different
 * system.
 */
function platformDistance(platform: Platform, targetPlatform: Platform): number {
  if (platform.family === "any") return 0;
  const system = ({ family }: Platform) => (family.endsWith("linux") ? "linux" : family);
  const processor = (arch: string) => arch.replace("amd64", "x86_64").replace("arm64", "aarch64");
  const sameProcessor = architectures(platform).map(processor).includes(processor(targetPlatform.arch));
  return (
    4 * Number(system(platform) !== system(targetPlatform)) +
    2 * Number(!sameProcessor) +
    Number(platform.family !== targetPlatform.family)
  );
}

/** Any CPython 3 is nearer than another implementation, and that is nearer than Python 2. */
function pythonDistance(tag: string, minor: number): number {
  const [, kind, digits] = /^([a-z]+)3(\d{0,2})$/.exec(tag) ?? [];
  if (kind === undefined) return 400;
  return (kind === "cp" || kind === "py" ? 0 : 200) + (digits ? Math.abs(Number(digits) - minor) : 0);
}
