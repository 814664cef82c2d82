import { WheelwatchError } from "../model/errors.js";
import type { Target } from "../model/settings.js";
import { byText, quote } from "../model/text.js";
import type { WheelName } from "./filename.js";

/** A build of CPython. */
export interface Interpreter {
  readonly major: number;
  readonly minor: number;
  readonly freeThreaded: boolean;
}

export interface Platform {
  /** Such as `manylinux`, `macosx` or `win`. */
  readonly family: string;
  readonly arch: string;
  /** The oldest supported version of libc or of the OS, as major and minor. Null when the tag has no version. */
  readonly floor: readonly [number, number] | null;
}

/** The position of a wheel's best tag among those that a target supports (lower is better), or null if none is. */
export type TagRank = (wheel: WheelName) => number | null;

/** The glibc 2.x minor version that each legacy tag stands for (PEP 600). */
const MANYLINUX_ALIASES = new Map([
  ["manylinux1", 5],
  ["manylinux2010", 12],
  ["manylinux2014", 17],
]);

/** The architectures in each of macOS's binary formats, in pip's order of preference. */
const MAC_FORMATS = new Map([
  ["intel", ["x86_64", "i386"]],
  ["fat64", ["x86_64"]],
  ["fat3", ["x86_64", "i386"]],
  ["fat", ["i386"]],
  ["universal2", ["x86_64", "arm64"]],
  ["universal", ["x86_64", "i386"]],
]);

const NEWEST_GLIBC = 99;

export function parseInterpreter(python: string): Interpreter {
  const [, major, minor, threads] = /^([23])\.(\d{1,2})(?:\.\d+)?(t?)$/.exec(python) ?? [];
  if (major === undefined) {
    throw new WheelwatchError("usage", `${quote(python)} is no Python version`, {
      remedy: "Write it like 3.12 or 3.13t.",
    });
  }
  return { major: Number(major), minor: Number(minor), freeThreaded: threads === "t" };
}

export function formatInterpreter({ major, minor, freeThreaded }: Interpreter): string {
  return `${major}.${minor}${freeThreaded ? "t" : ""}`;
}

export function parsePlatform(tag: string): Platform {
  const [family = "", ...rest] = tag.split("_");
  const glibc = MANYLINUX_ALIASES.get(family);
  if (glibc !== undefined) return { family: "manylinux", arch: rest.join("_"), floor: [2, glibc] };
  if (tag === "win32") return { family: "win", arch: "x86", floor: null };
  const [, major, minor = "0", arch] = /^(\d{1,4})_(?:(\d{1,2})_)?(.+)$/.exec(rest.join("_")) ?? [];
  return arch === undefined
    ? { family, arch: rest.join("_"), floor: null }
    : { family, arch, floor: [Number(major), Number(minor)] };
}

/** A macOS wheel may contain code for several architectures. */
export function architectures({ family, arch }: Platform): readonly string[] {
  return (family === "macosx" ? MAC_FORMATS.get(arch) : undefined) ?? [arch];
}

/** Ranks wheels as pip would on the target. */
export function rankFor(target: Target): TagRank {
  // A review calls this once for each pin, nearly always with the same target, so the last result is cached.
  if (cachedRanking?.python !== target.python || cachedRanking.platform !== target.platform)
    cachedRanking = { ...target, rank: ranking(target) };
  return cachedRanking.rank;
}

let cachedRanking: (Target & { readonly rank: TagRank }) | undefined;

function ranking(target: Target): TagRank {
  const interpreter = parseInterpreter(target.python);
  const platforms = new Map(
    platformTags(target.platform.toLowerCase().replaceAll(/[-.]/g, "_")).map((tag, at) => [tag, at]),
  );
  const specific = interpreterTags(interpreter);
  const pure = [cpythonTag(interpreter), ...genericTags(interpreter)];
  return (wheel) => {
    const platform = Math.min(...wheel.platforms.map((tag) => platforms.get(tag) ?? Infinity));
    const fits = ([python, abi]: readonly [string, string]) =>
      wheel.pythons.includes(python) && wheel.abis.includes(abi);
    const step = platform === Infinity ? -1 : specific.findIndex(fits);
    if (step >= 0) return step * platforms.size + platform;
    const pureStep = wheel.platforms.includes("any") ? pure.findIndex((python) => fits([python, "none"])) : -1;
    return pureStep < 0 ? null : specific.length * platforms.size + pureStep;
  };
}

/** A wheel with a higher build tag wins a tie. */
export function compareBuilds(a: string | null, b: string | null): number {
  if (a === null || b === null) return Number(a !== null) - Number(b !== null);
  const rest = (build: string) => build.replace(/^\d+/, "");
  return Number.parseInt(a, 10) - Number.parseInt(b, 10) || byText(rest(a), rest(b));
}

function cpythonTag({ major, minor }: Interpreter): string {
  return `cp${major}${minor}`;
}

function countDown(from: number, to: number): number[] {
  return Array.from({ length: Math.max(from - to + 1, 0) }, (_, at) => from - at);
}

function genericTags({ major, minor }: Interpreter): string[] {
  return [`py${major}${minor}`, `py${major}`, ...countDown(minor - 1, 0).map((older) => `py${major}${older}`)];
}

/** Pairs of a Python tag and an ABI tag, the best first. */
function interpreterTags(interpreter: Interpreter): (readonly [string, string])[] {
  const { major, minor, freeThreaded } = interpreter;
  const own = cpythonTag(interpreter);
  const flags = freeThreaded ? ["t"] : major === 2 ? ["mu", "m"] : [minor < 8 ? "m" : ""];
  // A free-threaded build cannot load abi3, and has a stable ABI of its own (PEP 803).
  const stableAbi = freeThreaded ? "abi3t" : "abi3";
  const stable = major === 3 ? countDown(minor, 2).map((older) => [`cp3${older}`, stableAbi] as const) : [];
  return [
    ...flags.map((flag) => [own, own + flag] as const),
    ...stable.slice(0, 1),
    [own, "none"],
    ...stable.slice(1),
    ...genericTags(interpreter).map((python) => [python, "none"] as const),
  ];
}

/** The platform tags that a machine supports, the best first. */
function platformTags(tag: string): string[] {
  const { family, arch, floor } = parsePlatform(tag);
  // A plain `linux` tag names no libc, so any glibc is assumed. Since packaging 26.3 it outranks manylinux tags.
  if (family === "linux") return [tag, ...manylinuxTags(NEWEST_GLIBC, arch)];
  if (floor === null) return [tag];
  const [major, minor] = floor;
  const minors = (of: number, from: number) => countDown(from, 0).map((older) => `${family}_${of}_${older}_${arch}`);
  switch (family) {
    case "manylinux":
      return [`linux_${arch}`, ...manylinuxTags(minor, arch)];
    case "musllinux":
      return [`linux_${arch}`, ...minors(major, minor)];
    case "macosx":
      return macTags(major, minor, arch);
    case "ios":
      return [...minors(major, minor), ...countDown(major - 1, 12).flatMap((older) => minors(older, 9))];
    case "android":
      return countDown(major, 16).map((level) => `android_${level}_${arch}`);
    default:
      return [tag];
  }
}

function manylinuxTags(glibc: number, arch: string): string[] {
  const oldest = arch === "x86_64" || arch === "i686" ? 5 : 17;
  return countDown(glibc, oldest).flatMap((minor) => {
    const aliases = [...MANYLINUX_ALIASES].filter(([, version]) => version === minor).map(([alias]) => alias);
    return [`manylinux_2_${minor}`, ...aliases].map((name) => `${name}_${arch}`);
  });
}

function macTags(major: number, minor: number, arch: string): string[] {
  const formats = [arch, ...[...MAC_FORMATS].filter(([, archs]) => archs.includes(arch)).map(([format]) => format)];
  const tags = (version: string, kinds: string[]) => kinds.map((format) => `macosx_${version}_${format}`);
  // Before macOS 11, each yearly release raised the minor number, and only universal2 wheels had arm64 code.
  const before11 = major > 10 && arch !== "x86_64" ? ["universal2"] : formats;
  return [
    ...countDown(major, 11).flatMap((older) => tags(`${older}_0`, formats)),
    ...countDown(major > 10 ? 16 : minor, 4).flatMap((older) => tags(`10_${older}`, before11)),
  ];
}
