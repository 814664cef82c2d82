import type { Audience, PackageReview } from "../../model/review.js";
import type { Finding, NotChecked } from "../../model/finding.js";
import { RULES } from "../../model/rules.js";
import { failsGate } from "../../model/verdict.js";
import { ADVISORIES_SKIPPED } from "../package/advisories.js";
import { blankReview } from "../package/result.js";

const WHY = "the details would show a private package in a public repository";

/**
 * In a public repository, a private package's review keeps its counts and rule ids, and loses all text from the
 * package.
 */
export function withholdPrivate(review: PackageReview, audience: Audience): PackageReview {
  if (!review.private || audience.kind !== "repository" || !audience.public) return review;
  const wasOpened = review.outcome !== "failed" || review.to?.filename !== null;
  const findings = review.findings.map(redact);
  const ignoredFindings = review.ignoredFindings.map((each) => ({ ...redact(each), reason: each.reason }));
  // The reason that no file was found contains no text from the package, so it stays. Findings may quote the package,
  // so they are still redacted.
  if (!wasOpened) return { ...review, findings, ignoredFindings };

  // This starts from a blank review, so that a field added later stays private until it is listed here.
  const { name, from, to, outcome, role, locations, summary, notChecked } = review;
  return {
    ...blankReview(name, from, to),
    outcome,
    role,
    locations,
    summary,
    private: true,
    withheld: true,
    findings,
    ignoredFindings,
    notChecked: redactGaps(notChecked),
  };
}

function redact({ rule, category, severity, until }: Finding): Finding {
  return { rule, category, severity, message: `It ${RULES[rule][1]}.`, ...(until && { until }) };
}

function redactGaps(gaps: readonly NotChecked[]): NotChecked[] {
  const hidden = gaps.filter((gap) => gap !== ADVISORIES_SKIPPED);
  const kept = gaps.filter((gap) => gap === ADVISORIES_SKIPPED);
  if (hidden.length === 0) return kept;
  const flags = (["retryable", "unscanned", "hidesUses"] as const).filter((flag) => hidden.some((gap) => gap[flag]));
  const isRanged = hidden.some((gap) => gap.ranged) && !hidden.some(failsGate);
  const keptFlags = Object.fromEntries([...flags, ...(isRanged ? ["ranged"] : [])].map((flag) => [flag, true]));
  return [{ what: "some of it", why: WHY, ...keptFlags }, ...kept];
}
