import { basename } from "node:path";
import type { Parts, Review } from "../model/review.js";
import { quote } from "../model/text.js";
import { parseFilename } from "../python/filename.js";
import { withContext } from "./archives/patch-context.js";
import { compareArchives } from "./comparison.js";
import { blankReview, addToReview, reviewOfOne } from "./package/result.js";

/** Compares two archives on disk, without an index, a cache or a worker thread. */
export async function compareLocalFiles(oldPath: string, newPath: string, parts: Parts): Promise<Review> {
  const old = { path: oldPath, filename: basename(oldPath) };
  const next = { path: newPath, filename: basename(newPath) };
  const comparison = await compareArchives({ archives: { old, new: next }, parts });
  // A plain diff should start quickly, so the tasks are loaded only for the HTML page.
  const { name, versions, contents } = parts.context
    ? await withContext(comparison, old, (await import("./workers/tasks.js")).runTask)
    : comparison;
  const release = (version: string | null, filename: string) =>
    ({ version: version ?? "", filename, trust: "unverified" }) as const;
  const review = blankReview(name, release(versions.old, old.filename), release(versions.new, next.filename));

  const oldName = parseFilename(old.filename, name)?.name ?? name;
  const notes = oldName === name ? [] : [`The old file belongs to another project, ${quote(oldName)}.`];
  return reviewOfOne(addToReview(review, { ...contents, notes }));
}
