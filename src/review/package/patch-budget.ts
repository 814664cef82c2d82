import type { FilePatch } from "../../model/files.js";
import { limit, pastLimit } from "../../model/limits.js";
import { plural } from "../../model/text.js";
import { addToReview } from "./result.js";
import type { Draft } from "./review-package.js";

interface Entry {
  draft: Draft;
  /** The size of the package's diffs before any was dropped. */
  readonly wanted: number;
  dropped: number;
}

/**
 * Keeps the diffs of one review within a limit, so that no number of packages exhausts memory. A package may use
 * whatever the others leave. The function that `add` returns gives the draft as it stands after all have been added.
 */
export function createPatchBudget(maxBytes = limit("reviewPatchBytes")): { add(draft: Draft): () => Draft } {
  const entries: Entry[] = [];
  return {
    add(draft) {
      const entry = { draft, wanted: sum(draft.review.patches.map(sizeOf)), dropped: 0 };
      entries.push(entry);
      // The cap only falls as packages arrive, so their order does not change the result.
      const cap = capFor(entries, maxBytes);
      for (const each of entries) if (each.wanted > cap) trim(each, cap);
      return () => withGap(entry);
    },
  };
}

/** The most bytes that one package may keep, given that packages below this cap keep all their diffs. */
function capFor(entries: readonly Entry[], maxBytes: number): number {
  let left = maxBytes;
  for (const [at, size] of entries
    .map(({ wanted }) => wanted)
    .sort((a, b) => a - b)
    .entries()) {
    const share = left / (entries.length - at);
    if (size > share) return share;
    left -= size;
  }
  return Infinity;
}

/** Drops the package's largest diffs. */
function trim(entry: Entry, cap: number): void {
  const { review } = entry.draft;
  const smallestFirst = review.patches.map((patch) => ({ patch, size: sizeOf(patch) })).sort((a, b) => a.size - b.size);
  let left = cap;
  const dropped = new Set(smallestFirst.filter(({ size }) => (left -= size) < 0).map(({ patch }) => patch));
  const patches = review.patches.map((patch): FilePatch =>
    dropped.has(patch) ? { ...patch, content: "unread", hunks: [], context: undefined } : patch,
  );
  entry.draft = { ...entry.draft, review: { ...review, patches } };
  entry.dropped += dropped.size;
}

function withGap({ draft, dropped }: Entry): Draft {
  if (dropped === 0) return draft;
  const gap = { what: `the changes inside ${plural(dropped, "file")}`, why: pastLimit("reviewPatchBytes") };
  return { ...draft, review: addToReview(draft.review, { notChecked: [gap] }) };
}

function sizeOf({ hunks, context = [] }: FilePatch): number {
  return sum([...hunks.map(({ body }) => body), ...context].map(({ length }) => length));
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}
