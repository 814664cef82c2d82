import { finding } from "../../model/finding.js";
import type { PackageReview } from "../../model/review.js";
import { plural, quote } from "../../model/text.js";
import { addToReview } from "../package/result.js";

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

/**
 * Flags a release that is younger than `min-age`, whether the dependency is direct or transitive. The age is that of
 * the file that was read, since a file can be added to an old release.
 */
export function withCooldown(review: PackageReview, days: number, now: number): PackageReview {
  const { to } = review;
  if (days === 0 || !to?.filename) return review;
  if (to.uploaded === undefined) {
    return addToReview(review, {
      notChecked: [{ what: "`min-age`", why: "the index does not say when it was published" }],
    });
  }
  const end = Math.ceil((Date.parse(to.uploaded) + days * DAY_MS) / MINUTE_MS) * MINUTE_MS;
  if (end <= now) return review;
  const until = new Date(end).toISOString();
  const message =
    `${quote(to.version)} was published on ${to.uploaded.slice(0, 10)}. The cooldown of ${plural(days, "day")} ` +
    `ends on ${until.slice(0, 10)} at ${until.slice(11, 16)} UTC.`;
  const others = review.findings.filter(({ rule }) => rule !== "young-release");
  return addToReview({ ...review, findings: others }, { findings: [finding("min-age", "high", message, { until })] });
}
