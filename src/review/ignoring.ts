import { admits, parseSpecifier } from "../python/specifier.js";
import type { Finding } from "../model/finding.js";
import type { IgnoredFinding, PackageReview } from "../model/review.js";
import type { FindingIgnore } from "../model/settings.js";

/** Moves the findings that the repository has accepted to `ignoredFindings`, where they stay visible. */
export function ignoreFindings(review: PackageReview, ignores: readonly FindingIgnore[]): PackageReview {
  const own = ignores.filter((ignore) => covers(ignore, review.name, review.to?.version));
  const findings: Finding[] = [];
  const ignoredFindings: IgnoredFinding[] = [];
  for (const each of review.findings) {
    const reason = own.find(({ rule }) => rule === each.rule)?.reason;
    if (reason === undefined) findings.push(each);
    else ignoredFindings.push({ ...each, reason });
  }
  return { ...review, findings, ignoredFindings };
}

export function covers(ignore: FindingIgnore, name: string, version: string | undefined): boolean {
  if (ignore.package !== undefined && ignore.package !== name) return false;
  if (ignore.version === undefined) return true;
  const specifier = versionSpecifier(ignore.version);
  return specifier !== null && version !== undefined && admits(specifier, version);
}

/** A bare version stands for itself. */
export function versionSpecifier(text: string) {
  return parseSpecifier(/^\s*[<>=!~]/.test(text) ? text : `==${text}`);
}
