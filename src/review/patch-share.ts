import type { FilePatch } from "../model/files.js";
import { limit, pastLimit } from "../model/limits.js";
import type { PackageReview } from "../model/review.js";
import { plural } from "../model/text.js";
import { observe } from "./package-review.js";

/** Drops a package's largest diffs until it is within its share, so that no number of packages exhausts memory. */
export function withinPatchShare(review: PackageReview, packages: number): PackageReview {
  const sizeOf = ({ hunks }: FilePatch) => hunks.reduce((sum, { body }) => sum + body.length, 0);
  const smallestFirst = review.patches.map((patch) => ({ patch, size: sizeOf(patch) })).sort((a, b) => a.size - b.size);
  let left = limit("reviewPatchBytes") / packages;
  const dropped = new Set(smallestFirst.filter(({ size }) => (left -= size) < 0).map(({ patch }) => patch));
  if (dropped.size === 0) return review;
  return observe(review, {
    patches: review.patches.map((patch) => (dropped.has(patch) ? { ...patch, content: "unread", hunks: [] } : patch)),
    notChecked: [{ what: `the changes inside ${plural(dropped.size, "file")}`, why: pastLimit("reviewPatchBytes") }],
  });
}
