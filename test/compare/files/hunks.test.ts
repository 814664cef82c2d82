import { expect, test } from "@jest/globals";
import { linesAround } from "../../../src/compare/files/context.js";
import { diffTexts } from "../../../src/compare/files/hunks.js";
import { searchBudget } from "../../../src/compare/files/search.js";
import { hunkText } from "../../../src/report/unified/lines.js";

const diff = (old, next) => diffTexts(old, next, searchBudget());
const text = (old, next) => diff(old, next).hunks.map(hunkText).join("");
const numbered = (count) => Array.from({ length: count }, (_, line) => ` ${line}\n`);

test("a hunk has three lines of context, and the definition above as its heading", () => {
  const old = `class A:\n${numbered(9).join("")}`;
  expect(text(old, old.replace(" 4\n", " four\n"))).toBe(
    "@@ -3,7 +3,7 @@ class A:\n  1\n  2\n  3\n- 4\n+ four\n  5\n  6\n  7\n",
  );
});

test.each([
  [6, 1],
  [7, 2],
])("edits %d lines apart make %d hunks", (gap, hunks) => {
  const between = numbered(gap).join("");
  expect(diff(`a\n${between}b\n`, `A\n${between}B\n`).hunks).toHaveLength(hunks);
});

test("a new block starts at its own first line, not at the one that it shares with its neighbour", () => {
  const [a, b, c] = ["a", "b", "c"].map((name) => `@cached\ndef ${name}():\n    return ${name}\n\n\n`);
  const added = text(a + c, a + b + c).match(/^\+.*/gm);
  expect(added).toEqual(["+@cached", "+def b():", "+    return b", "+", "+"]);
});

test.each([
  ["", "a\n", "@@ -0,0 +1 @@\n+a\n"],
  ["a\n", "", "@@ -1 +0,0 @@\n-a\n"],
  ["a", "a\n", "@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+a\n"],
  ["a\r\n", "a\n", "@@ -1 +1 @@\n-a\r\n+a\n"],
  ["", "", ""],
])("%j to %j", (old, next, expected) => expect(text(old, next)).toBe(expected));

test("a heading is cut at 80 bytes, between characters", () => {
  const old = `x${"é".repeat(60)}\n${numbered(5).join("")}`;
  expect(diff(old, `${old} more\n`).hunks[0].heading).toBe(`x${"é".repeat(39)}`);
});

test("a file too costly to search becomes one hunk that replaces it", () => {
  const lines = Array.from({ length: 20_000 }, (_, index) => `${index % 1000}\n`);
  const shuffled = lines.map((_, index) => lines[(index * 7919) % lines.length]);
  expect(diff(lines.join(""), shuffled.join(""))).toMatchObject({
    additions: 20_000,
    deletions: 20_000,
    hunks: [{ oldStart: 1, newStart: 1 }],
  });
});

test("thousands of small swaps are each shown as such", () => {
  const lines = numbered(30_000);
  const swapped = lines.map((_, index) => lines[index % 10 < 2 ? index ^ 1 : index]);
  expect(diff(lines.join(""), swapped.join(""))).toMatchObject({ additions: 3_000, deletions: 3_000 });
});

test("many new lines are no costly search", () => {
  const lines = numbered(30_000);
  const old = lines.filter((_, index) => index % 3 === 0);
  expect(diff(old.join(""), lines.join(""))).toMatchObject({ additions: 20_000, deletions: 0 });
});

test.each(["", "last, with no end"])("the context and the hunks together hold the whole old file: %j", (end) => {
  const old = numbered(40).join("") + end;
  const next = old.replace(" 0\n", "").replace(" 20\n", " 20\n new\n");
  const { hunks } = diff(old, next);
  const context = linesAround(hunks, old);
  const whole = context.map((lines, index) => lines + (hunks[index]?.body ?? "")).join("");
  expect(whole.replace(/\n\\.*\n/, "").replaceAll(/^\+.*\n|^[- ]/gm, "")).toBe(old);
});
