import { describe, expect, test } from "@jest/globals";
import { brief, type Files } from "../compare/api/support.js";
import { linesOf, marked, search as searchFor, updated } from "./support.js";

const shared = `
from demo.client import Client, connect
from demo import util, client
__version__ = metadata.version("demo")
default = Client()
`;
const OLD = {
  "demo/__init__.py": `${shared}from demo.util import quote\n`,
  "demo/legacy/__init__.py": "",
  "demo/legacy/deep.py": "def f(): pass",
  "demo/_private.py": "import json\ndef gone(): pass\ndef kept(): pass",
  "demo/util.py": `
__all__ = ["quote", "unquote", "hidden", "join"]
def quote(text): pass
def unquote(text): pass
def hidden(): pass
def join(a, b, c=None): pass
def spread(a, **options): pass
def absorb(a, b=1): pass
def rename(old): pass
def start(name=None, port=1): pass
`,
  "demo/client.py": `
class Client:
    encoder = None
    def __init__(self, url="", proxies=None, timeout=5):
        self.pool = []
    def close(self): pass
    def get(self, path, verify=True): pass
    def __call__(self, a, b=1): pass
    @classmethod
    def build(cls, fast=False): pass
class Error(Exception):
    def explain(self): pass
def connect(host): pass
`,
};
const NEW = {
  "demo/__init__.py": shared,
  "demo/_private.py": "def kept(): pass",
  "demo/util.py": `
__all__ = ["unquote", "join"]
def unquote(text): pass
def hidden(): pass
def join(a, *, b, c=None): pass
def spread(a, *, known=1): pass
def absorb(a, **options): pass
def rename(new): pass
def start(api_level, name=None, port=1): pass
`,
  "demo/client.py": `
class Client:
    def __init__(self, url="", timeout=5): pass
    def get(self, path): pass
    def __call__(self, a): pass
    @classmethod
    def build(cls): pass
class Error(Exception): pass
def connect(host, port): pass
`,
};

const update = await updated(OLD, NEW);
const search = (files: string | Files, updates = [update]) => searchFor(files, updates);

/** Exactly the lines that end in `#!` are uses. */
const CASES: Record<string, Record<string, string | Files>> = {
  "a parameter put in front": {
    "the old order": "from demo.util import start\nstart('a') #!\nstart(name) #!\nstart(name='a') #!",
    "the new order": "from demo import util\nutil.start(util.APILevel.TWO, 'a')\nutil.start(2, name='a')",
  },
  imports: {
    "a removed name, and not its later uses": "from demo.util import quote #!\nquote('a')",
    "the line of the name": "from demo.util import (\n  unquote,\n  quote as q, #!\n)",
    "a removed module and its submodules":
      "import demo.legacy #!\nimport demo.legacy.deep as d #!\nfrom demo.legacy.deep import f #!",
    "a removed module as a name": "from demo import legacy #!\nimport demo\ndemo.legacy.deep.f() #!",
    "private and merely imported names":
      "from demo._private import gone #!\nfrom demo._private import json #!\nfrom demo._private import kept",
    "aliases and chains":
      "import demo.util\nimport demo.util as u\nv = u\ndemo.util.quote #!\nu.quote #!\nv.quote #!\nu.unquote",
    "a chain over lines": "import demo\n(demo\n  .util\n  .quote #!\n)",
    "a star import": "from demo.util import *\nquote('a') #!\nhidden() #!\nunquote('a')\njoin(1, 2) #!\nrename(old=1)",
    "a star import, overridden": "from demo.util import *\ndef quote(): pass\nquote()",
    "an import in a function or method":
      "def f():\n  import demo.legacy #!\nclass A:\n  def m(self):\n    from demo import quote #!",
    "under the main guard": "if __name__ == '__main__':\n  from demo import quote #!",
    "for type checkers": "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n  from demo import quote",
    "two statements on a line": "import demo; demo.quote #!",
    "a name that never existed": "from demo import never\nimport demo.nowhere",
  },
  places: {
    "decorators, defaults, annotations and bases":
      "import demo\n@demo.quote #!\ndef f(\n  a=demo.quote, #!\n  b: demo.quote = 1, #!\n): pass\nclass A(demo.quote): pass #!",
    "f-strings, lambdas and comprehensions":
      "import demo\nf'{demo.quote(1)}' #!\nlambda: demo.quote #!\n[demo.quote(x) for x in y] #!",
    "handlers and patterns":
      "import demo\ntry: f()\nexcept demo.quote: pass #!\nmatch x:\n  case demo.quote(): pass #!",
    "an augmented assignment": "import demo\ndemo.quote += 1 #!",
    "comments and strings": "import demo\n# demo.quote\n'demo.quote'\nx = '''\nfrom demo import quote\n'''",
  },
  shadows: {
    "parameters, locals and loops":
      "import demo\ndef f(demo): demo.quote\ndef g():\n  demo = 1\n  demo.quote\ndef h():\n  for demo in x:\n    demo.quote",
    "a local that is bound further down": "import demo\ndef f():\n  while x:\n    demo.quote\n    demo = g()",
    "lambdas and comprehensions": "import demo\nlambda demo: demo.quote\n[demo.quote for demo in x]",
    "a later rebinding": "import demo\ndemo.quote #!\ndemo = wrap()\ndemo.quote",
    "a class attribute hides nothing from methods":
      "import demo\nclass A:\n  demo = f()\n  demo.quote\n  def m(self): demo.quote #!",
    "an enclosing function": "import demo\ndef f(demo):\n  def g(): demo.quote",
    "a shim that puts the name back": "import demo\ndemo.quote = mine\ndemo.quote(1)\ndef f(): demo.quote(1)",
    "a shim before an import": "import demo.util\ndemo.util.quote = mine\nfrom demo.util import quote",
    "a shim in another file": { "a.py": "import demo\ndemo.quote = mine", "b.py": "import a, demo\ndemo.quote(1)" },
  },
  guards: {
    "except ImportError": "try:\n  from demo import quote\nexcept ImportError:\n  quote = None",
    "a tuple, a bare except, and Exception":
      "try: import demo.legacy\nexcept (OSError, ModuleNotFoundError): pass\ntry: import demo.legacy\nexcept: pass\ntry: import demo.legacy\nexcept Exception: pass",
    "a handler of something else": "try:\n  import demo.legacy #!\nexcept ValueError: pass",
    "ModuleNotFoundError does not catch a missing name":
      "try:\n  from demo import quote #!\nexcept ModuleNotFoundError: pass",
    "a handler that raises again":
      "try:\n  from demo import quote #!\nexcept ImportError:\n  raise RuntimeError('install demo')",
    "a fallback that does not run":
      "try:\n  from demo.util import unquote\nexcept ImportError:\n  from demo import quote",
    "a fallback that is broken too":
      "try:\n  from demo.util import quote #!\nexcept ImportError:\n  from demo import quote #!",
    "what follows a caught failure":
      "import demo\ntry:\n  import demo.legacy\n  demo.legacy.deep\nexcept ImportError: pass\nelse:\n  demo.quote",
    "an optional dependency": "try:\n  import demo\nexcept ImportError:\n  demo = None\ndef f(): demo.quote #!",
    "except AttributeError and TypeError":
      "import demo\ntry: demo.quote\nexcept AttributeError: pass\ntry: demo.connect('h')\nexcept TypeError: demo.connect('h', 1)",
    "except Exception around working code":
      "import demo\ndef f():\n  try:\n    demo.connect('h') #!\n    demo.quote() #!\n  except Exception:\n    demo.quote #!",
    "a function defined in a try": "import demo\ntry:\n  def f(): import demo.legacy #!\nexcept ImportError: pass",
    "contextlib.suppress":
      "import contextlib\nwith contextlib.suppress(ImportError):\n  import demo.legacy\nwith contextlib.suppress(KeyError):\n  import demo.legacy #!",
    hasattr:
      "import demo\nif hasattr(demo, 'quote'):\n  demo.quote\nhasattr(demo, 'quote') and demo.quote\ndemo.quote if hasattr(demo, 'quote') else 1\ndemo.quote #!",
    "hasattr of a class or instance":
      "from demo import Client\nc = Client()\nif hasattr(c, 'close'): c.close()\nif hasattr(other, 'x'): c.close() #!",
    "the package's version":
      "import demo\nif demo.__version__ < '2':\n  demo.quote\nOLD = parse(demo.__version__) < parse('2')\ndef f():\n  if OLD: demo.quote\n  if other: demo.quote #!",
    "the installed version":
      "import demo\nfrom importlib.metadata import version\nif version('demo').startswith('1.'):\n  from demo import quote",
    "a version flag of another file": {
      "compat.py": "from demo import __version__\nV2 = int(__version__.split('.')[0]) >= 2",
      "a.py": "from compat import V2\nif not V2:\n  from demo import quote",
    },
    "the branch for later releases":
      "import demo\nif demo.__version__ < '1':\n  demo.quote\nelse:\n  demo.quote #!\nif '1' <= demo.__version__:\n  demo.quote #!\nelse:\n  demo.quote",
    "an early return": "import demo\ndef f():\n  if not hasattr(demo, 'quote'): return\n  demo.quote",
    "an option that happens to be called version": "if args.version:\n  import demo.legacy #!",
    "a branch for dead Pythons":
      "import sys\nif sys.version_info >= (3, 8):\n  import demo.legacy #!\nelse:\n  import demo.legacy",
  },
  calls: {
    "a removed keyword, on its line":
      "import demo\ndemo.Client(\n  timeout=1,\n  proxies={}, #!\n)\ndemo.Client('u', timeout=1)",
    "a position that now means something else": "import demo\ndemo.Client('u',\n  None) #!",
    "a missing argument, on the first line": "import demo\ndemo.connect( #!\n  'h',\n)",
    "now keyword-only": "from demo.util import join\njoin(1, 2) #!\njoin(1, b=2)",
    "a renamed parameter": "from demo.util import rename\nrename(1)\nrename(\n  old=1, #!\n)",
    "a lost **kwargs": "from demo.util import spread\nspread(1, other=2) #!\nspread(1, known=2)",
    "absorbed by name, but not by position": "from demo.util import absorb\nabsorb(1, b=2)\nabsorb(1, 2) #!",
    "unpacked arguments may fill anything": "import demo\ndemo.connect(*a)\ndemo.connect('h', **k)\ndemo.Client(**k)",
    "a literal mapping":
      "import demo\ndemo.Client(**{'proxies': 1}) #!\noptions = dict(\n  proxies=1, #!\n)\ndemo.Client(**options) #!",
    "a mapping that loses the key":
      "import demo\noptions = {'proxies': 1}\noptions.pop('proxies')\ndemo.Client(**options)",
    "a call that was already broken": "import demo\ndemo.Client(proxies=1, nonsense=2)",
    "an alias, inside a function": "from demo import connect as dial\ndef f(): dial('h') #!",
    "class methods, unbound methods and __call__":
      "from demo import Client\nClient.build(fast=1) #!\nc = Client()\nClient.get(c, '/')\nClient.get(c, '/', False) #!\nc(1)\nc(1, 2) #!",
    "functools.partial":
      "import demo, functools\nfunctools.partial(demo.Client, proxies=1) #!\nfunctools.partial(demo.connect, 'h')",
  },
  instances: {
    "assigned, chained and walrus":
      "import demo\nc = demo.Client()\nc.close() #!\nc.pool #!\ndemo.Client().close() #!\nif (d := demo.Client()):\n  d.get('/', verify=0) #!",
    "with and async with":
      "from demo import Client\nwith Client() as c: c.close() #!\nasync def f():\n  async with Client() as d, other() as e:\n    d.close() #!\n    e.close()",
    annotations:
      "from demo import Client\ndef f(a: Client, b: 'Client', c: Client | None, d: Optional[Client], e: list[Client], *g: Client):\n  a.close() #!\n  b.close() #!\n  c.close() #!\n  d.close() #!\n  e.close()\n  g.close()",
    "a caught exception": "from demo.client import Error\ntry: f()\nexcept Error as e:\n  e.explain() #!",
    "one of the package's own": "import demo\ndemo.default.close() #!",
    "one that is rebound": "from demo import Client\nc = Client()\nc = wrap(c)\nc.close()",
    "the result of a method": "from demo import Client\nClient().get('/').close()",
    "a global that a function sets":
      "import demo\nc = None\ndef start():\n  global c\n  c = demo.Client()\ndef stop(): c.close() #!",
    "a factory":
      "import demo\ndef make():\n  c = demo.Client()\n  return c\ndef typed() -> demo.Client: ...\nmake().close() #!\ntyped().close() #!",
    "a setting that no longer does anything": "import demo\nc = demo.Client()\nc.encoder = E #!\nc.mine = 1",
    "attributes of self":
      "import demo\nclass A:\n  shared = demo.Client()\n  def __init__(self, given: demo.Client):\n    self.c = demo.Client()\n    self.given = given\n  @property\n  def p(self): return self.c\n  def m(self):\n    self.c.close() #!\n    self.given.close() #!\n    self.shared.close() #!\n    self.p.close() #!\n    self.close()",
  },
  subclasses: {
    "self, cls and super":
      "from demo import Client\nclass A(Client):\n  def m(self):\n    self.close() #!\n    super().close() #!\n  @classmethod\n  def n(cls): cls.encoder #!\n  @staticmethod\n  def s(x): x.close()",
    "members of its own":
      "from demo import Client\nclass A(Client):\n  def __init__(self): self.pool = 1\n  def close(self):\n    super().close() #!\n  def get(self, path, verify): pass\n  def m(self): self.close(), self.pool, self.get('/', verify=1)",
    "the base's constructor":
      "from demo import Client\nclass A(Client):\n  def __init__(self, proxies, **k):\n    super().__init__(proxies=proxies) #!\n    Client.__init__(self, 'u')\n    Client.__init__(self, proxies=1) #!\n    super().__init__(**k)\nA(proxies=1)",
    "an inherited constructor":
      "from demo import Client\nclass A(Client): pass\nclass B(A): pass\nB(proxies=1) #!\nB().close() #!",
    "a mixin that may have anything":
      "from demo import Client\nfrom other import Mixin\nclass A(Mixin, Client):\n  def m(self): self.close(), self.get('/', verify=1)",
    "a mixin of the repository": {
      "mixin.py": "class M:\n  def close(self): pass",
      "a.py":
        "from mixin import M\nfrom demo import Client\nclass A(M, Client):\n  def m(self):\n    self.close()\n    self.encoder #!",
    },
  },
  "the repository's own modules": {
    "an instance from another file": {
      "src/app/__init__.py": "from .ext import client",
      "src/app/ext.py": "import demo\nclient = demo.Client()",
      "src/app/views.py": "from . import client\nclient.close() #!",
      "tests/test_a.py": "import app.ext\napp.ext.client.close() #!",
    },
    "a re-export is reported where it breaks": {
      "compat.py": "from demo import quote #!\nfrom demo import Client",
      "a.py": "from compat import *\nfrom compat import quote\nClient(proxies=1) #!",
    },
    "a base class from another file": {
      "app/base.py": "import demo\nclass Base(demo.Client): pass",
      "app/a.py": "from app.base import Base\nclass A(Base):\n  def m(self): self.close() #!",
    },
    "a relative import of the same name": {
      "app/demo/util.py": "def quote(): pass",
      "app/a.py": "from .demo.util import quote",
    },
    "a package of the same name at the root": { "demo/__init__.py": "quote = 1", "app/a.py": "from demo import quote" },
    "a package of the same name in src": {
      "src/demo/__init__.py": "quote = 1",
      "tests/a.py": "from demo import quote",
    },
    "a module of the same name beside a script": {
      "tools/demo.py": "quote = 1",
      "tools/a.py": "from demo import quote",
      "b.py": "from demo import quote #!",
    },
    "a module of the same name inside a package": {
      "app/__init__.py": "",
      "app/demo.py": "",
      "app/a.py": "from demo import quote #!",
    },
    "a wrapper named after the package": { "lib/demo.py": "from demo import quote #!" },
    "a folder of the same name that is no package": { "demo/build.py": "", "a.py": "from demo import quote #!" },
    "imports that loop": {
      "a.py": "import demo\nfrom b import *\nfrom b import x\nx.close(), y.close()",
      "b.py": "from a import *\nfrom a import x",
    },
  },
};

describe.each(Object.entries(CASES))("%s", (_group, cases) => {
  test.each(Object.entries(cases))("%s", (_name, source) => {
    const { packages, notChecked } = search(source);
    expect(linesOf(packages[0].impact)).toEqual(marked(source, "#!"));
    expect(notChecked).toEqual([]);
  });
});

test("names each use as the repository reaches it, and lists the modules that it imports", () => {
  const [{ impact, modules }] = search({
    "a.py": "import demo.util, os\nfrom demo.legacy.deep import f\ndemo.Client(proxies=1).close()\ndemo.connect('h')",
  }).packages;
  expect(impact.map(brief).sort()).toEqual([
    "demo.Client(proxies) removed",
    "demo.Client.close",
    "demo.connect(port) required",
    "demo.legacy",
  ]);
  expect(modules).toEqual(["demo.client", "demo.legacy.deep", "demo.util"]);
});

test("keeps apart two packages that share a namespace", async () => {
  const first = await updated({ "space/one/__init__.py": "a = 1" }, { "space/one/__init__.py": "" }, "one");
  const second = await updated({ "space/two/__init__.py": "" }, { "elsewhere.py": "" }, "two");
  const { packages } = search({ "a.py": "import space.one, space.three\nspace.one.a\nimport space.two" }, [
    first,
    second,
  ]);
  expect(packages.map(({ impact }) => impact.map(brief))).toEqual([["space.one.a"], ["space.two"]]);
});

test("says which files it could not read whole, and only of those that can matter", () => {
  const { packages, notChecked } = search({ "a.py": "print 'a' 1\nfrom demo import quote", "b.py": "print 'b' 1" });
  expect(packages[0].impact).toHaveLength(1);
  expect(notChecked).toEqual([{ what: "some uses in `a.py`", why: "the source is not valid Python 3" }]);
});

test.each([
  ["aliases", (n: number) => `a${n + 1} = a${n}`],
  ["calls", (n: number) => `def a${n + 1}(): return a${n}()`],
  ["subclasses", (n: number) => `class a${n + 1}(a${n}): pass`],
])("survives a very long chain of %s", (_name, step) => {
  const text = [
    "from demo import Client as a0",
    ...Array.from({ length: 3000 }, (_, n) => step(n)).reverse(),
    "a3000().close()",
    "a0().close()",
  ];
  expect(search({ "a.py": text.join("\n") }).packages[0].impact.at(-1)?.line).toBe(3003);
});

test("stops at the limit on evaluated source, in a way that fails the gate", () => {
  const text = `from demo import quote\n#${"x".repeat(3_900_000)}`;
  const { packages, notChecked } = search(Object.fromEntries(Array.from({ length: 27 }, (_, n) => [`m${n}.py`, text])));
  expect(packages[0].impact).toHaveLength(25);
  expect(notChecked).toEqual([
    { what: "uses in 2 Python files", why: expect.stringContaining("limit of 100 MB"), hidesUses: true },
  ]);
});
