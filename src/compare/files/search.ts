import { diffArrays } from "diff/lib/diff/array.js";
import { limit } from "../../model/limits.js";

/** The remaining diff budget of one package. A search for `n` edits costs `n` squared. */
export interface SearchBudget {
  left: number;
}

/** A run of lines that both sequences share: where it starts in each, and its length. */
type Match = readonly [oldAt: number, newAt: number, length: number];

const FULL_SEARCHES = 4;
/** Up to this many edits, the shortest diff is computed. Past it, patience diff is much faster and as readable. */
const QUICK_EDITS = 120;
/** Limits the lines that one search visits, since repeated lines make each edit cost a pass over the file. */
const MAX_LINE_VISITS = 200_000_000;

export function searchBudget(): SearchBudget {
  return { left: FULL_SEARCHES * limit("diffEdits") ** 2 };
}

/** The runs that two sequences of line ids have in common, or null when finding them is too costly. */
export function findMatches(old: Int32Array, next: Int32Array, budget: SearchBudget): Match[] | null {
  return shortest(old, next, QUICK_EDITS)?.matches ?? betweenAnchors(old, next, budget);
}

function shortest(old: Int32Array, next: Int32Array, maxEdits: number): { matches: Match[]; edits: number } | null {
  if (old.length === 0 || next.length === 0) return { matches: [], edits: 0 };
  if (old.length === next.length && old.every((id, at) => id === next[at]))
    return { matches: [[0, 0, old.length]], edits: 0 };
  // A large difference in length is still cheap to search when one side is short.
  const surplus = Math.abs(old.length - next.length);
  const isLopsided = Math.min(old.length, next.length) * surplus <= maxEdits ** 2;
  if (surplus > maxEdits && !isLopsided) return null;
  const parts = diffArrays(Array.from(old), Array.from(next), {
    maxEditLength: maxEdits + (isLopsided ? surplus : 0),
  });
  if (!parts) return null;

  const matches: Match[] = [];
  let [oldAt, newAt, edits] = [0, 0, 0];
  for (const { added, removed, count } of parts) {
    if (added || removed) edits += count;
    else matches.push([oldAt, newAt, count]);
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }
  return { matches, edits: Math.min(edits, maxEdits) };
}

/**
 * Patience diff: lines that occur once on each side, in the same order, are matched as anchors. Only the ranges between
 * anchors are searched.
 */
function betweenAnchors(old: Int32Array, next: Int32Array, budget: SearchBudget): Match[] | null {
  const matches: Match[] = [];
  let [oldAt, newAt] = [0, 0];
  for (const anchor of [...anchorsOf(old, next), [old.length, next.length, 0] as const]) {
    const [oldEnd, newEnd, length] = anchor;
    if (oldEnd > oldAt && newEnd > newAt) {
      const affordable = Math.min(Math.sqrt(budget.left), MAX_LINE_VISITS / (oldEnd - oldAt + newEnd - newAt));
      const allowed = Math.floor(Math.min(limit("diffEdits"), Math.max(QUICK_EDITS, affordable)));
      const found = shortest(old.subarray(oldAt, oldEnd), next.subarray(newAt, newEnd), allowed);
      budget.left = Math.max(0, budget.left - (found?.edits ?? allowed) ** 2);
      if (!found) return null;
      for (const match of found.matches) matches.push([oldAt + match[0], newAt + match[1], match[2]]);
    }
    matches.push(anchor);
    oldAt = oldEnd + length;
    newAt = newEnd + length;
  }
  return matches;
}

interface Chain {
  readonly anchor: Match;
  readonly before: Chain | undefined;
}

function anchorsOf(old: Int32Array, next: Int32Array): Match[] {
  const [inOld, inNew] = [uniquePositions(old), uniquePositions(next)];
  // Longest increasing subsequence: for each length, this keeps the chain that ends earliest in the new file.
  const chains: Chain[] = [];
  inOld.forEach((oldAt, id) => {
    const newAt = inNew.get(id) ?? -1;
    if (oldAt < 0 || newAt < 0) return;
    let [low, high] = [0, chains.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((chains[middle]?.anchor[1] ?? 0) < newAt) low = middle + 1;
      else high = middle;
    }
    chains[low] = { anchor: [oldAt, newAt, 1], before: chains[low - 1] };
  });
  const anchors: Match[] = [];
  for (let chain = chains.at(-1); chain; chain = chain.before) anchors.push(chain.anchor);
  return anchors.reverse();
}

/** The position of each id, or -1 for an id that repeats. */
function uniquePositions(ids: Int32Array): Map<number, number> {
  const places = new Map<number, number>();
  ids.forEach((id, at) => places.set(id, places.has(id) ? -1 : at));
  return places;
}
