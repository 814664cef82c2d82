import { expect, test } from "@jest/globals";
import fc from "fast-check";
import type { Block, Expression } from "../../../src/python/syntax/tree.js";
import { descendants, dottedName, expressionsOf, flatten } from "../../../src/python/syntax/walk.js";
import { loadPythonParser } from "../../../src/review/workers/python-parser.js";

const parser = await loadPythonParser();

/** Every call of a dotted name, with its line, through all deferred parts. */
function calls({ statements }: Block): string[] {
  return flatten(statements).flatMap((statement) => {
    const parameters = statement.kind === "def" ? (statement.signature.parse()?.parameters ?? []) : [];
    const own = [...expressionsOf(statement), ...parameters.flatMap((parameter) => parameter.default ?? [])]
      .flatMap((expression) => descendants(expression))
      .flatMap((part) => (part.kind === "call" ? `${dottedName(part.callee)}:${part.line}` : []));
    return statement.kind === "def" || statement.kind === "class" ? [...own, ...calls(statement.body.parse())] : own;
  });
}

const valueOf = (text: string): Expression => expressionsOf(parser.parse(`x = ${text}`).statements[0])[0];

test.each<[string, string, string[]]>([
  ["blocks on one line", "if a(): b(); c()\nelse: d()\nclass C: e()", ["a:1", "b:1", "c:1", "d:2", "e:3"]],
  ["colons that open no block", "if x := lambda: a(): b()\nwhile y[1:c()]: pass", ["a:1", "b:1", "c:2"]],
  ["every line end", "a()\r\nb()\rc()\n\fd()", ["a:1", "b:2", "c:3", "d:4"]],
  ["continuation lines", "def f():\n  x = (1 +\n2)\n  y = \\\na()\ndef g(): b()", ["a:5", "b:6"]],
  ["strings and comments that look like code", "'''\ndef f(\n''' # (\n'\\'(' ; a() # \\\nb()", ["a:4", "b:5"]],
  ["code after a docstring", '"""a"""; a(); """b"""', ["a:1"]],
  ["quotes nested in f-strings", `f"{a("#")}{x:'>{b()}}{{"\nc()`, ["a:1", "b:1", "c:2"]],
  [
    "soft keywords as names",
    "match(a())\ncase = b()\ntype(m).x = c()\nprint >> d(), 1",
    ["match:1", "a:1", "b:2", "c:3", "type:3", "d:4"],
  ],
  ["match", "match a():\n  case {1: x} if b(): c()", ["a:1", "b:2", "c:2"]],
  [
    "type parameters with defaults",
    "@a()\nasync def f[T=int](x=b()): c()\nclass C[T=int](d()): pass",
    ["a:1", "b:2", "c:2", "d:3"],
  ],
  [
    "handlers",
    "try: a()\nexcept* (b(), B) as e: c()\nexcept A, B: pass\nelse: d()\nfinally: e()",
    ["b:2", "a:1", "c:2", "d:4", "e:5"],
  ],
  ["names that Python folds", "ｅｘｅｃ(x)", ["exec:1"]],
  ["a long sum", `x = ${"1 + ".repeat(2000)}a()`, ["a:1"]],
])("reads %s", (_name, text, expected) => {
  const block = parser.parse(text);
  expect([block.problem, calls(block)]).toEqual([null, expected]);
});

test.each([
  "import a.b as c, d",
  "from ..a.b import (c as d,\n  e,\n)",
  "from . import a",
  "from a import (b\n as\n c)",
])("reads %j alike with and without the grammar", (text) =>
  expect(parser.parse(text).statements).toEqual(parser.parse(`${text};`).statements),
);

test.each([
  [String.raw`"a\n" '\x41\101\u00e9\q'`, "a\nAAé\\q"],
  [String.raw`r"\n"`, "\\n"],
  [String.raw`b"\u0041\xff"`, "\\u0041\xff"],
  [`f"{{a}}"`, "{a}"],
])("decodes %s", (text, value) => expect(valueOf(text)).toMatchObject({ kind: "string", value }));

test.each<[string, string, string | null, string]>([
  ["a bad statement", "a b c", "syntax", "syntax"],
  ["a bad value", "x = a b", null, "syntax"],
  ["a bad value of an attribute", "x.y = a b", null, "syntax"],
  ["a bad error", "raise a b", null, "syntax"],
  ["a bad decorator", "@a b\ndef f(): pass", null, "syntax"],
  ["bad bases", "class C(a b): pass", null, "syntax"],
  ["an unclosed bracket", "x = (\ny = 1", "syntax", "syntax"],
  ["an unclosed string", "x = '''\ny = 1", "syntax", "syntax"],
  ["deep brackets", `x = ${"[".repeat(5000)}${"]".repeat(5000)}`, null, "nestingDepth"],
])("loses no more than %s", (_name, text, omission, problem) => {
  const block = parser.parse(`first()\n${text}`);
  expect([block.omission, block.problem, calls(block)]).toEqual([omission, problem, ["first:1"]]);
});

test("refuses a file that is too large or too deep", () => {
  expect(parser.parse("#".repeat(4_000_001)).problem).toBe("pythonFileBytes");
  expect(parser.parse(Array.from({ length: 300 }, (_, n) => `${" ".repeat(n)}if a:`).join("\n")).problem).toBe(
    "nestingDepth",
  );
});

test("answers for any text", () => {
  const words =
    "def class if elif else try except with as match case for in lambda from import type async a.b f' ' \" ''' ( ) [ ] { } : = := , ; * ** @ # \\ 1".split(
      " ",
    );
  const piece = fc.oneof(
    fc.constantFrom(...words),
    fc.constantFrom(" ", "\n", "\n  "),
    fc.string({ maxLength: 2, unit: "binary" }),
  );
  const property = fc.property(fc.array(piece, { maxLength: 30, size: "max" }), (pieces) => {
    const block = parser.parse(pieces.join(" "));
    expect([null, "syntax"]).toContain(block.problem);
    calls(block);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
