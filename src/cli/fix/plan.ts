// Computes all edits in memory. Fixing an import can reveal another break, so the review is repeated.
import { groupBy } from "../../model/group.js";
import type { Snapshot } from "../../model/repository.js";
import type { Review } from "../../model/review.js";
import { applyEdits } from "./apply.js";

export interface FixedFile {
  readonly path: string;
  readonly before: Uint8Array;
  readonly after: Uint8Array;
  /** How many broken lines the edits fix. */
  readonly lines: number;
}

export interface FixPlan {
  readonly files: readonly FixedFile[];
  /** Why a file that has edits is left as it is, by path. */
  readonly refused: ReadonlyMap<string, string>;
  /** The review of the checkout after the edits. */
  readonly review: Review;
}

/** Stops a chain of replacements that forms a cycle. */
const MAX_ROUNDS = 10;

/** `obstacle` says why a file may not be written. */
export async function planFixes(
  tree: Snapshot,
  reviewOf: (head: Snapshot) => Promise<Review>,
  obstacle: (path: string) => string | undefined,
): Promise<FixPlan> {
  const files = new Map<string, FixedFile>();
  const refused = new Map<string, string>();
  const head = overlay(tree, files);
  let review = await reviewOf(head);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const edits = groupBy(
      review.packages.flatMap((pkg) => pkg.edits),
      ({ file }) => file,
    );
    let hasChanged = false;
    for await (const { path, bytes } of head.readMany([...edits.keys()])) {
      const result = obstacle(path) ?? applyEdits(bytes, edits.get(path) ?? []);
      if (typeof result === "string") {
        refused.set(path, result);
        continue;
      }
      const { before = bytes, lines = 0 } = files.get(path) ?? {};
      const fixed = new Set(result.made.flatMap(({ mends }) => mends)).size;
      files.set(path, { path, before, after: result.bytes, lines: lines + fixed });
      hasChanged = true;
    }
    if (!hasChanged) break;
    review = await reviewOf(head);
  }
  return { files: [...files.values()], refused, review };
}

function overlay(tree: Snapshot, files: ReadonlyMap<string, FixedFile>): Snapshot {
  return {
    tree: () => tree.tree(),
    read: async (path) => files.get(path)?.after ?? tree.read(path),
    async *readMany(paths) {
      for await (const { path, bytes } of tree.readMany(paths)) yield { path, bytes: files.get(path)?.after ?? bytes };
    },
  };
}
