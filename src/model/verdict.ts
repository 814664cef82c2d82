import type { OtherChange } from "./bumps.js";
import type { Finding, NotChecked, Severity } from "./finding.js";
import type { PackageReview, Review } from "./review.js";
import type { FailLevel } from "./settings.js";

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

/** A finding at the level or above fails, and so does an update that could not be compared, or even seen. */
export function fails(review: Review, level: FailLevel): boolean {
  return (
    allFindings(review).some((finding) => reaches(finding, level)) ||
    uncompared(review).length > 0 ||
    review.notChecked.some(({ hidesUpdates }) => hidesUpdates)
  );
}

/** What the change brings in unread. A path requirement is no such thing: its code is the repository's own. */
export function uncompared({ packages, other }: Review): (PackageReview | OtherChange)[] {
  return [
    ...packages.filter(({ outcome }) => outcome === "failed"),
    ...other.filter(({ why, to }) => why !== "path" && to !== null),
  ];
}

/** More than a blind spot of static reading: an outage, or a file that the rules did not see. */
export function isWide({ retryable, unscanned }: NotChecked): boolean {
  return Boolean(retryable || unscanned);
}

export function hasWideGap({ notChecked, packages }: Review): boolean {
  return notChecked.length > 0 || packages.some((pkg) => pkg.notChecked.some(isWide));
}

/** Whether a later try could fill a gap that an outage left. */
export function isIncomplete(review: Review): boolean {
  return [review, ...review.packages].some(({ notChecked }) => notChecked.some(({ retryable }) => retryable));
}

/** No dependency changed, and nothing stood in the way of telling. */
export function isEmpty({ packages, ranges, other, findings, notChecked }: Review): boolean {
  return [packages, ranges, other, findings, notChecked].every((list) => list.length === 0);
}

function allFindings(subject: Review | PackageReview): readonly Finding[] {
  return "packages" in subject ? [subject, ...subject.packages].flatMap(({ findings }) => findings) : subject.findings;
}
