import { diffArrays } from "diff";

const DIFFED_LENGTH = 2_000;
const MAX_EDITS = 60;
/** If less than this share of a line is kept, the two lines are unrelated and highlights would be noise. */
const MIN_KEPT = 0.4;
const WORD = /[\p{L}\p{N}]+|[^]/gu;

export interface Range {
  readonly start: number;
  readonly end: number;
}

export type ChangedWords = Readonly<Record<"removed" | "added", Range[]>>;

/**
 * The parts of two lines that differ. To bound the work, long lines get a single range, from the first difference to
 * the last.
 */
export function changedWords(before: string, after: string): ChangedWords {
  const changed =
    (before.length + after.length <= 2 * DIFFED_LENGTH && byWords(before, after)) || byEnds(before, after);
  const indent = Math.min(...[before, after].map((text) => text.length - text.trimStart().length));
  const kept = before.length - lengthOf(changed.removed) - indent;
  const blanksOnly = before.trim() === after.trim();
  const shorter = Math.min(before.trim().length, after.trim().length);
  return blanksOnly || (shorter > 0 && kept >= shorter * MIN_KEPT) ? changed : { removed: [], added: [] };
}

function lengthOf(ranges: readonly Range[]): number {
  return ranges.reduce((sum, { start, end }) => sum + end - start, 0);
}

function byWords(before: string, after: string): ChangedWords | undefined {
  const changes = diffArrays(before.match(WORD) ?? [], after.match(WORD) ?? [], { maxEditLength: MAX_EDITS });
  if (!changes) return undefined;
  const rangesOf = (side: "removed" | "added") => {
    const ranges: Range[] = [];
    let at = 0;
    for (const change of changes) {
      if (change[side === "added" ? "removed" : "added"]) continue;
      const end = at + change.value.join("").length;
      // One space or dot between two changes reads better as part of them.
      if (change[side]) ranges.push({ start: ranges.at(-1)?.end === at - 1 ? (ranges.pop()?.start ?? at) : at, end });
      at = end;
    }
    return ranges;
  };
  return { removed: rangesOf("removed"), added: rangesOf("added") };
}

function byEnds(before: string, after: string): ChangedWords {
  const shorter = Math.min(before.length, after.length);
  let [start, tail] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (start + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const middle = ({ length }: string) => (start < length - tail ? [{ start, end: length - tail }] : []);
  return { removed: middle(before), added: middle(after) };
}
