import type { Audience, PackageReview } from "../../model/review.js";
import type { Finding, NotChecked } from "../../model/finding.js";
import { RULES } from "../../model/rules.js";
import { failsGate } from "../../model/verdict.js";
import { NOT_ASKED } from "../package/advisories.js";
import { blankReview } from "../package/result.js";

const WHY = "the details would show a private package in a public repository";

/**
 * In a public repository, a private package's review keeps its counts and rule ids, and loses all text from the
 * package.
 */
export function disclose(review: PackageReview, audience: Audience): PackageReview {
  if (!review.private || audience.kind !== "repository" || !audience.public) return review;
  const wasOpened = review.outcome !== "failed" || review.to?.filename !== null;
  const findings = review.findings.map(outline);
  const ignoredFindings = review.ignoredFindings.map((each) => ({ ...outline(each), reason: each.reason }));
  // The reason that no file was found holds no text from the package, so it can stay. A finding's message may, so it
  // cannot.
  if (!wasOpened) return { ...review, findings, ignoredFindings };

  // Built up from nothing, so that a field added later stays private until it is listed here.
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
    notChecked: outlineGaps(notChecked),
  };
}

function outline({ rule, category, severity, until }: Finding): Finding {
  return { rule, category, severity, message: `It ${RULES[rule][1]}.`, ...(until && { until }) };
}

function outlineGaps(gaps: readonly NotChecked[]): NotChecked[] {
  const hidden = gaps.filter((gap) => gap !== NOT_ASKED);
  const kept = gaps.filter((gap) => gap === NOT_ASKED);
  if (hidden.length === 0) return kept;
  const flags = (["retryable", "unscanned", "hidesUses"] as const).filter((flag) => hidden.some((gap) => gap[flag]));
  const isRanged = hidden.some((gap) => gap.ranged) && !hidden.some(failsGate);
  const outlined = Object.fromEntries([...flags, ...(isRanged ? ["ranged"] : [])].map((flag) => [flag, true]));
  return [{ what: "some of it", why: WHY, ...outlined }, ...kept];
}
