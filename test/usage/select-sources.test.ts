import { expect, test } from "@jest/globals";
import { isPython, selectSources } from "../../src/usage/select-sources.js";

const entry = (path: string, size = 1) => ({ path, size, symlink: false });

test("takes the repository's own Python files, empty ones too", () => {
  const skipped = [
    "README.md",
    "env/pyvenv.cfg",
    "env/bin/activate_this.py",
    "x/lib/python3.12/site-packages/a.py",
    "conda/conda-meta/history",
    "conda/lib/os.py",
    "layer/six-1.0.dist-info/RECORD",
    "layer/six.py",
    "web/node_modules/gyp/a.py",
    "ignored/a.py",
  ];
  const entries = [...skipped, "setup.py", "environment/a.py"].map((path) => entry(path));
  entries.push(entry("app/__init__.py", 0), { ...entry("link.py"), symlink: true });
  expect(selectSources({ entries, complete: true }, (path) => path.startsWith("ignored/"))).toEqual({
    paths: ["app/__init__.py", "environment/a.py", "setup.py"],
    notChecked: [],
  });
});

test("says what the limits and an incomplete listing leave out", () => {
  const entries = [entry("huge.py", 4_000_001), ...Array.from({ length: 130 }, (_, n) => entry(`m${n}.py`, 4_000_000))];
  const { paths, notChecked } = selectSources({ entries, complete: false });
  expect(paths).toHaveLength(128);
  expect(notChecked.map(({ what }) => what)).toEqual([
    "uses in `huge.py`",
    "uses in 2 Python files",
    "uses in part of the repository",
  ]);
  expect(notChecked[1].hidesUses).toBe(true);
});

test.each([
  ["#!/usr/bin/env python3\nimport demo", true],
  ["#!/usr/bin/env -S uv run --script\r\nimport demo", true],
  ["#!/bin/sh\npython -m demo", false],
  ["import demo", false],
])("takes a file without a suffix for Python by its first line: %j", (text, expected) => {
  expect(selectSources({ entries: [entry("bin/deploy", text.length)], complete: true }).paths).toEqual(["bin/deploy"]);
  expect(isPython({ path: "bin/deploy", bytes: Buffer.from(text) })).toBe(expected);
});
