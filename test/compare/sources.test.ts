import { expect, test } from "@jest/globals";
import { createSources } from "../../src/compare/sources.js";
import { loadPythonParser } from "../../src/review/workers/python-parser.js";
import { updateOf } from "../support/update.js";

const sources = createSources(await loadPythonParser());

test("maps dotted names to the files that Python would import", async () => {
  const paths =
    "a.py a/__init__.py a/b.pyi a/b.py a/c/__init__.pyi a/c.abi3.so a/__pycache__/b.cpython-312.pyc a/no-name.py ns/d.py {data}/purelib/e.py {data}/scripts/f.py";
  const update = await updateOf(null, Object.fromEntries(paths.split(" ").map((path) => [path, ""])));
  const found = [...sources.modules(update.new).values()].map(({ name, source, stub, compiled }) => {
    return [name, ...[source, stub, compiled].flatMap((member) => member?.installPath ?? [])].join(" ");
  });
  expect(found.sort()).toEqual([
    "a a/__init__.py",
    "a.b a/b.py a/b.pyi",
    "a.c a/c/__init__.pyi a/c.abi3.so",
    "e e.py",
    "ns",
    "ns.d ns/d.py",
  ]);
});

test("parses equal content once", async () => {
  const { old, new: next } = await updateOf({ "a.py": "x = 1" }, { "b.py": "x = 1" });
  expect(sources.parse(old!.members[0])).toBe(sources.parse(next.members[0]));
});
