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
   "demo 1.0 → 1.1 starts a process at import

   Minor

   RECORD: 1 file changed (+4 B).
     ! demo/a.py  +1 −1  has a finding

   Security
    !! Starts \`sh\` at import. See \`demo/a.py:1\`. [import-process]

   demo/a.py
     @@ -1,1 +1,1 @@
     -a = 1
     +a = run()

   Read: the \`py3-none-any\` wheels of 1.0 and 1.1, sha256 verified.
   For every line, use \`--format diff\` or \`html\`; for every list, \`--format json\`.
   "
  `);
});

test("several packages get an overview", () => {
  const failed = packageOf({ name: "other", outcome: "failed", notChecked: [{ what: "`other`", why: "not found" }] });
  const quiet = ["a", "b"].map((name) => packageOf({ name, requiredBy: ["demo"] }));
  const lines = renderText(reviewOf([failed, ...quiet, risky]), PLAIN).split("\n");
  expect(lines.slice(0, 7)).toMatchInlineSnapshot(`
   [
     "Of 4 updates, demo starts a process at import; 1 could not be compared",
     "",
     "!!  demo   1.0 → 1.1  ~1    starts a process at import",
     " ?  other  1.0 → 1.1        not compared",
     "    a      1.0 → 1.1  none  required by \`demo\`",
     "    b      1.0 → 1.1  none  required by \`demo\`",
     "Files in the wheel's RECORD: + added, − removed, ~ changed.",
   ]
  `);
});

test("among many packages, only those with something to tell get a section", () => {
  const quiet = Array.from({ length: 9 }, (_, index) => ({ ...risky, name: `quiet${index}`, findings: [] }));
  const text = renderText(reviewOf([...quiet, risky]), PLAIN);
  expect([text.match(/quiet\d/g)?.length, text.match(/^\w+ 1\.0 → 1\.1/gm)]).toEqual([9, ["demo 1.0 → 1.1"]]);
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
  expect(text.endsWith("\ndemo 1.0 → 1.1 adds an executable\n")).toBe(true);
});

test("every use is listed, and what is cut short says how to see the rest", () => {
  const impact = Array.from(
    { length: 30 },
    (_, line) => ({ kind: "removed", name: "demo.f", file: "a.py", line }) as const,
  );
  const api = Array.from({ length: 30 }, (_, index) => ({ kind: "removed", name: `demo.m${index}.f` }) as const);
  const pkg = packageOf({ impact, api, findings: [finding("breaks-usage", "high", "Breaks.")] });
  const text = renderText(reviewOf([pkg]), PLAIN);
  expect(text.match(/:\d+`/g)).toHaveLength(30);
  expect(text).toContain("10 more changes, which `--format json` lists.");
});

test("a package with no file that --path matches is left out, unless it has a finding", () => {
  const review = reviewOf([packageOf({ name: "silent", unmatched: true }), { ...risky, unmatched: true }]);
  const text = renderText(review, PLAIN);
  expect([text.includes("silent"), text.includes("Starts `sh`")]).toEqual([false, true]);
});

test("a failing gate prints settings that can be copied whole", () => {
  const text = renderText(reviewOf([risky]), { ...PLAIN, gate: { level: "high", path: "settings.yml" } });
  expect(text).toContain("\nignore:\n  findings:\n    - rule: import-process\n      package: demo\n");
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
