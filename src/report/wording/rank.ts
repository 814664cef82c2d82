import type { PackageReview, Review } from "../../model/review.js";
import { byText } from "../../model/text.js";
import { isImported, bumpLevelOf } from "./traits.js";

/** Why a package asks for the reader's attention: its worst finding, or that it could not be compared. */
export type Alert = "high" | "medium" | "failed";

const ALERTS: readonly (Alert | undefined)[] = ["high", "medium", "failed", undefined];
/** The findings of this many packages always fit in a comment. */
const SURELY_SHOWN = 10;

export function alertOf({ findings, outcome }: PackageReview): Alert | undefined {
  const worst = (["high", "medium"] as const).find((level) => findings.some(({ severity }) => severity === level));
  return worst ?? (outcome === "failed" ? "failed" : undefined);
}

/** Whether it has a high-severity finding of a kind that hijacked releases have. */
export function hasHighSecurityFinding({ findings }: PackageReview): boolean {
  return findings.some(({ severity, category }) => severity === "high" && category === "security");
}

/** The ranked packages. A package with no file matching `--path` is left out, unless that would hide an alert. */
export function packagesToShow({ packages }: Review): PackageReview[] {
  return rankPackages(packages.filter((pkg) => !pkg.unmatched || alertOf(pkg)));
}

/** Packages with alerts come first. Within a level, production comes before development, then imported before not. */
export function rankPackages(packages: readonly PackageReview[]): PackageReview[] {
  const hasManyAlerts = packages.filter(alertOf).length > SURELY_SHOWN;
  // Each test that a package passes puts it ahead of those that fail it.
  const ranked = packages.map((pkg) => {
    const tests = [
      // Packages with broken imports, however many, must not push a high security finding out of the comment.
      hasHighSecurityFinding(pkg) && (hasManyAlerts || !pkg.development),
      ...ALERTS.map((alert) => alertOf(pkg) === alert),
      pkg.impact.length > 0,
      pkg.outcome !== "removed",
      !pkg.development,
      isImported(pkg),
      pkg.outcome === "added",
      pkg.role !== "transitive",
      bumpLevelOf(pkg) === "major",
    ];
    return { pkg, key: tests.map((passes) => (passes ? "0" : "1")).join("") + pkg.name };
  });
  return ranked.sort((a, b) => byText(a.key, b.key)).map(({ pkg }) => pkg);
}
