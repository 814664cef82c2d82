import { expect, test } from "@jest/globals";
import { buildWheel, sha256 } from "../../support/archives.js";
import { graded, scan } from "./scanning.js";

type Entry = { path: string; content: string; local?: object };
type Edit = (entries: Entry[]) => Entry[];

const SOURCE = "x = 1\n";
const FILES = { "demo/a.py": SOURCE };
const wheel = (version: string, edit: Edit, zip?: object) => buildWheel({ version, files: FILES, edit, zip });
const change =
  (end: string, write: (content: string) => string): Edit =>
  (entries) =>
    entries.map((entry) => (entry.path.endsWith(end) ? { ...entry, content: write(entry.content) } : entry));
const row = (text: string) => change("RECORD", (record) => record.replace(/^demo\/a\.py.*/, text));
const add =
  (path: string): Edit =>
  (entries) => [{ path, content: "y = 2\n" }, ...entries];
const hash = (encoding: string, content = SOURCE) => `sha256=${sha256(content, encoding)}`;

const DISHONEST: [string, Edit, string[]][] = [
  ["an unlisted member", add("demo/b.py"), ["medium record-unlisted"]],
  ["swapped content", change("a.py", () => "x = 2\n"), ["high record-mismatch"]],
  ["another hash for old content", row(`demo/a.py,${hash("base64url", "other")},6`), ["high record-mismatch"]],
  ["another size", row(`demo/a.py,${hash("base64url")},7`), ["high record-mismatch"]],
  ["edited metadata", change("WHEEL", (text) => `${text}Build: 1\n`), ["info record-mismatch"]],
  ["no RECORD", (entries) => entries.slice(0, -1), ["medium record-unlisted"]],
  ["a duplicate name", add("demo/a.py"), ["high duplicate-member"]],
  ["an escaping path", add("../b.py"), ["high escaping-path", "medium record-unlisted"]],
  [
    "headers that disagree",
    ([first, ...rest]) => [{ ...first!, local: { path: "demo/z.py" } }, ...rest],
    ["high header-mismatch"],
  ],
];

test.each(DISHONEST)("%s is reported", async (_, edit, expected) => {
  expect(await graded(FILES, wheel("2.0", edit))).toEqual(expected);
  expect(await graded(null, wheel("2.0", edit))).toEqual(expected);
});

test.each(DISHONEST)("%s in both releases is no news", async (_, edit) => {
  expect(await graded(wheel("1.0", edit), wheel("2.0", edit))).toEqual([]);
});

test("new content behind an old mismatch is news", async () => {
  const swapped = (version: string, content: string) =>
    wheel(
      version,
      change("a.py", () => content),
    );
  expect(await graded(swapped("1.0", "x = 2\n"), swapped("2.0", "x = 3\n"))).toEqual(["high record-mismatch"]);
});

test("entries hidden from the count are reported", async () => {
  expect(
    await graded(
      FILES,
      wheel("2.0", (entries) => entries, { count: 3 }),
    ),
  ).toEqual(["high hidden-entries"]);
});

test.each([
  row(`demo/a.py,${hash("hex")},6`),
  row(`demo/a.py,${hash("base64")},6`),
  row("demo/a.py,sha256=short,6"),
  row("demo/a.py,,"),
  row(`./demo/a.py,${hash("base64url")},6\r`),
  row(`demo\\a.py,${hash("base64url")},6`),
  row(`demo/,,\ndemo/a.py,${hash("base64url", "stale")},5\ndemo/a.py,${hash("base64url")},6`),
  add("demo-2.0.dist-info/RECORD.jws"),
])("honest oddity %# is tolerated", async (edit) => {
  expect(await graded(FILES, wheel("2.0", edit))).toEqual([]);
});

test("many unlisted members are one finding", async () => {
  const edit: Edit = (entries) => ["b", "c", "d", "e", "f"].reduce((all, name) => add(`demo/${name}.py`)(all), entries);
  const { findings } = await scan(FILES, wheel("2.0", edit));
  expect(findings.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^RECORD does not list .* and 2 more\.$/),
  ]);
});
