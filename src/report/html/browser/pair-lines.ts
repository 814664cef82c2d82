/** Past this many comparisons, lines are paired in order. */
const MAX_COMPARISONS = 2_500;
const COMPARED_LENGTH = 300;
const MIN_SIMILARITY = 0.5;

type Pair<Item> = readonly [Item | undefined, Item | undefined];

/** Pairs the removed and added lines of one change by similarity, keeping their order. */
export function pairLines<Item extends { readonly text: string }>(
  removed: readonly Item[],
  added: readonly Item[],
): Pair<Item>[] {
  const comparisons = removed.length * added.length;
  const anchors = comparisons > 1 && comparisons <= MAX_COMPARISONS ? bestMatches(removed, added) : [];
  const pairs: Pair<Item>[] = [];
  let [left, right] = [0, 0];
  for (const [leftEnd, rightEnd] of [...anchors, [removed.length, added.length] as const]) {
    while (left < leftEnd || right < rightEnd) {
      pairs.push([left < leftEnd ? removed[left++] : undefined, right < rightEnd ? added[right++] : undefined]);
    }
    if (left < removed.length) pairs.push([removed[left++], added[right++]]);
  }
  return pairs;
}

/** The indexes of the non-crossing pairs that have the highest total similarity. */
function bestMatches(removed: readonly { text: string }[], added: readonly { text: string }[]): [number, number][] {
  const [oldWords, newWords] = [removed.map(wordsOf), added.map(wordsOf)];
  const width = added.length + 1;
  const scores = new Float64Array((removed.length + 1) * width);
  const best = (left: number, right: number) => scores[left * width + right] ?? 0;
  for (const [left, before] of oldWords.entries()) {
    for (const [right, after] of newWords.entries()) {
      const paired = best(left, right) + similarity(before, after);
      scores[(left + 1) * width + right + 1] = Math.max(paired, best(left, right + 1), best(left + 1, right));
    }
  }
  const matches: [number, number][] = [];
  for (let [left, right] = [removed.length, added.length]; best(left, right) > 0;) {
    if (best(left, right) === best(left, right - 1)) right--;
    else if (best(left, right) === best(left - 1, right)) left--;
    else matches.push([--left, --right]);
  }
  return matches.toReversed();
}

function wordsOf({ text }: { text: string }): Set<string> {
  return new Set(text.slice(0, COMPARED_LENGTH).match(/[\p{L}\p{N}]+/gu));
}

function similarity(before: ReadonlySet<string>, after: ReadonlySet<string>): number {
  let shared = 0;
  for (const word of before) if (after.has(word)) shared++;
  const share = (2 * shared) / (before.size + after.size);
  return share >= MIN_SIMILARITY ? share : 0;
}
