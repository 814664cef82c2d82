import type { OtherChange } from "./bumps.js";
import type { Finding, NotChecked, Severity } from "./finding.js";
import type { PackageReview, Review } from "./review.js";
import type { FailLevel, RepositorySettings } from "./settings.js";

const RANK: Record<Severity, number> = { high: 0, medium: 1, info: 2 };

export function bySeverity(a: Finding, b: Finding): number {
  return RANK[a.severity] - RANK[b.severity];
}

export function needsLook(subject: Review | PackageReview): boolean {
  return allFindings(subject).some(({ severity }) => severity !== "info");
}

export function reaches({ severity }: Finding, level: FailLevel): boolean {
  return RANK[severity] <= RANK[level];
}

/** A finding at the level or above fails, and so does anything that could have hidden one. */
export function fails(review: Review, level: FailLevel): boolean {
  return (
    allFindings(review).some((finding) => reaches(finding, level)) ||
    uncompared(review).length > 0 ||
    failingGaps(review).length > 0
  );
}

/** The verdict of a check that goes by the repository's settings. */
export function failsSettings(review: Review, { failOn, failOnUnreadable }: RepositorySettings): boolean {
  // The pull request that mends the settings changes no dependency, and so can be merged.
  return failOn !== null && (fails(review, failOn) || (failOnUnreadable && !isEmpty(review)));
}

/** The gaps that fail a gate at any level: an unread dependency file, unscanned code, or a search that was cut short. */
export function failingGaps(review: Review): NotChecked[] {
  return [review, ...review.packages].flatMap(({ notChecked }) => notChecked.filter(failsGate));
}

export function failsGate({ hidesUpdates, hidesUses, unscanned, ranged }: NotChecked): boolean {
  return Boolean(hidesUpdates || hidesUses || (unscanned && !ranged));
}

/** When the next finding ends by itself, in epoch milliseconds. */
export function nextExpiry(review: Review): number | undefined {
  const times = allFindings(review).flatMap(({ until }) => (until === undefined ? [] : Date.parse(until)));
  return times.length === 0 ? undefined : Math.min(...times);
}

/** What the change brings in unread. A path requirement is no such thing: its code is the repository's own. */
export function uncompared({ packages, other }: Review): (PackageReview | OtherChange)[] {
  return [
    ...packages.filter(({ outcome }) => outcome === "failed"),
    ...other.filter(({ why, to }) => why !== "path" && to !== null),
  ];
}

/** More than a blind spot of static reading: an outage, or a file that the rules did not see. */
export function isWide({ retryable, unscanned, ranged, hidesUses }: NotChecked): boolean {
  return Boolean(retryable || unscanned || ranged || hidesUses);
}

export function hasWideGap({ notChecked, packages }: Review): boolean {
  return notChecked.length > 0 || packages.some((pkg) => pkg.notChecked.some(isWide));
}

/** Whether a later try could fill a gap that an outage left. */
export function isIncomplete(review: Review): boolean {
  return outageIn(review) !== undefined;
}

/** The first gap that an outage left. */
export function outageIn(review: Review): NotChecked | undefined {
  return [review, ...review.packages].flatMap(({ notChecked }) => notChecked).find(({ retryable }) => retryable);
}

/** No dependency changed, and nothing stood in the way of telling. */
export function isEmpty({ packages, ranges, other, findings, notChecked }: Review): boolean {
  return [packages, ranges, other, findings, notChecked].every((list) => list.length === 0);
}

function allFindings(subject: Review | PackageReview): readonly Finding[] {
  return "packages" in subject ? [subject, ...subject.packages].flatMap(({ findings }) => findings) : subject.findings;
}
