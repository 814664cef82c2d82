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

export function meetsLevel({ severity }: Finding, level: FailLevel): boolean {
  return RANK[severity] <= RANK[level];
}

/** A review fails on a finding at the level or above, and on anything that could have hidden such a finding. */
export function failsAtLevel(review: Review, level: FailLevel): boolean {
  return (
    allFindings(review).some((finding) => meetsLevel(finding, level)) ||
    uncompared(review).length > 0 ||
    failingGaps(review).length > 0
  );
}

/** Whether the review fails under the repository's `fail-on` setting. */
export function failsSettings(review: Review, { failOn, failOnUnreadable }: RepositorySettings): boolean {
  // A pull request that only fixes the settings changes no dependency, so it passes and can be merged.
  return failOn !== null && (failsAtLevel(review, failOn) || (failOnUnreadable && !isEmpty(review)));
}

/** The gaps that fail a check at any level: an unread dependency file, unscanned code, or an unfinished search. */
export function failingGaps(review: Review): NotChecked[] {
  return [review, ...review.packages].flatMap(({ notChecked }) => notChecked.filter(failsGate));
}

export function failsGate({ hidesUpdates, hidesUses, unscanned, ranged }: NotChecked): boolean {
  return Boolean(hidesUpdates || hidesUses || (unscanned && !ranged));
}

/** When the next finding expires, in epoch milliseconds. */
export function nextExpiry(review: Review): number | undefined {
  const times = allFindings(review).flatMap(({ until }) => (until === undefined ? [] : Date.parse(until)));
  return times.length === 0 ? undefined : Math.min(...times);
}

/** The updates whose code was not read. Path requirements are left out, since their code is the repository's own. */
export function uncompared({ packages, other }: Review): (PackageReview | OtherChange)[] {
  return [
    ...packages.filter(({ outcome }) => outcome === "failed"),
    ...other.filter(({ why, to }) => why !== "path" && to !== null),
  ];
}

/** Whether a gap is more than a normal limit of static analysis, such as an outage or a file that was not scanned. */
export function isMajorGap({ retryable, unscanned, ranged, hidesUses }: NotChecked): boolean {
  return Boolean(retryable || unscanned || ranged || hidesUses);
}

export function hasMajorGap({ notChecked, packages }: Review): boolean {
  return notChecked.length > 0 || packages.some((pkg) => pkg.notChecked.some(isMajorGap));
}

/** Whether a later try could fill a gap that an outage left. */
export function isIncomplete(review: Review): boolean {
  return outageIn(review) !== undefined;
}

/** The first gap that an outage left. */
export function outageIn(review: Review): NotChecked | undefined {
  return [review, ...review.packages].flatMap(({ notChecked }) => notChecked).find(({ retryable }) => retryable);
}

/** No dependency changed, and nothing went unchecked that could have hidden a change. */
export function isEmpty({ packages, ranges, other, findings, notChecked }: Review): boolean {
  return [packages, ranges, other, findings, notChecked].every((list) => list.length === 0);
}

function allFindings(subject: Review | PackageReview): readonly Finding[] {
  return "packages" in subject ? [subject, ...subject.packages].flatMap(({ findings }) => findings) : subject.findings;
}
