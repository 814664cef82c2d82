import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { readFileSync } from "node:fs";
import { findContent } from "../../../src/compare/findings/find-content.js";
import { createSources } from "../../../src/compare/sources.js";
import type { Member, Update } from "../../../src/model/distribution.js";
import { limit } from "../../../src/model/limits.js";
import { RULES } from "../../../src/model/rules.js";
import { loadPythonParser } from "../../../src/review/workers/python-parser.js";
import { updateOf } from "../../support/update.js";
import { alarmsFor, init, scan, scanUpdate } from "./scanning.js";

test("docs/rules.md has a row for every rule, and for no other", () => {
  const page = readFileSync(new URL("../../../docs/rules.md", import.meta.url), "utf8");
  const documented = [...page.matchAll(/^\| `([a-z-]+)` /gm)].map(([, id]) => id);
  expect(documented.toSorted()).toEqual(Object.keys(RULES).toSorted());
});

test("past a few findings of a kind, one counts the rest", async () => {
  const files = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`hook${n}.pth`, `import m${n}\n`]));
  const { findings } = await scan({}, files);
  expect(findings).toHaveLength(5);
  expect(findings.at(-1)).toMatchObject({ severity: "high", message: expect.stringContaining("26 more findings") });
});

/** An update that adds one file, with some of that member's fields replaced. */
async function adding(path: string, fields: Partial<Member>, partial: boolean): Promise<Update> {
  const update = await updateOf({}, { [path]: "text" });
  Object.assign(
    update.new.members.find((member) => member.path === path)!,
    fields,
  );
  return { ...update, new: { ...update.new, partial } };
}

test("a ranged read names the rules that it could not apply", async () => {
  const unfetched = { read: () => null, head: () => null, digest: () => null };
  const { findings, notChecked } = await scanUpdate(await adding("demo/fast.so", unfetched, true));
  expect(findings.map(({ rule }) => rule)).toEqual(["compiled-extension"]);
  expect(notChecked.map(({ what }) => what)).toEqual([
    expect.stringMatching(/`disguised-binary`.* on `demo\/fast\.so`/),
    expect.stringContaining("`header-mismatch`"),
  ]);
});

test("a module past the limits is not checked", async () => {
  const oversized = { size: limit("memberBytes") + 1, read: () => null };
  const { notChecked } = await scanUpdate(await adding("demo/a.py", oversized, false));
  expect(notChecked).toEqual([
    { what: expect.stringContaining("`encoded-blob`"), why: expect.stringContaining("limit of 64 MB") },
    { what: "some calls in `demo/a.py`", why: expect.stringContaining("limit of 4 MB") },
  ]);
});

test("a statement that does not parse is not checked, and the others are", async () => {
  const { findings, notChecked } = await scan({}, init("import os\nos.system('true') $\nos.popen('true')"));
  expect(findings).toMatchObject([{ rule: "import-process", line: 3 }]);
  expect(notChecked).toEqual([{ what: "some calls in `demo/__init__.py`", why: "not valid Python 3" }]);
});

const chain = (count: number, write: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => write(n)).join("\n");

test.each([
  ["blocks", chain(300, (n) => `${" ".repeat(n)}if f():`)],
  ["aliases", `import os\na0 = os.system\n${chain(500, (n) => `a${n + 1} = a${n}`)}\na500('true')`],
])("%s nested past the limit are not checked", async (_, source) => {
  expect((await scan({}, init(source))).notChecked).toMatchObject([{ why: expect.stringContaining("nesting") }]);
});

test("a long chain of calls is followed to its end", async () => {
  const source = `import os\ndef f0(): os.system('true')\n${chain(1_000, (n) => `def f${n + 1}(): f${n}()`)}\nf1000()`;
  expect(await alarmsFor(source)).toEqual(["import-process"]);
});

test("any mix of statements gets an answer, and a release is no news against itself", async () => {
  const name = fc.constantFrom("a", "b", "os", "self", "exec", "os.system", "os.environ", "requests.post", "a.b");
  const { value } = fc.letrec<{ value: string }>((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      name,
      fc.constantFrom("'true'", "'~/.ssh/id_rsa'", "base64.b64decode", "threading.Thread", "super()", "getattr", "("),
      fc
        .tuple(
          fc.constantFrom("X(Y)", "X[Y]", "[X, Y]", "X + Y", "lambda a: X", "X(target=Y).start()"),
          tie("value"),
          tie("value"),
        )
        .map(([shape, x, y]) => shape.replace("X", x).replace("Y", y)),
    ),
  }));
  const shapes = [
    "N = V",
    "V",
    "def a(b): return V",
    "class b(N):\n def __init__(self): N = V",
    "from . import *",
    "@V\ndef b(): V",
  ];
  const statement = fc
    .tuple(fc.constantFrom(...shapes), name, value)
    .map(([s, n, v]) => s.replaceAll("N", n).replaceAll("V", v));
  const parser = await loadPythonParser();
  await fc.assert(
    fc.asyncProperty(fc.array(statement, { maxLength: 8 }), async (statements) => {
      const source = statements.join("\n");
      findContent(await updateOf(init(""), init(source)), createSources(parser));
      const update = await updateOf(init(source), init(`# moved down\n${source}`));
      expect(findContent(update, createSources(parser)).findings).toEqual([]);
    }),
    { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 60) },
  );
});
