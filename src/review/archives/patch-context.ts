import type { PatchRanges } from "../../compare/files/context.js";
import type { FilePatch } from "../../model/files.js";
import type { ArchiveInput } from "../../wheel/open.js";
import type { Comparison } from "../comparison.js";
import type { Pool } from "../workers/pool.js";

/** Adds the unchanged lines around the hunks. They are not cached, since they can be read from the old archive. */
export async function withContext(comparison: Comparison, old: ArchiveInput, run: Pool["run"]): Promise<Comparison> {
  const { contents } = comparison;
  const contexts = await run("readContexts", { old, patches: contents.patches.map(rangesOf) });
  const patches = contents.patches.map((patch, index) => ({ ...patch, context: contexts[index] }));
  return { ...comparison, contents: { ...contents, patches } };
}

/** Keeps only the positions, so that the hunks' lines are not copied to the worker thread. */
function rangesOf({ oldPath, newPath, hunks }: FilePatch): PatchRanges {
  return { oldPath, newPath, hunks: hunks.map(({ oldStart, oldLines }) => ({ oldStart, oldLines })) };
}
