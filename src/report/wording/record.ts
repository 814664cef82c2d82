// The sentences around a package's list of files.
import type { PackageReview } from "../../model/review.js";
import { quote } from "../../model/text.js";
import { changedCertificates, isCertificateBundle } from "../fold/certificates.js";
import type { RowBudget } from "../fold/file-rows.js";
import { fold } from "../fold/fold.js";
import { changedCounts, counted, fullCounts, signedBytes } from "./figures.js";
import { joinLines, type Line, quoteList } from "./line.js";
import { alertOf } from "./rank.js";
import { bumpLevelOf } from "./traits.js";

const MAX_CERTIFICATES = 4;
const SHORT_COMMIT = 10;

/**
 * A routine update must stay short. A major update, or one with an alert, gets extra rows to name the modules that were
 * added or removed.
 */
export function defaultRowBudget(pkg: PackageReview): RowBudget {
  return alertOf(pkg) || bumpLevelOf(pkg) === "major" ? { rows: 6, named: 14 } : { rows: 6 };
}

/** "22 files added, 1 removed, 150 changed (+306 kB)" */
export function recordCounts(pkg: PackageReview): string {
  if (pkg.profile) return fullCounts(pkg);
  const counts = changedCounts(pkg);
  return counts ? `${counts} (${signedBytes(pkg.summary.sizeDelta)})` : "no file changed";
}

/** How the new wheel compares with its commit. Undefined when that is not known. */
export function sourceLine({ source }: PackageReview): Line | undefined {
  if (!source || source.status === "unknown") return undefined;
  const { status, repository, ref, commit, url, attested, differing } = source;
  const name = [repository, ref ?? commit?.slice(0, SHORT_COMMIT)].filter(Boolean).join("@");
  const where = [{ text: name ? quote(name) : "its commit", href: url }, attested ? ", attested" : ""];
  const count = differing.length;
  if (status === "differs") return [`${counted(count, "file is", "files are")} not as in `, ...where, "."];
  const except = count > 0 ? ` but ${count} compiled or generated` : "";
  return [`Every file${except} is in `, ...where, "."];
}

/** "`demo/cacert.pem` loses 1 certificate (`Old Root`) and gains 1 (`New Root`)." */
export function certificateLines(pkg: PackageReview): Line[] {
  return fold(pkg).files.flatMap(({ change, patch }) => {
    if (!patch || change.status !== "modified" || !isCertificateBundle(change.path)) return [];
    const { added, removed } = changedCertificates(patch);
    const sides = Object.entries({ loses: removed, gains: added }).filter(([, labels]) => labels.length > 0);
    const parts = sides.map(([verb, labels], index): Line => {
      const named = labels.includes("") ? [] : [" (", ...quoteList(labels, MAX_CERTIFICATES), ")"];
      return [`${verb} ${index === 0 ? counted(labels.length, "certificate") : labels.length}`, ...named];
    });
    return parts.length > 0 ? [[`${quote(change.path)} `, ...joinLines(parts, " and "), "."]] : [];
  });
}
