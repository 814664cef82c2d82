import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { finding } from "../../../src/model/finding.js";
import type { PackageReview } from "../../../src/model/review.js";
import { excerptsOf } from "../../../src/report/fold/excerpts.js";
import { fileRows } from "../../../src/report/fold/file-rows.js";
import { recordSummary } from "../../../src/report/fold/file-summary.js";
import { fold } from "../../../src/report/fold/fold.js";
import { rollUp } from "../../../src/report/fold/roll-up.js";
import { briefCounts } from "../../../src/report/wording/figures.js";
import { changesOf, type Edit, packageOf, releaseOf } from "../../support/reviews.js";

const versions = { from: releaseOf("demo", "1.2.3"), to: releaseOf("demo", "1.3.0") };
const withEdits = (edits: Edit[], fields: Partial<PackageReview> = {}) =>
  packageOf({ ...versions, ...changesOf(edits), ...fields });
const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));
const lines = (count: number, word = "line") => times(count, (index) => `${word}_${index}()\n`).join("");
const summary = (pkg: PackageReview, rows: number, named = 0) =>
  recordSummary(pkg)({ rows, named }, 100).lines.map((line) => line.replaceAll(/ {2,}/g, " | "));

test.each([
  ["a.py", 'v = "1.2.3"\n', 'v = "1.3.0"\n', "version"],
  ["a.py", 'v = "1.2"\n', 'v = "1.3"\n', undefined],
  ["a.py", 'v = "01.02.03"\n', 'v = "01.03.00"\n', "version"],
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
       "! demo/f7.py | +3 | has a finding",
       "~ demo/ | 19 more | +57",
       "~ demo/locale/ | 90 more | +4500 | translations",
     ]
    `);
  });

  const changed = times(30, (index) => ({ path: `demo/c${index}.py`, old: "", new: lines(40, `c${index}`) }));

  test("names the modules that came and went before it names any change", () => {
    const added = ["demo/a.py", "demo/sub/b.py", "demo/new/__init__.py", "demo/new/deep/c.py", "demo/new/data.json"];
    const edits = [...changed, ...added.map((path) => ({ path, new: "x\n" })), { path: "demo/gone.py", old: "y\n" }];
    expect(summary(withEdits(edits), 5)).toEqual([
      "+ demo/a.py | 2 B",
      "+ demo/new/ | 3 files | 6 B",
      "+ demo/sub/b.py | 2 B",
      "- demo/gone.py | 2 B",
      "~ demo/ | 30 files | +1200",
    ]);
  });

  test("lets the modules of a folder share a row, and counts them only when even that is too long", () => {
    const gone = (paths: string[]) => withEdits([...changed, ...paths.map((path) => ({ path, old: "y\n" }))]);
    expect(summary(gone(["a", "b", "c"].map((name) => `demo/util/${name}.py`)), 2)[0]).toBe(
      "- demo/util/{a,b,c}.py | 3 files | 6 B",
    );
    const scattered = gone(times(9, (index) => `demo/s${index}/m.py`));
    expect(summary(scattered, 3).slice(0, 2)).toEqual(["- demo/s0/m.py | 2 B", "- demo/ | 8 more | 16 B"]);
    expect(summary(scattered, 3, 9).filter((row) => row.includes("/m.py"))).toHaveLength(9);
  });

  test("names a Python module that went before other code that did", () => {
    const paths = [...times(6, (index) => `demo/a${index}/script.js`), "demo/z/module.py"];
    const rows = summary(withEdits([...changed, ...paths.map((path) => ({ path, old: "y\n" }))]), 3);
    expect(rows[0]).toBe("- demo/z/module.py | 2 B");
  });

  test("leaves out a licence that only moved inside .dist-info", () => {
    const path = "demo-1.3.0.dist-info/licenses/LICENSE";
    const moved = (text: string) =>
      withEdits([{ path, oldPath: "demo-1.2.3.dist-info/LICENSE", old: "MIT\n", new: text }]);
    expect([summary(moved("MIT\n"), 9), briefCounts(moved("MIT\n"))]).toEqual([[], "none"]);
    expect(summary(moved("GPL\n"), 9)).toEqual(["# *.dist-info/{LICENSE → licenses/LICENSE} | +1 −1 | moved"]);
  });

  test("puts each file in one row, whatever the budget", () => {
    const name = fc.constantFrom("__init__.py", "m.py", "n.py", "d.json", "t.po");
    const path = fc
      .tuple(fc.array(fc.constantFrom("a", "b", "tests"), { maxLength: 3 }), name)
      .map((p) => p.flat().join("/"));
    const sides = fc.constantFrom(
      { new: "a\n" },
      { old: "a\n" },
      { old: "a\n", new: "b\n" },
      { old: "a\n", new: "a\n", oldPath: "x" },
    );
    const edits = fc.uniqueArray(fc.tuple(path, sides), { selector: ([each]) => each, maxLength: 60, size: "max" });
    const property = fc.property(edits, fc.integer({ min: 1, max: 40 }), (all, rows) => {
      const pkg = withEdits(all.map(([each, rest]) => ({ path: each, ...rest })));
      const chosen = fileRows(pkg, fold(pkg).files)({ rows });
      expect(chosen.flatMap(({ files }) => files.map(({ change }) => change.path)).sort()).toEqual(
        all.map(([each]) => each).sort(),
      );
      // Code and other files, for each of three statuses, and the moves.
      expect(chosen.length).toBeLessThanOrEqual(Math.max(rows, 7));
    });
    fc.assert(property, { seed: 7 });
  });

  test("rolls changes up into no more rows than it is given", () => {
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

  test("of a large update is no sample", () => {
    expect(excerpts(large, { search: { files: 1, modules: ["demo.f3"] } })).toMatchObject({ shown: [], total: 12 });
  });

  test("shows the parameter that a broken call passes, and no version line", () => {
    const source = (parameter: string) =>
      `def other(\n${parameter}):\n${lines(40)}def get(\n${lines(20, "    p")}${parameter}):\n${lines(40)}`;
    const edits = [
      ...large,
      { path: "demo/version.py", old: 'v = "1.2.3"\nbuild = 1\n', new: 'v = "1.3.0"\nbuild = 2\n' },
      { path: "demo/_api.py", old: source("    proxies=None,\n"), new: source("") },
    ];
    const use = { kind: "parameter-removed", name: "demo.get", parameter: "proxies", file: "a.py", line: 1 } as const;
    const { shown } = excerpts(edits, { impact: [{ ...use, definition: { path: "demo/_api.py", line: 44 } }] });
    expect(shown.map(({ file }) => [file.change.path, file.breaks?.[0]?.oldLine])).toEqual([["demo/_api.py", 65]]);
    expect(shown[0]!.lines).toContain("-    proxies=None,");
  });

  test("shows a function's definition, and not a call of it that went too", () => {
    const edits = [...large, { path: "demo/urls.py", old: "a = [\n    quote(1),\n]\ndef quote(s): ...\n", new: "b\n" }];
    const { shown } = excerpts(edits, {
      impact: [{ kind: "removed", name: "demo.urls.quote", file: "a.py", line: 1 }],
    });
    expect(shown.map(({ file }) => file.breaks?.[0]?.oldLine)).toEqual([4]);
  });

  test("shows the import that went, when the definition still stands", () => {
    const edits = [...large, { path: "demo/__init__.py", old: "a = 1\nfrom ._core import run\n", new: "a = 1\n" }];
    const use = { kind: "removed", name: "demo.run", file: "a.py", line: 1 } as const;
    const { shown } = excerpts(edits, { impact: [{ ...use, definition: { path: "demo/_core.py", line: 9 } }] });
    expect(shown.map((each) => each.lines.at(-1))).toEqual(["-from ._core import run"]);
  });

  test("of a long file shows the lines around its finding", () => {
    const findings = [finding("import-exec", "high", "Evaluates.", { path: "demo/f5.py", line: 90 })];
    const [{ lines: shown }] = excerpts(large, { findings }).shown as any;
    expect([shown[0], shown[1], shown.at(-1)]).toEqual(["@@ from new line 86 @@", "+line_85()", "+line_97()"]);
  });
});
