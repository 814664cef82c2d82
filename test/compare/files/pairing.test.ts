import { expect, test } from "@jest/globals";
import { fileChangesOf } from "../../../src/compare/files/changes.js";
import { buildSdist, buildWheel } from "../../support/archives.js";
import { updateOf } from "../../support/update.js";

const code = (name, lines = 20) => Array.from({ length: lines }, (_, line) => `${name}_${line} = ${line}\n`).join("");

async function changes(old, next) {
  const { files } = fileChangesOf(await updateOf(old, next));
  return files
    .filter(({ path }) => !/METADATA|PKG-INFO|WHEEL/.test(path))
    .map(({ status, oldPath, path }) => `${status} ${oldPath ? `${oldPath} → ` : ""}${path}`);
}

test("files are counted with their sizes, and RECORD is not", async () => {
  const old = { "a.py": "one", "same.py": "s", "gone.py": "gone", "{data}/scripts/run": "r" };
  const next = { "a.py": "two", "same.py": "s", "new.py": "new one", "{data}/scripts/run": "r" };
  const { files, summary } = fileChangesOf(await updateOf(old, next));
  expect(summary).toEqual({ added: 1, removed: 1, modified: 2, renamed: 0, unchanged: 3, sizeDelta: 3 });
  expect(files).toMatchObject([
    { status: "modified", path: "a.py", oldSize: 3, newSize: 3 },
    { status: "modified", path: "demo-2.0.dist-info/METADATA", oldPath: "demo-1.0.dist-info/METADATA" },
    { status: "removed", path: "gone.py", oldSize: 4 },
    { status: "added", path: "new.py", newSize: 7 },
  ]);
});

test("other bytes with the same size and CRC are a change", async () => {
  expect(await changes({ a: "plumless" }, { a: "buckeroo" })).toEqual(["modified a"]);
});

test("the same bytes, packed another way, are no change", async () => {
  const stored = (entries) => entries.map((entry) => ({ ...entry, stored: true }));
  expect(await changes({ a: code("a") }, buildWheel({ files: { a: code("a") }, edit: stored }))).toEqual([]);
});

test.each([
  ["equal content", { "a.py": code("a") }, { "x/b.py": code("a") }, ["renamed a.py → x/b.py"]],
  ["edited content", { "a.py": code("a") }, { "b.py": code("a", 15) + code("b", 5) }, ["renamed a.py → b.py"]],
  ["the name alone", { "x/a.py": code("a") }, { "y/a.py": code("b") }, ["removed x/a.py", "added y/a.py"]],
  ["being empty", { "x/a.py": "" }, { "y/a.py": "" }, ["removed x/a.py", "added y/a.py"]],
  [
    "following a folder",
    { "x/__init__.py": "", "x/s/a.py": code("a") },
    { "y/__init__.py": "", "y/s/a.py": code("a") },
    ["renamed x/__init__.py → y/__init__.py", "renamed x/s/a.py → y/s/a.py"],
  ],
  [
    "the nearer name, among equals",
    { "x/a.py": code("a"), "x/b.py": code("a") },
    { "y/b.py": code("a"), "y/a.py": code("a") },
    ["renamed x/a.py → y/a.py", "renamed x/b.py → y/b.py"],
  ],
])("renames, by %s", async (_, old, next, expected) => {
  expect(await changes(old, next)).toEqual(expected);
});

test("an sdist is aligned with a wheel by where its files are installed", async () => {
  const sdist = buildSdist({ files: { "src/demo/a.py": "1", "src/demo/b.py": "1", "setup.py": "setup()" } });
  expect(await changes(sdist, { "demo/a.py": "1", "demo/b.py": "2" })).toEqual([
    "removed demo-1.0/setup.py",
    "modified demo-1.0/src/demo/b.py → demo/b.py",
  ]);
});

test("two sdists are aligned below their versioned folders", async () => {
  const sdist = (version, setup) => buildSdist({ version, files: { "demo.py": "1", "setup.py": setup } });
  expect(await changes(sdist("1.0", "a"), sdist("2.0", "b"))).toEqual([
    "modified demo-1.0/setup.py → demo-2.0/setup.py",
  ]);
});
