import { diffArrays } from "diff";
import { limit } from "../../model/limits.js";
import { slideGroups, type Side } from "./slide.js";

/** What is left of a package's allowance for searching. A search for `n` edits costs `n` squared. */
export interface SearchBudget {
  left: number;
}

const FULL_SEARCHES = 4;
const EDITS_ALWAYS_SEARCHED = 100;
/** Repeated lines make each edit cost a pass over the file. */
const LINE_VISITS = 200_000_000;
/** How far to look around a common line for the unmatched ones that would drown it. */
const NEIGHBOURHOOD = 100;

export function searchBudget(): SearchBudget {
  return { left: FULL_SEARCHES * limit("diffEdits") ** 2 };
}

/** Marks the changed lines of both sides, where git would. When that is too costly, every line is marked. */
export function diffLines(oldLines: string[], newLines: string[], budget: SearchBudget): [Side, Side] {
  const ids = new Map<string, number>();
  const [old, next] = [sideOf(oldLines, ids), sideOf(newLines, ids)];
  const { head, tail } = commonEnds(old.ids, next.ids);
  const oldKept = keepMatchable(old, countsOf(next, ids.size), head, tail);
  const newKept = keepMatchable(next, countsOf(old, ids.size), head, tail);
  if (search(old, oldKept, next, newKept, budget)) {
    slideGroups(old, next);
    slideGroups(next, old);
  } else {
    old.changed.fill(1);
    next.changed.fill(1);
  }
  return [old, next];
}

function sideOf(lines: string[], known: Map<string, number>): Side {
  const ids = new Int32Array(lines.length);
  lines.forEach((line, index) => {
    const id = known.get(line) ?? known.size;
    if (id === known.size) known.set(line, id);
    ids[index] = id;
  });
  return { lines, ids, changed: new Uint8Array(lines.length) };
}

function commonEnds(a: Int32Array, b: Int32Array): { head: number; tail: number } {
  const shortest = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shortest && a[head] === b[head]) head++;
  while (tail < shortest - head && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return { head, tail };
}

function countsOf({ ids }: Side, distinct: number): Int32Array {
  const counts = new Int32Array(distinct);
  for (const id of ids) counts[id] = (counts[id] ?? 0) + 1;
  return counts;
}

/**
 * The positions worth searching. The rest are marked as changed: lines that the other side lacks, and common ones,
 * such as blanks, that stand amid those and would only chop a rewritten block into pieces.
 */
function keepMatchable({ ids, changed }: Side, countsInOther: Int32Array, head: number, tail: number): number[] {
  const common = Math.min(2 ** Math.ceil(Math.log2(ids.length + 1) / 2), 1024);
  const matches = ids.subarray(head, ids.length - tail).map((id) => countsInOther[id] ?? 0);
  const kept: number[] = [];
  matches.forEach((count, index) => {
    if (count === 0 || (count >= common && isDrowned(matches, index, common))) changed[head + index] = 1;
    else kept.push(head + index);
  });
  return kept;
}

function isDrowned(matches: Int32Array, index: number, common: number): boolean {
  let [unmatched, frequent] = [0, 2];
  for (const step of [-1, 1]) {
    const before = unmatched;
    for (let distance = 1; distance <= NEIGHBOURHOOD; distance++) {
      const count = matches[index + step * distance];
      if (count === 0) unmatched++;
      else if (count !== undefined && count >= common) frequent++;
      else break;
    }
    if (unmatched === before) return false;
  }
  return unmatched > 3 * frequent;
}

function search(old: Side, oldKept: number[], next: Side, newKept: number[], budget: SearchBudget): boolean {
  const [oldIds, newIds] = [oldKept.map((at) => old.ids[at]), newKept.map((at) => next.ids[at])];
  const affordable = Math.min(Math.sqrt(budget.left), LINE_VISITS / (oldIds.length + newIds.length));
  const allowed = Math.floor(Math.min(limit("diffEdits"), Math.max(EDITS_ALWAYS_SEARCHED, affordable)));
  // The lines by which one side is longer take no searching for.
  const surplus = Math.abs(oldIds.length - newIds.length);
  const isLopsided = Math.min(oldIds.length, newIds.length) * surplus <= allowed ** 2;
  const parts = diffArrays(oldIds, newIds, { maxEditLength: allowed + (isLopsided ? surplus : 0) });

  let [oldAt, newAt, edits] = [0, 0, 0];
  for (const { added, removed, count } of parts ?? []) {
    if (removed) for (const at of oldKept.slice(oldAt, oldAt + count)) old.changed[at] = 1;
    if (added) for (const at of newKept.slice(newAt, newAt + count)) next.changed[at] = 1;
    if (!added) oldAt += count;
    if (!removed) newAt += count;
    if (added || removed) edits += count;
  }
  budget.left = Math.max(0, budget.left - (parts ? Math.min(edits, allowed) : allowed) ** 2);
  return parts !== undefined;
}
