import { describe, expect, test } from "@jest/globals";
import { compareApi } from "../../../src/compare/api/compare-api.js";
import { createSources } from "../../../src/compare/sources.js";
import { updateOf } from "../../support/update.js";
import { brief, compare, type Files, parser } from "./support.js";

/** The old release, the new one, and the changes, where `?` stands before the reason that something cannot be told. */
type Case = [old: string | Files, next: string | Files, expected: string[]];

const INIT = "demo/__init__.py";
const pkg = (init: string, modules: Files): Files => ({
  [INIT]: init,
  ...Object.fromEntries(
    Object.entries(modules).map(([name, text]) => [`demo/${name.includes(".") ? name : `${name}.py`}`, text]),
  ),
});
const fn = (parameters: string) => `def f(${parameters}): pass`;
const dataclass = (body: string, options = "") =>
  `from dataclasses import *\nimport dataclasses\n@dataclasses.dataclass${options}\nclass C:\n  ${body.replaceAll("; ", "\n  ")}`;
const lazy = (table: string) =>
  `import importlib\n_TABLE = ${table}\ndef __getattr__(name):\n  return getattr(importlib.import_module(_TABLE[name], __name__), name)`;
const hook = (test: string) => `def __getattr__(name):\n  if ${test}:\n    return 1\n  raise AttributeError(name)`;

const CASES: Record<string, Record<string, Case>> = {
  names: {
    "functions, classes and values": [
      "def f(): pass\nclass C:\n  def m(self): pass\na, b = 1, 2",
      "b = 3",
      ["demo.C", "demo.a", "demo.f"],
    ],
    "private, imported and incidental ones": [
      "import os\nfrom a import b\n_c = 1\nfor d in e: pass\nT = TypeVar('T')\nx = 1\ndel x",
      "",
      [],
    ],
    "dunders are public": ["__version__ = '1'\n__author__ = 'a'", "__version__ = '2'", ["demo.__author__"]],
    "__all__ decides": ["__all__ = ['_a']\n__all__ += ['os']\nimport os\n_a = b = 1", "", ["demo._a", "demo.os"]],
    "one that is now imported": [fn("a"), pkg("from ._impl import f", { _impl: fn("a") }), []],
    "one that is bound conditionally": [
      "a = b = c = 1",
      "try:\n  from x import a\nexcept ImportError:\n  b = 1\ndef f():\n  global c\n  c = 1",
      [],
    ],
    "one left for type checkers": ["a = 1", "if TYPE_CHECKING:\n  a = 1", ["demo.a"]],
    "those that never existed": [
      "import sys\nif TYPE_CHECKING: a = 1\nif sys.version_info[0] < 3: b = 1\nif __name__ == '__main__': c = 1",
      "",
      [],
    ],
  },
  modules: {
    "a package covers its modules": [
      pkg("", { "a/__init__.py": "", "a/b.py": "x = 1", _p: "", "tests/test_a.py": "" }),
      "",
      ["demo.a"],
    ],
    "a top-level module": [{ "a.py": "", "b.py": "" }, { "b.py": "" }, ["a"]],
    "one that became a package or compiled": [
      pkg("", { a: "x = 1", b: "" }),
      pkg("", { "a/__init__.py": "x = 1", "b.abi3.so": "\0" }),
      ["?compiled"],
    ],
    "one kept as an alias": [pkg("", { a: "", b: "" }), pkg("from . import b as a", { b: "" }), []],
    "one that an import hook may serve": [
      pkg("", { a: "" }),
      "import sys\nsys.modules['demo.a'] = sys",
      ["?while the code runs"],
    ],
    "one of a namespace package": [{ "space/a/__init__.py": "" }, { "other.py": "" }, ["space.a"]],
  },
  "re-exports": {
    "of a package's own folder": [
      pkg("from ._a import f, g", { _a: `${fn("a")}\ng = 1` }),
      pkg("from ._a import f", { _a: fn("") }),
      ["demo.f(a) removed", "demo.g"],
    ],
    "through unchanged modules": [
      pkg("from .b import *", { b: "from ._a import f", _a: fn("a") }),
      pkg("from .b import *", { b: "from ._a import f", _a: fn("") }),
      ["demo.b.f(a) removed", "demo.f(a) removed"],
    ],
    "a star, when __all__ shrinks": [
      pkg("from ._a import *", { _a: "__all__ = ['a', 'b']\na = b = 1" }),
      pkg("from ._a import *", { _a: "__all__ = ['a']\na = b = 1" }),
      ["demo.b"],
    ],
    "an __all__ made of others": [
      "a = 1",
      pkg("from ._b import *", {
        _b: "from . import _c\nfrom ._c import *\n__all__ = [*_c.__all__]",
        _c: "__all__ = ['a']\na = 1",
      }),
      [],
    ],
    "a star that carries mere imports": [
      pkg("from ._a import *", { _a: "from os import path\nx = 1" }),
      pkg("from ._a import *", { _a: "x = 1" }),
      [],
    ],
    "an alias of a bound method": [
      "class _A:\n  def m(self, a): pass\nm = _A().m",
      "class _A:\n  def m(self): pass\nm = _A().m",
      ["demo.m(a) removed"],
    ],
    "stars that loop": [
      pkg("from .a import *\nx = 1", { a: "from demo import *" }),
      pkg("from .a import *\nx = 2", { a: "from demo import *" }),
      [],
    ],
  },
  "lazy modules": {
    "a name that leaves its table": [
      pkg(lazy("{'a': '._m', 'b': '._m'}"), { _m: "a = b = 1" }),
      pkg(lazy("{'a': '._m'}"), { _m: "a = b = 1" }),
      ["demo.b"],
    ],
    "a table of lists": [lazy("{'m': ['a', 'b']}"), lazy("{'m': ['a']}"), ["demo.b"]],
    "a name that is still mentioned": [
      "b = 1",
      "MOVED = ['b']\ndef __getattr__(name):\n  return find(name)",
      ["?__getattr__"],
    ],
    "a signature behind a table": [
      pkg(lazy("{'f': '._m'}"), { _m: fn("a") }),
      pkg(lazy("{'f': '._m'}"), { _m: fn("") }),
      ["demo.f(a) removed"],
    ],
    "a table in a stub": [
      pkg("__getattr__ = attach_stub(__file__)", { "__init__.pyi": "from ._m import a as a, b as b" }),
      pkg("__getattr__ = attach_stub(__file__)", { "__init__.pyi": "from ._m import a as a" }),
      ["demo.b"],
    ],
    "a name that moves into a hook": ["a = b = 1", hook("name == 'a'"), ["demo.b"]],
    "a name that leaves a hook": [hook("name in {'a', 'b'}"), hook("name == 'a'"), ["demo.b"]],
    "a hook that may serve anything": ["a = 1", hook("name.islower()"), ["?__getattr__"]],
    "a hook whose table grows": ["a = 1", `T = {'b': 1}\nT.update(more)\n${hook("name in T")}`, ["?__getattr__"]],
  },
  "hidden answers": {
    "a stale stub": ["a = 1", pkg("", { "__init__.pyi": "a: int" }), ["demo.a"]],
    "a stub of a compiled module": [
      pkg("", { "c.so": "1", "c.pyi": "def f(a): ...\ndef g(): ..." }),
      pkg("", { "c.so": "2", "c.pyi": "def f(): ..." }),
      ["demo.c.f(a) removed", "demo.c.g"],
    ],
    "a star from another package": ["a = 1", "from other import *", ["?import *"]],
    "names set by code": ["a = 1", "globals().update(x)", ["?while the code runs"]],
    "a syntax error": ["a = 1", "b = (", ["?not valid Python", "?not valid Python"]],
    "a foreign base": ["class C:\n  def m(self): pass", "from x import B\nclass C(B): pass", ["?another package"]],
    "a class's __getattr__": [
      "class C:\n  def m(self): pass",
      "class C:\n  def __getattr__(self, n): pass",
      ["?__getattr__"],
    ],
    "methods set by code": [
      "class C:\n  def m(self): pass",
      "class C: pass\nfor n in names: setattr(C, n, f)",
      ["?while the code runs"],
    ],
  },
  classes: {
    "members, also behind a standard base": [
      "class C(dict):\n  a = 1\n  def get(self): pass\n  def m(self): pass\n  def __repr__(self): pass\n  def __enter__(self): pass",
      "class C(dict): pass",
      ["demo.C.__enter__", "demo.C.a", "demo.C.m"],
    ],
    "one that moved to a base or an instance": [
      "class C:\n  a = b = 1\n  def m(self): pass",
      "class _B:\n  def m(self): pass\nclass C(_B):\n  def __init__(self): self.a = 1\nC.b = 1",
      [],
    ],
    "an attribute that the constructor set": [
      "class C:\n  def __init__(self):\n    self.a = 1",
      "class C: pass",
      ["demo.C.a"],
    ],
    "a subclass in an unchanged module": [
      pkg("", { _b: "class B:\n  def m(self): pass", c: "from . import _b\nclass C(_b.B): pass" }),
      pkg("", { _b: "class B: pass", c: "from . import _b\nclass C(_b.B): pass" }),
      ["demo.c.C.m"],
    ],
    "a nested class": ["class C:\n  class D:\n    a = 1", "class C:\n  class D: pass", ["demo.C.D.a"]],
    "a lost base": [
      "class B: pass\nclass C(B, ValueError): pass",
      "class B: pass\nclass C: pass",
      ["demo.C<demo.B", "demo.C<ValueError"],
    ],
    "a base that is now further up": [
      "class B: pass\nclass C(B): pass",
      "class B: pass\nclass M(B): pass\nclass C(M): pass",
      [],
    ],
    "an inherited constructor": [
      "class _B:\n  def __init__(self, a): pass\nclass C(_B): pass",
      "class _B: pass\nclass C(_B): pass",
      ["demo.C(a) removed"],
    ],
    "a constructor left to a foreign base": [
      "import x\nclass C(x.B):\n  def __init__(self, a): pass",
      "import x\nclass C(x.B): pass",
      [],
    ],
    "a method that became static": [
      "class C:\n  def m(self, a): pass",
      "class C:\n  @staticmethod\n  def m(a): pass",
      [],
    ],
    "one that inherits from itself": ["class C(D): a = 1\nclass D(C): pass", "class C(D): a = 2\nclass D(C): pass", []],
  },
  "generated constructors": {
    "a new field": [
      dataclass("a: int"),
      dataclass("a: int; b: int; c: int = 1; d: ClassVar[int]; e: int = field(init=False)"),
      ["demo.C(b) required"],
    ],
    "a lost default": [
      dataclass("a: list = field(default_factory=list)"),
      dataclass("a: list = field(repr=False)"),
      ["demo.C(a) required"],
    ],
    "keyword-only fields": [dataclass("a: int"), dataclass("a: int", "(kw_only=True)"), ["demo.C(a) keyword-only"]],
    "one that replaces a written one": [
      "class C:\n  def __init__(self, a, b=1): pass",
      dataclass("a: int; b: int = 1"),
      [],
    ],
    attrs: [
      "import attr\n@attr.s\nclass C:\n  _a = attr.ib()",
      "import attrs\n@attrs.define\nclass C:\n  _a: int\n  b: int",
      ["demo.C(b) required"],
    ],
    NamedTuple: [
      "import typing\nclass C(typing.NamedTuple):\n  a: int\n  b: int",
      "import typing\nclass C(typing.NamedTuple):\n  b: int\n  a: int",
      ["demo.C(a) moved", "demo.C(b) moved"],
    ],
  },
  parameters: {
    removed: [fn("a, b=1, *, c=2"), fn("a"), ["demo.f(b) removed", "demo.f(c) removed"]],
    renamed: [fn("a"), fn("b"), ["demo.f(a) removed", "demo.f(b) required"]],
    "renamed, but never passed by name": [fn("a, /, __b"), fn("c, d"), []],
    moved: [fn("a, b=1"), fn("a, c=1, b=1"), ["demo.f(b) moved"]],
    required: [fn("a=1"), fn("a, *, b"), ["demo.f(a) required", "demo.f(b) required"]],
    "changed in kind": [fn("a, b"), fn("a, /, *, b"), ["demo.f(a) positional-only", "demo.f(b) keyword-only"]],
    absorbed: [fn("a, b=1, *, c=1"), fn("*args, **kwargs"), []],
    "no longer absorbed": [fn("*args, **kwargs"), fn(""), ["demo.f(*args) removed", "demo.f(**kwargs) removed"]],
    harmless: [fn("a, *, b=1, c=2"), fn("a: int = 0, c=3, b=4, d=5"), []],
    "taken by a decorator": [fn("old"), `@renamed(old='new')\n${fn("new")}`, []],
    "behind a decorator that was there": [`@logged\n${fn("a")}`, `@logged\n${fn("")}`, ["demo.f(a) removed"]],
    "the implementation of overloads": [fn("a, b"), `@overload\n${fn("a")}\n${fn("a, b")}`, []],
    "the branch for today's Python": [
      fn("a"),
      `import sys\nif sys.version_info >= (3, 11):\n  ${fn("a")}\nelse:\n  ${fn("")}`,
      [],
    ],
  },
};

const matcherFor = (text: string) => (text.startsWith("?") ? expect.stringContaining(text.slice(1)) : text);

describe.each(Object.entries(CASES))("%s", (_group, cases) => {
  test.each(Object.entries(cases))("%s", async (_name, [old, next, expected]) => {
    const { changes, notChecked } = await compare(old, next);
    expect([...changes.map(brief), ...notChecked.map(({ why }) => why)]).toEqual(expected.map(matcherFor));
  });
});

test.each<[string, string | Files, string | Files, string[]]>([
  [
    "a `__new__` with the old parameters, over an inherited `__init__`",
    "class B:\n  def __init__(self): pass\nclass A(B):\n  def __init__(self, a): pass",
    "class B:\n  def __init__(self): pass\nclass A(B):\n  def __new__(cls, a): pass",
    [],
  ],
  [
    "a `__new__` that takes anything",
    "class B:\n  def __init__(self): pass\nclass A(B):\n  def __init__(self, a): pass",
    "class B:\n  def __init__(self): pass\nclass A(B):\n  def __new__(cls, *args): pass",
    ["demo.A"],
  ],
  ["a namespace that is handed over and ignored", "x = 1", "def _go(names): pass\n_go(locals())", ["demo.x"]],
  ["a namespace that is handed over and used", "x = 1", "def _go(names): names.update(y)\n_go(locals())", []],
  ["a module of tests named `…_test`", { "demo/test/a_test.py": "x = 1" }, { "demo/test/a_test.py": "" }, []],
  [
    "a public `test` package",
    { "demo/test/client.py": "x = 1" },
    { "demo/test/client.py": "" },
    ["demo.test.client.x"],
  ],
])("the names that break with %s", async (_, old, next, expected) => {
  expect((await compare(old, next)).changes.map(({ name }) => name)).toEqual(expected);
});

test("lets the shortest path to the defining class stand for the others", async () => {
  const side = (body: string) => pkg("from .a import A, Z", { a: `class Z:\n  ${body}\nclass A(Z): pass` });
  const { changes } = await compare(side("x = 1"), side("pass"));
  expect(changes.map(({ name, aliasOf }) => [name, aliasOf])).toEqual([
    ["demo.A.x", "demo.Z.x"],
    ["demo.Z.x", undefined],
    ["demo.a.A.x", "demo.Z.x"],
    ["demo.a.Z.x", "demo.Z.x"],
  ]);
});

test("counts a private break as a break, and an addition as none", async () => {
  expect((await compare("_a = 1", "")).code.breaks).toBe(true);
  expect((await compare("a = 1", "a = b = 2")).code.breaks).toBe(false);
});

test("parses no module that cannot pass a change on", async () => {
  const side = (a: string) =>
    pkg("", { a, user: "from .a import f", bystander: "from .other import g", other: "g = 1" });
  const parsed: string[] = [];
  const counting = { parse: (text: string) => (parsed.push(text), parser.parse(text)) };
  compareApi(await updateOf(side(fn("a")), side(fn(""))), createSources(counting));
  expect(parsed.sort()).toEqual(["", fn(""), fn("a"), "from .a import f"]);
});

test("makes no claim about a module that was not fetched", async () => {
  const update = await updateOf(pkg("a = 1", {}), pkg("", {}));
  update.new.members.find(({ path }) => path === INIT)!.read = () => null;
  const { changes, notChecked } = compareApi(update, createSources(parser));
  expect(changes).toEqual([]);
  expect(notChecked[0]).toMatchObject({ what: "the API of `demo`", why: expect.stringContaining("not fetched") });
});

test("survives very long chains of imports, stars and bases", async () => {
  const side = (last: string) => {
    const links = Array.from({ length: 1500 }, (_, n) => [
      `m${n}`,
      `from .m${n + 1} import *\nfrom .m${n + 1} import f, C as B\nclass C(B): pass`,
    ]);
    return pkg("", { ...Object.fromEntries(links), m1500: `${fn(last)}\nclass C: pass` });
  };
  expect((await compare(side("a"), side(""))).changes.map(brief)).toContain("demo.m1500.f(a) removed");
});

describe("missing-module", () => {
  const messages = async (old: string | Files, next: string | Files) => {
    return (await compare(old, next)).findings.map(
      ({ severity, path, line, message }) => `${severity} ${path}:${line} ${message}`,
    );
  };

  test.each(["import demo.gone.deep", "from .gone import x", "from . import gone"])("%s", async (statement) => {
    expect(await messages("", `\n${statement}`)).toEqual([
      `high ${INIT}:2 \`demo\` imports \`demo.gone\`, which the wheel lacks.`,
    ]);
  });

  test("an unchanged module whose import was taken away", async () => {
    const user = "from .gone import x";
    expect(await messages(pkg("", { user, gone: "x = 1" }), pkg("", { user }))).toEqual([
      "medium demo/user.py:1 `demo.user` imports `demo.gone`, which the wheel lacks.",
    ]);
  });

  test.each<[string, string | Files, string | Files]>([
    [
      "guarded or deferred",
      "",
      "try: import demo.gone\nexcept ImportError: pass\nif x: import demo.gone\ndef f(): import demo.gone",
    ],
    ["already missing", "import demo.gone", "import demo.gone\nx = 1"],
    ["of another package", "", "import other.gone"],
    ["of a namespace package", { "space/a.py": "" }, { "space/a.py": "import space.b" }],
    ["of a package that extends its path", "", "__path__ = extend_path(__path__, __name__)\nimport demo.plugin"],
    [
      "a name, or a compiled module",
      "",
      pkg("x = 1", { a: "from . import x, c", "c.cpython-312-x86_64-linux-gnu.so": "\0" }),
    ],
  ])("is quiet about an import that is %s", async (_name, old, next) => {
    expect(await messages(old, next)).toEqual([]);
  });
});

test("modules that lose more names than the limit are a named gap", async () => {
  const names = Array.from({ length: 500 }, (_, n) => `name${n} = 1\n`).join("");
  const facades = Object.fromEntries(Array.from({ length: 250 }, (_, n) => [`demo/_m${n}.py`, "from ._all import *"]));
  const side = (all: string) => ({ "demo/__init__.py": "", "demo/_all.py": all, ...facades });
  expect((await compare(side(names), side(""))).notChecked).toMatchObject([{ what: "the rest of the API changes" }]);
});
