import { finding, type Finding } from "../../model/finding.js";
import type { MetadataChange } from "../../model/review.js";
import type { Target } from "../../model/settings.js";
import { byText, quote } from "../../model/text.js";
import type { WheelName } from "../../python/filename.js";
import { architectures, parsePlatform, type Platform, rankFor } from "../../python/tags.js";
import { describeTarget } from "../choice/pair.js";
import { bestSdist, bestWheel, wheelsOf } from "../choice/ranking.js";
import type { Release } from "../choice/release.js";

/** The wheels of one release for one kind of machine. */
interface WheelCoverage {
  floor: Platform["floor"];
  /** Such as `CPython 3.12`, `CPython 3.13t` or `PyPy 3.10`. */
  readonly pythons: Set<string>;
  /**
   * For each stable ABI, the oldest CPython 3 minor version with a wheel. That wheel also covers all later versions.
   */
  readonly stableFrom: Map<"abi3" | "abi3t", number>;
  everyPython: boolean;
}

const ANY = "any platform";
const SYSTEMS = new Map([
  ["macosx", "macOS"],
  ["win", "Windows"],
  ["ios", "iOS"],
  ["android", "Android"],
]);
const LIBRARIES = new Map([
  ["manylinux", "glibc"],
  ["musllinux", "musl"],
]);
const IMPLEMENTATIONS = new Map([
  ["cp", "CPython"],
  ["pp", "PyPy"],
  ["graalpy", "GraalPy"],
]);

/** Uses the index's file list, since a lock leaves out the wheels that its project does not need. */
export function wheelLost(from: Release, to: Release, target: Target): Finding[] {
  const rank = rankFor(target);
  if (to.listed.length === 0 || bestWheel(to.listed, rank)) return [];
  const hadOne = bestWheel(from.available, rank) !== undefined;
  const [was, now] = [quote(from.version), quote(to.version)];
  if (wheelsOf(to.listed).length === 0 && wheelsOf(from.available).length > 0) {
    return [
      finding(
        "wheel-lost",
        "medium",
        `${now} has only an sdist, where ${was} had a wheel: installing it runs its build code.`,
      ),
    ];
  }
  const result = bestSdist(to.listed) ? "installing it there runs its build code" : "it cannot be installed there";
  return hadOne
    ? [finding("wheel-lost", "medium", `${now} has no wheel for ${describeTarget(target)}, as ${was} had: ${result}.`)]
    : [];
}

/** Platforms and Python versions that lost their wheel, and platforms whose wheels need a newer system. */
export function lostWheelRows(from: Release, to: Release): MetadataChange[] {
  if (to.listed.length === 0) return [];
  const [before, after] = [coverageByPlatform(from), coverageByPlatform(to)];
  const row = (old: string, now: string | null = null) => ({ field: "Wheel", from: old, to: now });
  if (after.size === 0) return before.size === 0 ? [] : [row(before.has(ANY) ? ANY : "every platform")];

  const pure = after.get(ANY);
  const anywhere = merged([...after.values()]);
  const pythons = new Set<string>();
  const rows = [...before]
    .sort(([a], [b]) => byText(a, b))
    .flatMap(([platform, old]) => {
      const now = after.get(platform);
      if (pure?.everyPython) return [];
      if (!now) return [row(platform)];
      const lost = lostPythons(old, now).filter((python) => !pure || !serves(pure, python));
      for (const python of lost) if (!serves(anywhere, python)) pythons.add(python);
      const raised =
        compareFloors(old.floor, now.floor) < 0 ? [row(withFloor(platform, old), withFloor(platform, now))] : [];
      return [
        ...raised,
        ...lost.filter((python) => !pythons.has(python)).map((python) => row(`${python} on ${platform}`)),
      ];
    });
  return [...[...pythons].sort(byVersion).map((python) => row(python)), ...rows];
}

function coverageByPlatform({ available }: Release): Map<string, WheelCoverage> {
  const served = new Map<string, WheelCoverage>();
  for (const { parsed } of wheelsOf(available)) {
    for (const platform of parsed.platforms.map(parsePlatform)) {
      for (const name of platformNames(platform)) {
        const entry = served.get(name) ?? merged([]);
        if (!served.has(name) || compareFloors(floorOf(platform, name), entry.floor) < 0)
          entry.floor = floorOf(platform, name);
        addPythons(entry, parsed);
        served.set(name, entry);
      }
    }
  }
  return served;
}

function platformNames(platform: Platform): string[] {
  if (platform.family === "any") return [ANY];
  // No macOS of the last many years runs 32-bit code.
  const archs = architectures(platform).filter((arch) => arch !== "i386");
  return archs.map((arch) => `${SYSTEMS.get(platform.family) ?? platform.family} ${arch}`.trim());
}

/** A universal2 wheel's tag gives the minimum macOS for Intel. For arm64 the minimum is at least macOS 11. */
function floorOf({ floor }: Platform, name: string): Platform["floor"] {
  return name === "macOS arm64" && compareFloors(floor, [11, 0]) < 0 ? [11, 0] : floor;
}

function addPythons(served: WheelCoverage, { pythons, abis }: WheelName): void {
  for (const tag of pythons) {
    // Python 2 is left out, since dropping it is not worth reporting.
    const [, kind = "", minor] = /^([a-z]+)3(\d{0,2})$/.exec(tag) ?? [];
    if (kind === "py") served.everyPython = true;
    const implementation = IMPLEMENTATIONS.get(kind);
    if (!implementation || !minor) continue;
    for (const abi of abis) {
      if (abi === "abi3" || abi === "abi3t") lowerStable(served, abi, Number(minor));
      else served.pythons.add(`${implementation} 3.${minor}${abi === `${tag}t` ? "t" : ""}`);
    }
  }
}

function lowerStable({ stableFrom }: WheelCoverage, abi: "abi3" | "abi3t", minor: number): void {
  stableFrom.set(abi, Math.min(minor, stableFrom.get(abi) ?? Infinity));
}

function merged(all: readonly WheelCoverage[]): WheelCoverage {
  const result: WheelCoverage = { floor: null, pythons: new Set(), stableFrom: new Map(), everyPython: false };
  for (const { pythons, stableFrom, everyPython } of all) {
    result.everyPython ||= everyPython;
    for (const python of pythons) result.pythons.add(python);
    for (const [abi, minor] of stableFrom) lowerStable(result, abi, minor);
  }
  return result;
}

function serves({ everyPython, pythons, stableFrom }: WheelCoverage, python: string): boolean {
  const [, minor, threads] = /^CPython 3\.(\d+)(t?)$/.exec(python) ?? [];
  return (
    everyPython || pythons.has(python) || Number(minor) >= (stableFrom.get(threads ? "abi3t" : "abi3") ?? Infinity)
  );
}

/** A stable ABI wheel serves every later Python, so only versions below the new release's oldest can be lost. */
function lostPythons(old: WheelCoverage, now: WheelCoverage): string[] {
  const named = [...now.pythons].flatMap((python) => /^CPython 3\.(\d+)$/.exec(python)?.[1] ?? []).map(Number);
  const oldest = Math.min(now.stableFrom.get("abi3") ?? Infinity, ...named);
  const first = old.stableFrom.get("abi3") ?? Infinity;
  const count = Number.isFinite(oldest - first) ? Math.max(oldest - first, 0) : 0;
  const stable = Array.from({ length: count }, (_, at) => `CPython 3.${first + at}`);
  return [...new Set([...old.pythons, ...stable])].filter((python) => !serves(now, python)).sort(byVersion);
}

function byVersion(a: string, b: string): number {
  const padded = (python: string) => python.replace(/\.(\d)(?!\d)/, ".0$1");
  return byText(padded(a), padded(b));
}

function compareFloors(a: Platform["floor"], b: Platform["floor"]): number {
  return a && b ? a[0] - b[0] || a[1] - b[1] : 0;
}

function withFloor(platform: string, { floor }: WheelCoverage): string {
  const [system = ""] = platform.split(" ");
  return `${platform}, from ${LIBRARIES.get(system) ?? system} ${floor?.join(".")}`;
}
