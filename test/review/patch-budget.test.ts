import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { blankReview } from "../../src/review/package/result.js";
import { createPatchBudget } from "../../src/review/package/patch-budget.js";

/** Each package is a list of the sizes of its diffs. They are added in `order`. */
function within(mostBytes: number, packages: number[][], order = [...packages.keys()]) {
  const budget = createPatchBudget(mostBytes);
  const results: any[] = [];
  for (const at of order) {
    const patches: any = packages[at].map((size) => ({ content: "text", hunks: [{ body: "x".repeat(size) }] }));
    results[at] = budget.add({ review: { ...blankReview("demo", null, null), patches }, isPublic: true });
  }
  return results.map((current) => current().review);
}
const sizesOf = ({ patches }) => patches.map(({ hunks }) => hunks[0]?.body.length ?? 0);

test("one package may use what the others leave", () => {
  expect(within(100, [[1], [50, 45], [2]]).map(sizesOf)).toEqual([[1], [50, 45], [2]]);
});

test("past the limit, the largest package loses its largest diffs, and says so", () => {
  const [large, small] = within(100, [[60, 30, 20], [25]]);
  expect([sizesOf(large), sizesOf(small), small.notChecked]).toEqual([[0, 30, 20], [25], []]);
  expect(large.notChecked).toMatchObject([{ what: "the changes inside 1 file" }]);
});

test("the limit holds, and the order of arrival changes nothing", () => {
  fc.assert(
    fc.property(fc.array(fc.array(fc.integer({ min: 1, max: 60 }))), (packages) => {
      const reviews = within(100, packages);
      expect(reviews.flatMap(sizesOf).reduce((sum, size) => sum + size, 0)).toBeLessThanOrEqual(100);
      expect(within(100, packages, [...packages.keys()].reverse())).toEqual(reviews);
    }),
  );
});
