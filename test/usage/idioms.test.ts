// Each case is Python. A line that ends in `#!` breaks with the new release, and one that ends in `#?` may.
import { describe, expect, test } from "@jest/globals";
import { withoutFilters } from "../../src/python/semantic/filters.js";
import { linesOf, marked, repositoryOf, search, updated } from "./support.js";

const release = (isOld: boolean) => {
  const either = (old: string, next = "") => (isOld ? old : next);
  return {
    "demo/__init__.py": `
from demo.core import *
from demo._versions import __version__
${either("def gone(): pass")}
${either("class Gone:\n    def default(self): pass")}
${either("from demo.core import lenient as agent", "from demo.core import encode as agent")}
def __getattr__(name):
    if name == "Settings":
        ${either("return Client", "raise ImportError('moved')")}
    raise AttributeError(name)
`,
    "demo/_versions.py": `__version__ = "${either("1.0", "2.0")}"`,
    "demo/core.py": `
from contextlib import contextmanager
from typing import Iterator, Optional, Protocol, Self
class Client:
    def __init__(self, url=None, ${either("proxies=None")}): self.status = self.reason = self.headers = self.body = None
    ${either("cookie_jar = strict = None")}
    ${either("def close(self): pass")}
    def __enter__(self) -> Self: ...
    def __exit__(self, *error): ...
    def copy(self) -> "Client": ...
class Secure(Client):
    def __init__(self, key=None, **options): super().__init__(**options)
class App:
    def client(self): return Client()
    def maybe(self) -> Optional[Client]: ...
    def all(self) -> list[Client]: ...
    async def later(self) -> Client: ...
    @property
    def default(self): return Client()
    @contextmanager
    def streams(self) -> Iterator[tuple[${either("int, int", "int, int, int")}]]: ...
class Handler:
    def run(self):
        self.prepare(Client())
        ${either("self.before_send()")}
        self.send_request(${either("1", "1, 2")})
    def prepare(self, client: Client): pass
    def before_send(self): pass
    def send_request(self, ${either("a", "a, b")}): pass
class Connection:
    ${either("pass", "is_closed = False")}
class Pool:
    def __init__(self): pass
    def new_connection(self): return Connection()
    def get(self): return self.new_connection()${either("", ".is_closed")}
class Base:
    def write(self, data): ...
class Writes(Protocol):
    def write(self, data): ...
class Stream(Base):
    ${either("mode = ")}size = 1
    def write(self, data, flush=False): pass
def by_base() -> ${either("Stream", "Base")}: ...
def by_protocol() -> ${either("Stream", "Writes")}: ...
def made(): return ${either("Stream", "Base")}()
def encode(text) -> ${either("bytes", "str")}: ...
def fetch(url, ${either("timeout=1", "method")}, **options): pass
def lenient(${either("mode=1, ")}**options): options.get("mode")
def deaf(${either("mode=1, ")}**options): pass
`,
  };
};

const CASES: Record<string, Record<string, string | Record<string, string>>> = {
  bindings: {
    "a base that is gone, and not what was inherited from it":
      "from demo import Gone #!\nclass A(Gone):\n  def f(self): super().default()\nA().default()",
    "a name made by format":
      "import importlib, demo\nimportlib.import_module('{1}.{0}'.format('core', 'demo')).Client().close() #!",
    "a format with a named field is unknown": "import demo\nif '{a}'.format(a='x') == 'x': demo.gone #!",
    "a later binding wins": "import demo\nc = demo.Client()\nc = other()\nc.close()",
    "either branch": "import demo\nif x: c = demo.Client()\nelse: c = None\nc.close() #!",
    "a value that nests deeper on each turn of a loop":
      "import demo\nrows = [[x]]\nfor a in b:\n  for c in d:\n    rows = list(zip(*rows))\ndemo.Client().close() #!",
    unpacking: "import demo\na, b = demo.Client(), demo.App()\na.close() #!\nb.client",
    "a loop": "import demo\nfor c in [demo.Client()]:\n  c.close() #!",
    "a comprehension's variable stays inside":
      "import demo\nc = other\n[c.close() for c in [demo.Client()]] #!\nc.close()",
    "a parameter hides an import": "import demo\ndef f(demo): demo.gone",
    "a class's names are not its methods'": "import demo\nclass A:\n  demo = 1\n  def f(self): demo.gone #!",
    global: "def load():\n  global demo\n  import demo\ndef f(): demo.gone #!",
    nonlocal: "import demo\ndef f():\n  c = None\n  def g():\n    nonlocal c\n    c = demo.Client()\n  c.close() #!",
    "an attribute of self":
      "import demo\nclass A:\n  def __init__(self): self.c=demo.Client()\n  def f(self): self.c.close() #!",
    "a list that is made from itself":
      "import demo\na = [demo.Client()]\nwhile x:\n  a = a + a\nfor c in a: c.close() #!",
    "a generator that yields from itself":
      "import demo\ndef each():\n  yield demo.Client()\n  yield from each()\nfor c in each(): c.close() #!",
  },
  "returned objects": {
    "by body, annotation and property":
      "from demo import App\na = App()\na.client().close() #!\na.maybe().close() #!\na.default.close() #!\na.all()[0].copy().close() #!",
    "with and await":
      "import demo\nasync def f():\n  with demo.Client() as c: c.close() #!\n  (await demo.App().later()).close() #!",
    "another type": "import demo\ndemo.encode('a').decode() #!\ndemo.encode('a').upper()",
    "a longer tuple": "import demo\nwith demo.App().streams() as (a, b): pass #!",
    "a fixture": {
      "conftest.py": "import demo, pytest\n@pytest.fixture\ndef client(): yield demo.Client()",
      "test_a.py": "def test_it(client): client.close() #!",
    },
  },
  subclasses: {
    "a parameter typed by the base":
      "import demo\nclass H(demo.Handler):\n  def prepare(self, client): client.close() #!",
    "an override that no longer fits": "import demo\nclass H(demo.Handler):\n  def send_request(self, a): pass #!",
    "one that is no longer called": "import demo\nclass H(demo.Handler):\n  def before_send(self): pass #!",
    "one that the subclass calls":
      "import demo\nclass H(demo.Handler):\n  def before_send(self): pass\n  def prepare(self, c): self.before_send()",
    "a mixin": {
      "mixin.py": "class M:\n  def stop(self): super().close() #!",
      "a.py": "import demo, mixin\nclass C(mixin.M, demo.Client): pass",
    },
    "a mixin that comes later has it":
      "import demo\nclass M:\n  def close(self): pass\nclass C(demo.Client, M): pass\nC().close()",
    "an object of its own, where the base expects one of the package's":
      "import demo\nclass Mine: pass #!\nclass P(demo.Pool):\n  def new_connection(self): return Mine()",
  },
  keywords: {
    "forwarded in the package": "import demo\ndemo.Secure(key=1, url='')\ndemo.Secure(proxies=1) #!",
    "forwarded here":
      "import demo\ndef make(**options): return demo.Client(**options)\nmake(proxies=1) #!\nmake(url='')",
    "a missing argument beside **kwargs": "import demo\ndemo.fetch('u') #!",
    "one that is still read, and one that is not": "import demo\ndemo.lenient(mode=2)\ndemo.deaf(mode=2) #?",
    "one that is added for old releases only":
      "import demo\no = {}\nif unknown(demo.__version__): o['proxies'] = 1\ndemo.Client(**o)",
    "a name that leads elsewhere": "import demo\ndemo.agent(mode=1) #!",
  },
  strings: {
    "patches and imports":
      "from unittest import mock\nimport demo\nmock.patch('demo.gone') #!\nmock.patch('demo.gone', create=True)\ngetattr(demo, 'gone') #!\ngetattr(demo, 'gone', None)",
    "a setting": "BACKEND = 'demo.core.Client.close' #!\nlogging.getLogger('demo.gone')",
  },
  guards: {
    "a hook that raises": "from demo import Settings #!",
    "Python's version": "import sys, demo\nif sys.version_info >= (3,): demo.gone #!\nelse: demo.gone",
    "six's flag": "import six, demo\nif six.PY2: demo.gone\nelse: demo.gone #!",
    "another platform, and a main guard":
      "import sys, demo\nif sys.platform == 'win32': demo.gone #!\nif __name__ == '__main__': demo.gone #!",
    skipIf:
      "import demo, unittest\n@unittest.skipIf(demo.__version__ >= '2', '')\ndef a(): demo.gone\n@unittest.skipUnless(demo.__version__ >= '2', '')\ndef b(): demo.gone #!",
    "a fallback that is never needed":
      "import demo\ntry:\n  from demo import App\n  App()\nexcept ImportError: demo.gone",
    "a name that is left at None": "try: from demo import gone\nexcept ImportError: gone = None\ndef f(): gone() #!",
    "the same, with a flag":
      "try:\n  from demo import gone\nexcept ImportError:\n  gone = None\n  OLD = False\ndef f(): gone()",
    "a stub in one test": {
      "test_a.py": "import demo\ndef test_a():\n  demo.gone = f\n  demo.gone()\ndef test_b(): demo.gone() #!",
    },
  },
  "annotations that became wider": {
    "to a base class": "import demo\ns = demo.by_base()\ns.size\ns.write(1, flush=True)\ns.mode #!",
    "to a protocol": "import demo\ns = demo.by_protocol()\ns.size = 2\ns.write(1, True)\ns.mode #!",
    "an object that really is of the base class": "import demo\ndemo.made().size #!",
  },
  "objects that cannot be traced": {
    "a distinctive name": "import demo\ndef f(x):\n  x.cookie_jar #?\n  x.close()",
    "in a file without the package": "def f(x, test_client):\n  x.cookie_jar\n  test_client.cookie_jar #?",
    "another package's object": "import other\nclient = other.Session()\nclient.cookie_jar",
    "a name that is ours too": "import demo\nclass A:\n  def cookie_jar(self): pass\ndef f(x): x.cookie_jar",
    "the shape of a class":
      "import demo\ndef f(r):\n  r.status, r.reason, r.headers, r.body\n  r.strict #?\ndef g(r): r.strict",
  },
};

const update = await updated(release(true), release(false));
const ALL = Object.values(CASES).flatMap((cases) => Object.values(cases));

function found(source: string | Record<string, string>, against = update) {
  const [{ impact, possibleImpact }] = search(source, [against]).packages;
  return { sure: linesOf(impact), possible: linesOf(possibleImpact) };
}

describe.each(Object.entries(CASES))("%s", (_group, cases) => {
  test.each(Object.entries(cases))("%s", (_name, source) => {
    expect(found(source)).toEqual({ sure: marked(source, "#!"), possible: marked(source, "#?") });
  });
});

test("a notebook's line is the line of its file", () => {
  const cells = [{ cell_type: "code", source: ["%time\n", "import demo\n", "demo.gone()"] }];
  const text = JSON.stringify({ nbformat: 4, cells }, null, 1);
  const line = text.split("\n").findIndex((one) => one.includes("demo.gone")) + 1;
  expect(found({ "a.ipynb": text }).sure).toEqual(new Set([`a.ipynb:${line}`]));
});

describe("it changes nothing", () => {
  test("to turn the text filters off", async () => {
    const fresh = await updated(release(true), release(false));
    expect(withoutFilters(() => ALL.map((source) => found(source, fresh)))).toEqual(ALL.map((source) => found(source)));
  });

  test("to add comments and docstrings that look like code", async () => {
    const noise =
      "global gone; self.close = 1; setattr(self, name, 1); __getattr__ globals() sys.modules[__name__] = x";
    const noisy = (files: Record<string, string>) =>
      Object.fromEntries(
        Object.entries(files).map(([path, text]) => {
          const documented = text.replaceAll(/^class .*:$/gm, `$& # ${noise}`);
          return [path, `${documented}\n# ${noise}\n"""\n${noise}\n    self.close = 1\n"""\n`];
        }),
      );
    const other = await updated(noisy(release(true)), noisy(release(false)));
    expect(other.changes).toEqual(update.changes);
    expect(ALL.map((source) => found(noisy(repositoryOf(source)), other))).toEqual(ALL.map((source) => found(source)));
  });
});

test("a submodule that a star brings from elsewhere does not hide the package's own", async () => {
  const shared = {
    "demo/__init__.py": "from demo.fields import *\nfrom demo.form import Form",
    "demo/fields/__init__.py": "",
    "demo/form.py": "class Form: pass",
  };
  const next = { ...shared, "demo/fields/__init__.py": "from .form import *", "demo/fields/form.py": "" };
  const moved = await updated({ ...shared, "demo/form.py": "class Form: pass\nclass Gone: pass" }, next);
  const source = "from demo import form\nform.Form\nform.Gone #!";
  expect(found(source, moved).sure).toEqual(marked(source, "#!"));
  expect(moved.changes.map(({ name }) => name)).toEqual(["demo.form.Gone"]);
});

test.each([
  ["its old name stays as an alias", "reason = resolve(reason, msg)", ""],
  ["its old name has a meaning of its own", "report(reason, msg)", " #!"],
])("a positional argument that fills a new parameter, where %s", async (_name, body, mark) => {
  const source = `import demo\ndemo.skip("a")${mark}`;
  const moved = await updated('def skip(msg=""): pass', `def skip(reason="", *, msg=None): ${body}`);
  expect(found(source, moved).sure).toEqual(marked(source, "#!"));
});

test("a cast does not replace the class that is passed, unless that is not known", async () => {
  const library = (made: string) => `
from typing import Type, cast
class Plain:
    def __init__(self, a): pass
class Special:
    def __init__(self, needed): pass
def register(kind, **options): return ${made}(**options)
`;
  const source = "import demo\ndemo.register(demo.Plain, a=1)";
  const moved = await updated(library("kind"), library('cast("Type[Special]", kind)'));
  expect(found(source, moved).sure).toEqual(new Set());
  const typed = "import demo, typing\ntyping.cast(typing.Type[demo.Client], other)(proxies=1) #!";
  expect(found(typed).sure).toEqual(marked(typed, "#!"));
});

test.each([
  ["puts another object in its place", "sys.modules[name] = self", " #!"],
  ["sets the entry of another module", "sys.modules[table] = self", ""],
  ["only notes the table", "tables[name] = self", ""],
])("a name in the table of a module that calls a helper, which %s", async (_name, statement, mark) => {
  const lazy = `
import sys
class Lazy:
    def __init__(self, name, table): ${statement}
Lazy(__name__, {".urls": ["quote"]})
`;
  const urls = { "demo/urls.py": "def quote(): pass" };
  const moved = await updated({ ...urls, "demo/__init__.py": lazy }, { ...urls, "demo/__init__.py": "" });
  const source = `from demo import quote${mark}\nfrom demo import never`;
  expect(found(source, moved).sure).toEqual(marked(source, "#!"));
});

test("an override that needs an argument which is no longer passed is not said to be given it", async () => {
  const base = (more: string) =>
    `class Base:\n  def run(self): self.extend(1${more && ", 2"})\n  def extend(self, a${more}): pass`;
  const source = "import demo\nclass Own(demo.Base):\n  def extend(self, a, names): pass";
  const [use, ...others] = search(source, [await updated(base(", names"), base(""))]).packages[0].impact;
  expect([use.kind, use.parameter, others]).toEqual(["override-mismatch", undefined, []]);
});

test.each([3, 50])("a default that is removed is not missed by a call that unpacks all %i arguments", async (count) => {
  const names = Array.from({ length: count }, (_, index) => `a${index}`);
  const moved = await updated(`def row(${names.join()}=0): pass`, `def row(${names.join()}): pass`);
  const ones = (length: number) => Array(length).fill(1).join();
  const source = `import demo\ndemo.row(*(${ones(count)}))\ndemo.row(${ones(count - 1)}) #!`;
  expect(found(source, moved).sure).toEqual(marked(source, "#!"));
});
