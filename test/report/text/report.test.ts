import { stripVTControlCharacters } from "node:util";
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { finding } from "../../../src/model/finding.js";
import { columnsOf } from "../../../src/report/columns.js";
import { renderText } from "../../../src/report/text/report.js";
import { changesOf, packageOf, reviewOf } from "../../support/reviews.js";
import { awkwardReview, RUNS, UNSEEN } from "../awkward.js";

const PLAIN = { width: 80, colour: false };
const risky = packageOf({
  ...changesOf([{ path: "demo/a.py", old: "a = 1\n", new: "a = run()\n" }], 4),
  findings: [finding("import-process", "high", "Starts `sh` at import.", { path: "demo/a.py", line: 1 })],
});

test("one package is told in full, with its diff when that is small", () => {
  expect(renderText(reviewOf([risky]), PLAIN)).toMatchInlineSnapshot(`
   "This update needs a look

   demo 1.0 → 1.1
    !! Starts \`sh\` at import. See \`demo/a.py:1\`. [import-process]

     1 file changed, 4 the same
     ! demo/a.py  +1 −1  needs a look

     demo/a.py
     @@ -1,1 +1,1 @@
     -a = 1
     +a = run()

     Read: the py3-none-any wheels of 1.0 and 1.1, sha256 verified.

   For every change: \`--format diff\`, \`html\` or \`json\`.
   "
  `);
});

test("several packages get an overview", () => {
  const failed = packageOf({ name: "other", outcome: "failed", notChecked: [{ what: "`other`", why: "not found" }] });
  const lines = renderText(reviewOf([failed, risky]), PLAIN).split("\n");
  expect(lines.slice(0, 4)).toMatchInlineSnapshot(`
   [
     "1 of 2 updates needs a look; 1 could not be compared",
     "",
     "!!  demo   1.0 → 1.1  ~1  +4 B  starts a process at import",
     " ?  other  1.0 → 1.1            not compared",
   ]
  `);
});

test("among many packages, only those with something to tell get a section", () => {
  const quiet = Array.from({ length: 9 }, (_, index) => ({ ...risky, name: `quiet${index}`, findings: [] }));
  const text = renderText(reviewOf([...quiet, risky]), PLAIN);
  expect([text.match(/quiet\d/g)?.length, text.match(/^\w+ 1\.0 → 1\.1$/gm)]).toEqual([9, ["demo 1.0 → 1.1"]]);
});

test("colour changes no word", () => {
  const coloured = renderText(reviewOf([risky]), { ...PLAIN, colour: true });
  expect(coloured).toContain("\x1b[32m+a = run()\x1b[0m");
  const words = (text: string) => text.replaceAll("`", "").split(/\s+/);
  expect(words(stripVTControlCharacters(coloured))).toEqual(words(renderText(reviewOf([risky]), PLAIN)));
});

test("no finding is left out, and a long report ends with its answer", () => {
  const findings = Array.from({ length: 300 }, (_, index) => finding("new-executable", "medium", `Adds ${index}.`));
  const text = renderText(reviewOf([packageOf({ findings })]), PLAIN);
  expect(text.match(/Adds \d+\./g)).toHaveLength(300);
  expect(text.endsWith("\nThis update needs a look\n")).toBe(true);
});

test.each([
  ["abc", 3],
  ["漢字", 4],
  ["e\u0301", 1],
  ["😀 →", 4],
])("%s takes %d columns", (text, columns) => expect(columnsOf(text)).toBe(columns));

test("whatever strangers write, every line fits, and only our colours reach the terminal", () => {
  fc.assert(
    fc.property(awkwardReview, fc.integer({ min: 20, max: 200 }), fc.boolean(), (review, width, colour) => {
      const text = renderText(review, { width, colour });
      // oxlint-disable-next-line no-control-regex -- our own colours
      const bare = colour ? text.replaceAll(/\x1b\[\d{1,2}m/g, "") : text;
      expect(bare).not.toMatch(UNSEEN);
      expect(bare.split("\n").filter((line) => columnsOf(line) > width || line.includes("\t"))).toEqual([]);
    }),
    RUNS,
  );
});
