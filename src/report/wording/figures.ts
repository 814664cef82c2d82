import type { FileSummary } from "../../model/files.js";
import type { PackageReview } from "../../model/review.js";
import { formatBytes, quote, type Sentence } from "../../model/text.js";
import { isRelocatedMetadata } from "../file-kind.js";

const PLAIN_VERSION = /^\d[\da-z.!+]{0,60}$/;

/** The count has no thousands separator, so that it can be searched for and matches the JSON. */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

export function signedBytes(bytes: number): string {
  return bytes === 0 ? "±0 B" : `${bytes > 0 ? "+" : "−"}${formatBytes(Math.abs(bytes))}`;
}

/** An ordinary version reads better unquoted. Anything else is untrusted text, so it is quoted. */
export function versionText(version: string): Sentence {
  return PLAIN_VERSION.test(version) ? version : quote(version);
}

export function rangeText(range: string): Sentence {
  return range === "" ? "any version" : quote(range);
}

/** "1.0 → 1.1", "added 1.1" or "removed 1.0" */
export function changeText(from: string | null, to: string | null, show: (side: string) => Sentence): Sentence {
  if (from === null) return to === null ? "" : `added ${show(to)}`;
  return to === null ? `removed ${show(from)}` : `${show(from)} → ${show(to)}`;
}

export function updateText({ from, to }: PackageReview): Sentence {
  return changeText(from?.version ?? null, to?.version ?? null, versionText);
}

/** The file counts that reports show. A licence that only moved inside `.dist-info` counts as unchanged. */
function shownSummary({ summary, files }: PackageReview): FileSummary {
  const relocated = files.filter(isRelocatedMetadata).length;
  return { ...summary, renamed: summary.renamed - relocated, unchanged: summary.unchanged + relocated };
}

/** "+22 −1 ~150" */
export function briefCounts(pkg: PackageReview): string {
  if (pkg.profile) return `+${pkg.profile.files}`;
  const { added, removed, modified, renamed } = shownSummary(pkg);
  const counts = [added && `+${added}`, removed && `−${removed}`, modified && `~${modified}`].filter(Boolean).join(" ");
  return [counts, renamed && `${renamed} moved`].filter(Boolean).join(", ") || "none";
}

/** "22 files added, 1 removed, 150 changed", or "" when no file changed. */
export function changedCounts(pkg: PackageReview): string {
  const { added, removed, renamed, modified } = shownSummary(pkg);
  return Object.entries({ added, removed, moved: renamed, changed: modified })
    .filter(([, count]) => count > 0)
    .map(([what, count], index) => `${index === 0 ? counted(count, "file") : count} ${what}`)
    .join(", ");
}

/** "22 files added, 1 removed, 150 changed, 441 the same" */
export function fullCounts(pkg: PackageReview): string {
  if (pkg.profile) return `${counted(pkg.profile.files, "file")}, ${formatBytes(pkg.profile.size)} unpacked`;
  const changed = changedCounts(pkg);
  const { unchanged } = shownSummary(pkg);
  if (unchanged === 0) return changed || "no files";
  return changed ? `${changed}, ${unchanged} the same` : `${counted(unchanged, "file")} the same`;
}
