import type { NotChecked } from "../../model/finding.js";
import type { PackageReview, ReleaseInfo, Review } from "../../model/review.js";
import { bySeverity } from "../../model/verdict.js";
import { compareVersionTexts } from "../../python/version.js";
import { explain, messageOf, WheelwatchError } from "../../model/errors.js";
import { quote, type Sentence } from "../../model/text.js";

const NO_FILES = { added: 0, removed: 0, modified: 0, renamed: 0, unchanged: 0, sizeDelta: 0 };

/** The review of a package about which nothing is known yet but its releases. */
export function blankReview(name: string, from: ReleaseInfo | null, to: ReleaseInfo | null): PackageReview {
  return {
    name,
    from,
    to,
    outcome: !to ? "removed" : from ? "compared" : "added",
    downgrade: from !== null && to !== null && compareVersionTexts(from.version, to.version) > 0,
    locations: [],
    private: false,
    withheld: false,
    notes: [],
    files: [],
    summary: NO_FILES,
    patches: [],
    metadata: [],
    api: [],
    impact: [],
    possibleImpact: [],
    deprecated: [],
    dependents: [],
    requiredBy: [],
    edits: [],
    releaseNotes: [],
    findings: [],
    ignoredFindings: [],
    advisories: [],
    notChecked: [],
  };
}

/** Adds what one more step found, and keeps the findings in order. */
export function addToReview(review: PackageReview, more: Partial<PackageReview>): PackageReview {
  return {
    ...review,
    ...more,
    notes: [...review.notes, ...(more.notes ?? [])],
    metadata: [...review.metadata, ...(more.metadata ?? [])],
    findings: [...review.findings, ...(more.findings ?? [])].sort(bySeverity),
    notChecked: [...review.notChecked, ...(more.notChecked ?? [])],
  };
}

export function failedReview(review: PackageReview, cause: NotChecked): PackageReview {
  return { ...review, outcome: "failed", notChecked: [cause, ...review.notChecked] };
}

export function reviewOfOne(only: PackageReview): Review {
  return { packages: [only], ranges: [], other: [], findings: [], ignored: [], notChecked: [] };
}

/** Turns a step's error into a "not checked" entry. */
export function gapFrom(what: Sentence, error: unknown): NotChecked {
  if (!(error instanceof WheelwatchError)) return { what, why: `Wheelwatch itself failed: ${quote(messageOf(error))}` };
  return { what, why: explain(error).replace(/\.$/, ""), ...(error.retryable && { retryable: true }) };
}
