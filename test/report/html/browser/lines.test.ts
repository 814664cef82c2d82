import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { rowsOf } from "../../../../src/report/html/browser/lines.js";

const hunk = (body: string) => ({ oldStart: 10, oldLines: 0, newStart: 20, newLines: 0, heading: "", body });

test("numbers the lines, and knows their ends", () => {
  const rows = rowsOf(hunk(" same\r\n-old\r\n\\ No newline at end of file\n+new\n"), "unified");
  expect(rows.flat()).toMatchObject([
    { kind: "context", old: 10, new: 20, text: "same", end: "\r\n" },
    { kind: "removed", old: 11, new: null, text: "old\r", end: "" },
    { kind: "added", old: null, new: 21, text: "new", end: "\n" },
  ]);
});

test("sets an edited line against its own edit, not against a line that was put before it", () => {
  const rows = rowsOf(hunk("-total = add(a, b)\n+# explained\n+total = add(a, b, c)\n"), "split");
  expect(rows.map((row) => row.map((line) => line?.text))).toEqual([
    [undefined, "# explained"],
    ["total = add(a, b)", "total = add(a, b, c)"],
  ]);
});

test("a real edit stands out in a file whose line ends were converted", () => {
  const rows = rowsOf(hunk("-a\n-b\n-c\n+a\r\n+new\r\n+b\r\n+d\r\n"), "unified");
  expect(rows.flat()).toMatchObject([
    { kind: "context", text: "a", old: 10, new: 20, reended: true },
    { kind: "added", text: "new", new: 21 },
    { kind: "context", text: "b", old: 11, new: 22, reended: true },
    { kind: "removed", text: "c", old: 12 },
    { kind: "added", text: "d", new: 23 },
  ]);
});

test("each side shows all of its lines, once and in order", () => {
  const line = fc.tuple(
    fc.constantFrom("+", "-", " "),
    fc.string({ unit: fc.constantFrom("a", "b", " "), maxLength: 5 }),
    fc.constantFrom("\n", "\r\n"),
  );
  fc.assert(
    fc.property(fc.array(line, { size: "medium" }), (lines) => {
      const rows = rowsOf(hunk(lines.map((parts) => parts.join("")).join("")), "split");
      for (const [column, absent] of ["+", "-"].entries()) {
        const expected = lines.filter(([sign]) => sign !== absent).map(([, text]) => text);
        expect(rows.flatMap((row) => row[column]?.text ?? [])).toEqual(expected);
      }
    }),
    { seed: 7 },
  );
});
