import type { PackageReview } from "../../model/review.js";
import { byText } from "../../model/text.js";

/** Why a package asks for the reader's attention: its worst finding, or that it could not be compared. */
export type Alert = "high" | "medium" | "failed";

const ALERTS: readonly (Alert | undefined)[] = ["high", "medium", "failed", undefined];
const OUTCOMES = ["failed", "added", "compared", "removed"];

export function alertOf({ findings, outcome }: PackageReview): Alert | undefined {
  const worst = (["high", "medium"] as const).find((level) => findings.some(({ severity }) => severity === level));
  return worst ?? (outcome === "failed" ? "failed" : undefined);
}

/** Alerts first, then what is new, direct dependencies before transitive ones, and removals last. */
export function rankPackages(packages: readonly PackageReview[]): PackageReview[] {
  const ranked = packages.map((pkg) => ({ pkg, urgency: urgencyOf(pkg) }));
  ranked.sort(
    ({ pkg: a, urgency: first }, { pkg: b, urgency: second }) =>
      first - second ||
      Number(a.impact.length === 0) - Number(b.impact.length === 0) ||
      OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome) ||
      Number(a.role === "transitive") - Number(b.role === "transitive") ||
      byText(a.name, b.name),
  );
  return ranked.map(({ pkg }) => pkg);
}

/** A grave sign of a hijacked release must not be pushed out of the comment by any number of broken imports. */
function urgencyOf(pkg: PackageReview): number {
  const grave = pkg.findings.some(({ severity, category }) => severity === "high" && category === "security");
  return grave ? -1 : ALERTS.indexOf(alertOf(pkg));
}
