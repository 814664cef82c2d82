import { describe, expect, test } from "@jest/globals";
import { compareMetadata } from "../../../src/compare/metadata/compare-metadata.js";
import { buildSdist, buildWheel } from "../../support/archives.js";
import { updateOf } from "../../support/update.js";

const compare = async (old, next) =>
  compareMetadata(
    await updateOf(old && buildWheel({ version: "1.0", ...old }), buildWheel({ version: "2.0", ...next })),
  );
const rows = ({ changes }) => changes.map(({ field, from, to }) => [field, from, to]);
const requiring = (...texts) => ({ metadata: texts.map((text) => `Requires-Dist: ${text}`) });

describe("dependencies", () => {
  test("respelling and reordering are no change", async () => {
    const old = requiring("Foo_Bar (>=1.0,<2)", "b[Y,x] ; extra == 'Dev_Tools' and os_name=='nt'");
    const next = requiring('b[x,y]; os_name == "nt" and extra == "dev-tools"', "foo-bar<2,>=1");
    expect(rows(await compare(old, next))).toEqual([]);
  });

  test("each is paired with its own old self, and those of extras come last", async () => {
    const old = requiring("a>=1; extra == 'x'", "a>=1", "gone", "m; python_version < '3.9'");
    const next = requiring("a>=3; extra == 'x'", "a>=2", "new", "m; python_version < '3.11'");
    expect(rows(await compare(old, next)).map(([, from, to]) => [from, to])).toEqual([
      ["a>=1", "a>=2"],
      ["gone", null],
      ['m; python_version < "3.9"', 'm; python_version < "3.11"'],
      [null, "new"],
      ['a>=1; extra == "x"', 'a>=3; extra == "x"'],
    ]);
  });

  test("a lower bound with a stray wildcard moves as one change", async () => {
    expect(rows(await compare(requiring("numpy (>=1.19.*)"), requiring("numpy (>=1.21.*)")))).toEqual([
      ["Requires-Dist", "numpy>=1.19", "numpy>=1.21"],
    ]);
  });

  test("an sdist's are read from its .egg-info", async () => {
    const files = { "demo.egg-info/PKG-INFO": "", "demo.egg-info/requires.txt": "a\n\n[x:os_name == 'nt']\nb\n" };
    const wheel = buildWheel(requiring("a", "b; extra == 'x' and os_name == 'nt'"));
    expect(compareMetadata(await updateOf(buildSdist({ files }), wheel))).toMatchObject({
      changes: [],
      notChecked: [],
    });
  });

  test("an sdist that does not tell them is not read as having none", async () => {
    const { changes, notChecked } = compareMetadata(await updateOf(buildWheel(requiring("a")), buildSdist()));
    expect(changes).toEqual([]);
    expect(notChecked).toMatchObject([{ what: "the dependencies and entry points of `demo-1.0.tar.gz`" }]);
  });
});

const classifier = (name) => `Classifier: License :: OSI Approved :: ${name}`;
const MIT_TEXT = `Copyright 2020\n        Permission is hereby granted, free of charge, ${"to any person ".repeat(20)}`;

test.each([
  [["License: Apache 2.0"], ["License-Expression: Apache-2.0"], "reworded"],
  [["License: BSD"], ["License: BSD-3-Clause"], "reworded"],
  [["License: MIT", classifier("MIT License")], [classifier("MIT License")], "reworded"],
  [[`License: ${MIT_TEXT}`], ["License-Expression: MIT"], "reworded"],
  [["License: LGPLv3+"], [classifier("GNU Lesser General Public License v3 or later (LGPLv3+)")], "reworded"],
  [["License: HPND"], ["License-Expression: MIT-CMU"], "reworded"],
  [["License: UNKNOWN"], [], "reworded"],
  [["License: BSD"], ["License-Expression: BSD-3-Clause AND Zlib"], "restated"],
  [[], ["License: MIT"], "restated"],
  [["License: BSD", classifier("BSD License")], ["License: MIT", classifier("BSD License")], "changed"],
  [["License: GPL-2.0"], ["License: GPL-3.0"], "changed"],
  [["License: LGPL"], ["License: GPL"], "changed"],
  [["License: MIT"], ["License-Expression: MIT AND AGPL-3.0-only"], "changed"],
  [["License: MIT OR GPL-2.0"], ["License: GPL-2.0"], "changed"],
  [["License: Apache-2.0"], ["License: Example Source Terms"], "changed"],
])("the licence %j to %j is %s", async (old, next, expected) => {
  const { changes, findings } = await compare({ metadata: old }, { metadata: next });
  expect(["reworded", "restated", "changed"][changes.length + findings.length]).toBe(expected);
});

test("Python versions, entry points and import names have their rows", async () => {
  const side = (python, target, module) => ({
    metadata: [`Requires-Python: ${python}`],
    files: { "{dist-info}/entry_points.txt": `[console_scripts]\nrun = ${target}`, [module]: "", "demo.libs/a.so": "" },
  });
  expect(rows(await compare(side(">=3.8", "a:f", "a.py"), side(">=3.9", "b:f", "b.abi3.so")))).toEqual([
    ["Requires-Python", ">=3.8", ">=3.9"],
    ["Import-Name", "a", null],
    ["Import-Name", null, "b"],
    ["Entry-Point", "[console_scripts] run = a:f", "[console_scripts] run = b:f"],
  ]);
});

test("a stray top-level package is news once", async () => {
  const stray = { files: { "tests/test_a.py": "", "demo/tests/a.py": "", "docs/index.rst": "" } };
  expect((await compare({}, stray)).findings).toMatchObject([{ rule: "stray-package", severity: "medium" }]);
  expect((await compare(stray, stray)).findings).toEqual([]);
});

test("an added package gets a profile", async () => {
  const metadata = ["License: MIT", ...requiring("a", "b; extra == 'x'", "c; os_name == 'nt'").metadata];
  expect((await compare(null, { metadata, files: { "yaml/__init__.py": "12345" } })).profile).toMatchObject({
    files: 3,
    importNames: ["yaml"],
    dependencies: ["a", "c"],
    license: "MIT",
  });
});
