import type { Audience } from "../model/audience.js";
import type { Finding } from "../model/finding.js";
import type { PackageReview } from "../model/review.js";
import { RULES } from "../model/rules.js";
import { blankReview } from "./package-review.js";

const WHY = "the details would show a private package in a public repository";

/** Of a private package, a public repository learns the counts and which rules it set off, and none of its text. */
export function disclose(review: PackageReview, audience: Audience): PackageReview {
  if (!review.private || audience.kind !== "repository" || !audience.public) return review;
  const wasOpened = review.outcome !== "failed" || review.to?.filename !== null;
  if (!wasOpened) return review;

  // Built up from nothing, so that a field added later stays private until it is listed here.
  const { name, from, to, outcome, role, locations, summary, notChecked } = review;
  const retryable = notChecked.find((gap) => gap.retryable)?.retryable;
  return {
    ...blankReview(name, from, to),
    outcome,
    role,
    locations,
    summary,
    private: true,
    withheld: true,
    findings: review.findings.map(outline),
    ignoredFindings: review.ignoredFindings.map((each) => ({ ...outline(each), reason: each.reason })),
    notChecked: notChecked.length > 0 ? [{ what: "some of it", why: WHY, ...(retryable && { retryable }) }] : [],
  };
}

function outline({ rule, category, severity }: Finding): Finding {
  return { rule, category, severity, message: `It ${RULES[rule][1]}.` };
}
