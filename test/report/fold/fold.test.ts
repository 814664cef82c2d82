import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { finding } from "../../../src/model/finding.js";
import type { PackageReview } from "../../../src/model/review.js";
import { excerptsOf } from "../../../src/report/fold/excerpts.js";
import { fileSummary } from "../../../src/report/fold/file-summary.js";
import { fold } from "../../../src/report/fold/fold.js";
import { rollUp } from "../../../src/report/fold/roll-up.js";
import { changesOf, type Edit, packageOf, releaseOf } from "../../support/reviews.js";

const versions = { from: releaseOf("demo", "1.2.3"), to: releaseOf("demo", "1.3.0") };
const withEdits = (edits: Edit[], fields: Partial<PackageReview> = {}) =>
  packageOf({ ...versions, ...changesOf(edits), ...fields });
const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));
const lines = (count: number, word = "line") => times(count, (index) => `${word}_${index}()\n`).join("");
const summary = (pkg: PackageReview, most: number) =>
  fileSummary(pkg, fold(pkg).files)(most, 100).rows.map((line) => line.replaceAll(/ {2,}/g, " | "));

test.each([
  ["a.py", 'v = "1.2.3"\n', 'v = "1.3.0"\n', "version"],
  ["a.py", 'v = "1.2"\n', 'v = "1.3"\n', undefined],
  ["a.py", "V = (1, 2, 3)\n", "V = (1, 3, 0)\n", "version"],
  ["a.py", 'v = "1.2.3"\n', 'v = "1.3.0"; run()\n', undefined],
  ["a.py", "a\r\nb\r\n", "a\nb\n", "line ends"],
  ["a.py", "a", "a\n", "line ends"],
  ["a.py", "f(a,b)  \n", "\nf(a, b)\n", "whitespace"],
  ["a.js", "  f()\n", "\tf()\n", "whitespace"],
  ["a.py", "if a:\n    f()\n    g()\n", "if a:\n    f()\ng()\n", undefined],
  ["a.py", 'rm("/tmp/a")\n', 'rm("/ tmp/a")\n', undefined],
  ["a.py", "f(); g()\n", `f();${" ".repeat(2_000)}g()\n`, undefined],
  ["a.py", "not a\n", "nota\n", undefined],
  ["a.py", "# a f()\n", "# a\rf()\n", undefined],
])("edit %# in %s is told from noise", (path, old, next, noise) => {
  expect(fold(withEdits([{ path, old, new: next }])).files[0]!.noise).toBe(noise);
});

describe("the same edit in many files", () => {
  const mechanical = times(5, (index) => ({
    path: `demo/m${index}.py`,
    old: `import a\nimport b\nfrom old import Name${index}\n`,
    new: `import a\nfrom compat.old import Name${index}\nimport b\n`,
  }));
  const noise = (pkg: PackageReview) => fold(pkg).files.map((file) => file.noise);

  test("is one edit, though the lines differ and move", () => {
    expect(fold(withEdits(mechanical)).repeated).toEqual([
      { files: 5, sample: ["-from old import Name0", "+from compat.old import Name0"] },
    ]);
  });

  test("does not hide a file that has something more", () => {
    const sly = { ...mechanical[0]!, path: "demo/sly.py", new: `${mechanical[0]!.new}run()\n` };
    expect(noise(withEdits([...mechanical, sly]))).toEqual([undefined, ...times(5, () => "repeated")]);
  });

  test("does not hide a file with a finding", () => {
    const findings = [finding("import-exec", "high", "Evaluates.", { path: "demo/m3.py", line: 2 })];
    expect(noise(withEdits(mechanical, { findings }))).toEqual([undefined, ...times(4, () => "repeated")]);
  });

  test("takes three files", () => expect(fold(withEdits(mechanical.slice(0, 2))).repeated).toEqual([]));
});

test("findings rank first, then what the repository uses, then code, then the rest", () => {
  const order = ["demo/tests/evil.py", "demo/api/__init__.py", "demo/a.py", "demo/_vendor/b.py", "demo/c.po"];
  const edits = order.toReversed().map((path, index) => ({ path, old: "", new: lines(9 - index, `w${index}`) }));
  const findings = [finding("import-exec", "high", "Evaluates.", { path: order[0]! })];
  const { files } = fold(withEdits(edits, { findings, search: { files: 1, modules: ["demo.api"] } }));
  expect(files.map(({ change }) => change.path)).toEqual(order);
});

describe("the file summary", () => {
  test("names every file when there is room", () => {
    const pkg = withEdits([
      { path: "demo-1.3.0.dist-info/METADATA", old: "Version: 1.2.3\n", new: "Version: 1.3.0\n" },
      { path: "demo/b.py", old: "a\n", new: "b\nc\n" },
      { path: "demo/new.py", oldPath: "demo/old.py", old: "a\n", new: "a\n" },
      { path: "demo/gone.py", old: "gone\n" },
      { path: "demo/fast.so", new: "1234", binary: true },
    ]);
    expect(summary(pkg, 10)).toMatchInlineSnapshot(`
     [
       "+ demo/fast.so | 4 B | binary",
       "- demo/gone.py | 5 B",
       "# demo/{old.py → new.py} | moved",
       "~ demo/b.py | +2 −1",
       "~ *.dist-info/METADATA | +1 −1 | version only",
     ]
    `);
  });

  test("gives a moved folder one line", () => {
    const moved = times(40, (index) => {
      const path = `sub${index % 4}/f${index}.py`;
      return { path: `demo/_cli/${path}`, oldPath: `demo/cli/${path}`, old: "a\n", new: "a\n" };
    });
    expect(summary(withEdits(moved), 10)).toEqual(["# demo/{cli/ → _cli/} | 40 files | moved"]);
  });

  test("rolls up by folder and sort, and still names a file with a finding", () => {
    const edits = [
      ...times(30, (index) => ({ path: `demo/new/f${index}.py`, new: lines(5) })),
      ...times(20, (index) => ({ path: `demo/f${index}.py`, old: "", new: lines(3, `f${index}`) })),
      ...times(90, (index) => ({ path: `demo/locale/l${index}/a.po`, old: "", new: lines(50) })),
    ];
    const findings = [finding("import-exec", "high", "Evaluates.", { path: "demo/f7.py" })];
    expect(summary(withEdits(edits, { findings }), 3)).toMatchInlineSnapshot(`
     [
       "+ demo/new/ | 30 files | 1.4 kB",
       "! demo/f7.py | +3 | needs a look",
       "~ demo/ | 19 other files | +57",
     ]
    `);
    const pkg = withEdits(edits);
    expect(fileSummary(pkg, fold(pkg).files)(4, 100).others).toBe("Also changed: 90 files of translations.");
  });

  test("counts each file once, in no more lines than it is given", () => {
    const path = fc.array(fc.constantFrom("a", "b", "c"), { minLength: 1, maxLength: 11 }).map((p) => p.join("/"));
    const paths = fc.uniqueArray(path, { minLength: 1, maxLength: 60 });
    const property = fc.property(paths, fc.integer({ min: 1, max: 70 }), (all, most) => {
      const bundles = rollUp(fold(withEdits(all.map((name) => ({ path: name, new: name })))).files)(most);
      expect(bundles.flatMap(({ files }) => files.map(({ change }) => change.path)).sort()).toEqual(all.toSorted());
      expect(bundles.length).toBeLessThanOrEqual(most);
    });
    fc.assert(property, { seed: 7 });
  });
});

describe("the source diff", () => {
  const excerpts = (edits: Edit[], fields?: Partial<PackageReview>) => excerptsOf(fold(withEdits(edits, fields)).files);
  const large = times(12, (index) => ({ path: `demo/f${index}.py`, old: "", new: lines(100) }));

  test("of a small update is whole", () => {
    const { shown } = excerpts([{ path: "demo/a.py", old: "", new: lines(150) }]);
    expect(shown.map((excerpt) => [excerpt.lines.length, excerpt.whole])).toEqual([[151, true]]);
  });

  test("of a large update has only the files that concern the reader", () => {
    const { shown, total } = excerpts(large, { search: { files: 1, modules: ["demo.f3"] } });
    expect([shown.map(({ file }) => file.change.path), total]).toEqual([["demo/f3.py"], 12]);
  });

  test("of a long file shows the lines around its finding", () => {
    const findings = [finding("import-exec", "high", "Evaluates.", { path: "demo/f5.py", line: 90 })];
    const [{ lines: shown }] = excerpts(large, { findings }).shown as any;
    expect([shown[0], shown[1], shown.at(-1)]).toEqual(["@@ from line 84 @@", "+line_83()", "+line_95()"]);
  });
});
