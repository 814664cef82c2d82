import { findMatches, type SearchBudget } from "./search.js";
import { type Side, slideGroups } from "./slide.js";

/** How many lines on each side of a frequent line are searched for unmatched lines. */
const NEIGHBOURHOOD = 100;

/** Marks the changed lines of both sides, where git would. When that is too costly, every line is marked. */
export function diffLines(
  oldLines: readonly string[],
  newLines: readonly string[],
  budget: SearchBudget,
): [Side, Side] {
  const old = { lines: oldLines, changed: new Uint8Array(oldLines.length) };
  const next = { lines: newLines, changed: new Uint8Array(newLines.length) };
  const { head, tail } = commonEnds(oldLines, newLines);
  const known = new Map<string, number>();
  const [oldIds, newIds] = [idsOf(oldLines, head, tail, known), idsOf(newLines, head, tail, known)];

  const oldKept = keepMatchable(oldIds, countsOf(newIds, known.size), oldLines.length);
  const newKept = keepMatchable(newIds, countsOf(oldIds, known.size), newLines.length);
  const matches = findMatches(oldKept.ids, newKept.ids, budget);
  if (!matches) return [markAllChanged(old), markAllChanged(next)];

  old.changed.fill(1, head, oldLines.length - tail);
  next.changed.fill(1, head, newLines.length - tail);
  for (const [oldAt, newAt, length] of matches) {
    unmark(old.changed.subarray(head), oldKept.positions, oldAt, length);
    unmark(next.changed.subarray(head), newKept.positions, newAt, length);
  }
  slideGroups(old, next);
  slideGroups(next, old);
  return [old, next];
}

function unmark(changed: Uint8Array, positions: Int32Array, start: number, length: number): void {
  for (let at = start; at < start + length; at++) changed[positions[at] ?? 0] = 0;
}

function markAllChanged(side: Side): Side {
  return { ...side, changed: side.changed.fill(1) };
}

function commonEnds(a: readonly string[], b: readonly string[]): { head: number; tail: number } {
  const shortest = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shortest && a[head] === b[head]) head++;
  while (tail < shortest - head && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return { head, tail };
}

/** Gives an id to each line between the common prefix and suffix. Equal lines get the same id. */
function idsOf(lines: readonly string[], head: number, tail: number, known: Map<string, number>): Int32Array {
  const ids = new Int32Array(lines.length - head - tail);
  for (let at = 0; at < ids.length; at++) {
    const line = lines[head + at] ?? "";
    let id = known.get(line);
    if (id === undefined) known.set(line, (id = known.size));
    ids[at] = id;
  }
  return ids;
}

function countsOf(ids: Int32Array, distinct: number): Int32Array {
  const counts = new Int32Array(distinct);
  for (let at = 0; at < ids.length; at++) {
    const id = ids[at] ?? 0;
    counts[id] = (counts[id] ?? 0) + 1;
  }
  return counts;
}

/**
 * Returns the lines worth matching. The rest count as changed: lines that the other side lacks, and frequent lines
 * (such as blanks) that lie among those, since matching them would only split a rewritten block into pieces.
 */
function keepMatchable(ids: Int32Array, countsInOther: Int32Array, lineCount: number) {
  const common = Math.min(2 ** Math.ceil(Math.log2(lineCount + 1) / 2), 1024);
  const kept = new Int32Array(ids.length);
  const positions = new Int32Array(ids.length);
  let length = 0;
  for (let at = 0; at < ids.length; at++) {
    const id = ids[at] ?? 0;
    const count = countsInOther[id] ?? 0;
    if (count === 0 || (count >= common && isAmongUnmatched(ids, countsInOther, at, common))) continue;
    kept[length] = id;
    positions[length++] = at;
  }
  return { ids: kept.subarray(0, length), positions };
}

function isAmongUnmatched(ids: Int32Array, countsInOther: Int32Array, at: number, common: number): boolean {
  let unmatched = 0;
  let frequent = 2;
  for (let step = -1; step <= 1; step += 2) {
    const before = unmatched;
    for (let near = at + step; near >= 0 && near < ids.length && Math.abs(near - at) <= NEIGHBOURHOOD; near += step) {
      const count = countsInOther[ids[near] ?? 0] ?? 0;
      if (count === 0) unmatched++;
      else if (count >= common) frequent++;
      else break;
    }
    if (unmatched === before) return false;
  }
  return unmatched > 3 * frequent;
}
