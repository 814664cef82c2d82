import type { Reviewer } from "../review/reviewer.js";
import { openReviewer } from "../config/pipeline.js";
import type { ReportOptions } from "./options.js";
import { createProgress } from "./progress.js";

/** Keeps the pipeline open while `use` runs, and shows the progress of its downloads. */
export async function withReviewer<Result>(
  { indexUrl, inThisThread }: Pick<ReportOptions, "indexUrl"> & { readonly inThisThread?: boolean },
  use: (reviewer: Reviewer) => Promise<Result>,
): Promise<Result> {
  const env = { ...process.env, ...(indexUrl !== undefined && { WHEELWATCH_INDEX_URL: indexUrl }) };
  const progress = createProgress();
  const reviewer = await openReviewer(env, { mode: "cli", inThisThread, onProgress: progress.update });
  try {
    return await use(reviewer);
  } finally {
    progress.clear();
    await reviewer.close();
  }
}
