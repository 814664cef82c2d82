import { limit } from "../model/limits.js";
import { byText } from "../model/text.js";

type Phase = "a" | "b" | "rc";

/** A PEP 440 version. Its numbers are unbounded, and timestamps used as versions do exceed 2^53. */
export interface Version {
  readonly epoch: bigint;
  /** `[1, 2, 0]` for 1.2.0rc1. */
  readonly release: readonly number[];
  /** The same numbers, never rounded. */
  readonly exactRelease: readonly bigint[];
  readonly pre: { readonly phase: Phase; readonly number: bigint } | null;
  readonly post: bigint | null;
  readonly dev: bigint | null;
  readonly local: readonly (bigint | string)[];
}

const VERSION = new RegExp(
  [
    /^v?(?:(?<epoch>\d+)!)?(?<release>\d+(?:\.\d+)*)/,
    /(?:[-_.]?(?<phase>alpha|a|beta|b|preview|pre|c|rc)[-_.]?(?<pre>\d*))?/,
    /(?:-(?<barePost>\d+)|[-_.]?(?:post|rev|r)[-_.]?(?<post>\d*))?/,
    /(?:[-_.]?dev[-_.]?(?<dev>\d*))?/,
    /(?:\+(?<local>[a-z\d]+(?:[-_.][a-z\d]+)*))?$/,
  ]
    .map((part) => part.source)
    .join(""),
  "i",
);

export function parseVersion(text: string): Version | null {
  if (text.length > limit("requirementBytes")) return null;
  const parts = VERSION.exec(text.trim())?.groups;
  if (parts?.release === undefined) return null;
  const release = parts.release.split(".");
  const local = parts.local?.toLowerCase().split(/[-_.]/) ?? [];
  return {
    epoch: BigInt(parts.epoch ?? 0),
    release: release.map(Number),
    exactRelease: release.map(BigInt),
    pre: parts.phase === undefined ? null : { phase: phaseOf(parts.phase), number: BigInt(parts.pre ?? 0) },
    post: optionalNumber(parts.barePost ?? parts.post),
    dev: optionalNumber(parts.dev),
    local: local.map((part) => (/^\d+$/.test(part) ? BigInt(part) : part)),
  };
}

function phaseOf(spelling: string): Phase {
  const initial = spelling.charAt(0).toLowerCase();
  return initial === "a" || initial === "b" ? initial : "rc";
}

/** A label with no digits, as in `1.0.dev`, has the number 0. */
function optionalNumber(digits: string | undefined): bigint | null {
  return digits === undefined ? null : BigInt(digits);
}

/** The normal form: `v1.0-RC.1` gives `1.0rc1`. */
export function formatVersion({ epoch, exactRelease, pre, post, dev, local }: Version): string {
  return [
    epoch === 0n ? "" : `${epoch}!`,
    exactRelease.join("."),
    pre === null ? "" : `${pre.phase}${pre.number}`,
    post === null ? "" : `.post${post}`,
    dev === null ? "" : `.dev${dev}`,
    local.length === 0 ? "" : `+${local.join(".")}`,
  ].join("");
}

/** Equal for equal versions, such as `1.0` and `1.0.0`. An invalid version is compared as text, as by `===`. */
export function versionKey(text: string): string {
  const version = parseVersion(text);
  if (version === null) return text.toLowerCase();
  const length = Math.max(1, version.exactRelease.findLastIndex((number) => number !== 0n) + 1);
  return formatVersion({ ...version, exactRelease: version.exactRelease.slice(0, length) });
}

export function isPrerelease(version: Version): boolean {
  return version.pre !== null || version.dev !== null;
}

export function compareVersions(a: Version, b: Version): number {
  return (
    compareNumbers(a.epoch, b.epoch) ||
    compareReleases(a.exactRelease, b.exactRelease) ||
    compareNumbers(stageOf(a), stageOf(b)) ||
    compareNumbers(a.pre?.number ?? 0, b.pre?.number ?? 0) ||
    compareNumbers(a.post ?? -1, b.post ?? -1) ||
    compareNumbers(a.dev ?? Infinity, b.dev ?? Infinity) ||
    compareLocals(a.local, b.local)
  );
}

/** Orders any strings, with invalid versions first. Equal versions give 0, however they are spelled. */
export function compareVersionTexts(a: string, b: string): number {
  const [left, right] = [parseVersion(a), parseVersion(b)];
  if (left !== null && right !== null) return compareVersions(left, right);
  return Number(left !== null) - Number(right !== null) || byText(a.toLowerCase(), b.toLowerCase());
}

const STAGES = { dev: 0, a: 1, b: 2, rc: 3, final: 4 };

function stageOf({ pre, post, dev }: Version): number {
  if (pre !== null) return STAGES[pre.phase];
  return post === null && dev !== null ? STAGES.dev : STAGES.final;
}

function compareNumbers(a: bigint | number, b: bigint | number): number {
  return a < b ? -1 : Number(a > b);
}

function compareReleases(a: readonly bigint[], b: readonly bigint[]): number {
  for (let at = 0; at < Math.max(a.length, b.length); at++) {
    const order = compareNumbers(a[at] ?? 0, b[at] ?? 0);
    if (order !== 0) return order;
  }
  return 0;
}

function compareLocals(a: Version["local"], b: Version["local"]): number {
  for (const [at, left] of a.entries()) {
    const right = b[at];
    if (right === undefined) break;
    const order = compareLocalParts(left, right);
    if (order !== 0) return order;
  }
  return compareNumbers(a.length, b.length);
}

function compareLocalParts(a: bigint | string, b: bigint | string): number {
  if (typeof a === "string") return typeof b === "string" ? byText(a, b) : -1;
  return typeof b === "string" ? 1 : compareNumbers(a, b);
}
