import type { FileSummary } from "../../model/files.js";
import type { PackageReview } from "../../model/review.js";
import { formatBytes, quote, type Sentence } from "../../model/text.js";

const PLAIN_VERSION = /^\d[\da-z.!+]{0,60}$/;

/** With plain digits, so that a count can be searched for and matches the JSON. */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

export function signedBytes(bytes: number): string {
  return bytes === 0 ? "±0 B" : `${bytes > 0 ? "+" : "−"}${formatBytes(Math.abs(bytes))}`;
}

/** An ordinary version reads better bare. Anything else is other people's text. */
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

/** "+22 −1 ~150" */
export function briefCounts({ added, removed, modified, renamed }: FileSummary): string {
  const counts = [added && `+${added}`, removed && `−${removed}`, modified && `~${modified}`].filter(Boolean).join(" ");
  return [counts, renamed && `${renamed} moved`].filter(Boolean).join(", ") || "none";
}

/** "22 files added, 1 removed, 150 changed, 441 the same" */
export function fullCounts({ summary, profile }: PackageReview): string {
  if (profile) return `${counted(profile.files, "file")}, ${formatBytes(profile.size)} unpacked`;
  const counts = [
    [summary.added, "added"],
    [summary.removed, "removed"],
    [summary.renamed, "moved"],
    [summary.modified, "changed"],
    [summary.unchanged, "the same"],
  ] as const;
  const parts = counts
    .filter(([count]) => count > 0)
    .map(([count, what], index) => `${index === 0 ? counted(count, "file") : count} ${what}`);
  return parts.join(", ") || "no files";
}
