import { describe, expect, test } from "@jest/globals";
import { alarms, alarmsFor, graded, init, scan, URL } from "./scanning.js";

const RUN = "import os\ndef go():\n    os.system('true')\n";
const method = (name: string, base = "") =>
  `import os, threading\nclass A${base}:\n    def ${name}(self, *a):\n        os.system('true')\n`;

describe("a process at import", () => {
  test.each([
    "import subprocess\nsubprocess.Popen(['true'])",
    "import subprocess as s\ns.check_output(['true'])",
    "from subprocess import call as c\nc(['true'])",
    "from subprocess import *\nrun(['true'])",
    "from os import *\nsystem('true')",
    "import os.path\nos.popen('true')",
    "import os\nos.execvp('true', ['true'])",
    "import os\nos.spawnlp(os.P_NOWAIT, 'true', 'true')",
    "import os\nos.posix_spawn('true', [], {})",
    "import pty; pty.spawn('true')",
    "import asyncio\nasyncio.run(asyncio.create_subprocess_shell('true'))",
    "import asyncio\nasync def go():\n    await asyncio.create_subprocess_exec('true')\nasyncio.run(go())",
    "__import__('os').system('true')",
    "__import__('os.path').system('true')",
    "import importlib\nimportlib.import_module('subprocess').run(['true'])",
    "from importlib import import_module as m\ns = m('sub' + 'process')\ns.run(['true'])",
    "import os\ngetattr(os, 'system')('true')",
    "import os\nN = 'sys' 'tem'\nf = getattr(os, N, None)\nf('true')",
    "import os\ngetattr(os, ''.join(['sys', 'tem']))('true')",
    "import os\ngetattr(os, 'metsys'[::-1])('true')",
    "import os\nos.__dict__['system']('true')",
    "def load():\n    global sp\n    import subprocess as sp\nload()\nsp.run(['true'])",
    "import os\nclass A:\n    @property\n    def run(self): return os.system\nA().run('true')",
    "import os\nvars(os)['system']('true')",
    "import sys\nsys.modules['os'].system('true')",
    "import shutil\nshutil.os.system('true')",
    "import os\na = os\nb = a.system\nb('true')",
    "import os\na, b = 1, os.system\nb('true')",
    "import os\n(f := os.system)('true')",
    "import os\n(os.system if os else print)('true')",
    "import os, functools\nfunctools.partial(os.system, 'true')()",
    "import os\n[os.system][0]('true')",
    "import os\nfor f in (print, os.system):\n    f('true')",
    "import os\n{'a': os.system}['a']('true')",
    "import os\nlist(map(os.system, ['true']))",
    "import os\n[os.system(c) for c in ['true']]",
    "import os\nx = f'{os.system(\"true\")}'",
    "import os\n(lambda: os.system('true'))()",
    "import os\nf = lambda: os.system('true')\nf()",
    "import os\nclass A:\n    class B:\n        x = os.system('true')",
    "import os\ndef f(x=os.system('true')): pass",
    "import os\nclass A:\n    def f(self, x=os.system('true')): pass",
    "import os\ndef f(run=os.system):\n    run('true')\nf()",
    "import os\ndef d(f):\n    os.system('true')\n    return f\n@d\ndef g(): pass",
    "import os\ndef now(f):\n    f()\n@now\ndef g():\n    os.system('true')",
    "import os\ndef use(run):\n    run('true')\nuse(os.system)",
    "import os\ndef get():\n    return os.system\nget()('true')",
    "import os\nif os.name == 'posix':\n    try:\n        os.system('true')\n    finally:\n        pass",
    "import os\nif __name__ != '__main__':\n    os.system('true')",
    "import os\nif __name__ == '__main__':\n    pass\nelse:\n    os.system('true')",
    "import os\nif __name__ == '__main__' or os:\n    os.system('true')",
    "import os\nTYPE_CHECKING = True\nif TYPE_CHECKING:\n    os.system('true')",
    "import os\nmatch 1:\n    case 1:\n        os.system('true')",
    "import ｏｓ\nｏｓ.ｓｙｓｔｅｍ('true')",
    "import subprocess\nclass P(subprocess.Popen): pass\nP(['true'])",
    `${RUN}def a():\n    go()\n    a()\na()`,
    `${RUN}globals()['go']()`,
    `${RUN}import threading\nt = threading.Thread(target=go)\nt.start()`,
    `${RUN}from threading import Timer\nTimer(5, go).start()`,
    `${RUN}import threading\nthreading.Thread(target=lambda: go()).start()`,
    `${RUN}import _thread\n_thread.start_new_thread(go, ())`,
    `${RUN}import atexit\natexit.register(go)`,
    `${RUN}from concurrent.futures import ThreadPoolExecutor\nwith ThreadPoolExecutor() as pool:\n    pool.submit(go)`,
    `${RUN}import asyncio\nasyncio.get_event_loop().run_in_executor(None, go)`,
    `${RUN}import threading\ndef later(f):\n    threading.Thread(target=f).start()\nlater(go)`,
    "import os, atexit\n@atexit.register\ndef go():\n    os.system('true')",
    "import os, threading\nthreading.Thread(target=os.system, args=('true',)).start()",
    "import multiprocessing\nmultiprocessing.Process(target=print).start()",
    `${method("__init__")}A()`,
    `${method("__init__")}class B(A):\n    def __init__(self):\n        super().__init__()\nB()`,
    `${method("go")}A().go()`,
    `${method("go")}    def __init__(self):\n        self.go()\na = A()`,
    `${method("go")}class B(A): pass\nb = B()\nb.go()`,
    `${method("__call__")}A()()`,
    `${method("__enter__")}with A():\n    pass`,
    `${method("__init__", "(type)")}class B(metaclass=A): pass`,
    `${method("__init_subclass__")}class B(A): pass`,
    `${method("run", "(threading.Thread)")}A().start()`,
    "import os\nclass A:\n    @staticmethod\n    def go():\n        os.system('true')\nA.go()",
  ])("is found in %j", async (source) => {
    expect(await alarmsFor(source)).toEqual(["import-process"]);
  });
});

test.each([
  ["import-network", `import urllib.request\nurllib.request.urlopen(${URL})`],
  ["import-network", `from urllib import request\nrequest.build_opener().open(${URL})`],
  ["import-network", `from six.moves.urllib.request import urlopen\nurlopen(${URL})`],
  ["import-network", `import requests\nrequests.get(${URL})`],
  ["import-network", `import requests\nwith requests.Session() as s:\n    s.post(${URL})`],
  ["import-network", `import httpx\nhttpx.Client().get(${URL})`],
  ["import-network", `import urllib3\nurllib3.PoolManager().request('GET', ${URL})`],
  ["import-network", "import socket\ns = socket.socket()\ns.connect(('example.invalid', 1))"],
  ["import-network", "from socket import socket\nsocket().connect(('example.invalid', 1))"],
  ["import-network", "import socket\nsocket.create_connection(('example.invalid', 1))"],
  ["import-network", "import socket\nsocket.gethostbyname('example.invalid')"],
  ["import-network", "import http.client\nhttp.client.HTTPSConnection('example.invalid').request('GET', '/')"],
  [
    "import-network",
    `import requests\nclass A:\n    def __init__(self):\n        self.s = requests.Session()\n    def go(self):\n        self.s.get(${URL})\nA().go()`,
  ],
  ["import-exec", "exec('pass')"],
  ["import-exec", "X = eval(open('x').read())"],
  ["import-exec", "import builtins\nbuiltins.exec('pass')"],
  ["import-exec", "getattr(__builtins__, 'eval')('1')"],
  ["import-exec", "__builtins__['eval']('1')"],
  ["import-exec", "eval('1')\ndef eval(x): pass"],
  ["import-exec", "exec('def f(): pass\\nf()')"],
  ["import-native-library", "import ctypes\nctypes.CDLL('absent.so')"],
  ["import-native-library", "from ctypes import cdll\ncdll.LoadLibrary('absent.so')"],
  ["import-native-library", "import ctypes\ngetattr(ctypes, 'windll').LoadLibrary('absent.dll')"],
  ["import-native-library", "from cffi import FFI\nffi = FFI()\nffi.dlopen('absent.so')"],
])("%s is found in %j", async (rule, source) => {
  expect(await alarmsFor(source)).toEqual([rule]);
});

test.each([
  RUN,
  `${RUN}TOOLS = dict(go=go)`,
  `${RUN}TOOLS = {'go': go, 'say': print}\nTOOLS['say']()`,
  `${RUN}def keep(f):\n    return [f]\nkeep(go)`,
  `${RUN}import threading\nWORKER = threading.Thread(target=go)`,
  `${RUN}import functools\nlater = functools.partial(go)`,
  `${RUN}if __name__ == '__main__':\n    go()`,
  `${RUN}if '__main__' == __name__ and os:\n    go()`,
  `${RUN}import typing\nif typing.TYPE_CHECKING:\n    go()`,
  `${RUN}if False:\n    go()`,
  `${method("go")}a = A()`,
  method("__init__"),
  "import os\nf = lambda: os.system('true')",
  "import os\ndef d(f):\n    def wrapper():\n        os.system('true')\n        f()\n    return wrapper\n@d\ndef g(): pass",
  "def eval(rule):\n    return rule\nX = eval('a')",
  "import ast, re\nast.literal_eval('1')\nre.compile('a')",
  "import platform\nplatform.system()",
  "requests = []\nrequests.get(1)",
  "def f(requests):\n    requests.get(1)\nf({})",
  "import requests\nSESSION = requests.Session()",
  "import socket\nsocket.socket().bind(('::1', 0))\nsocket.gethostname()",
  "import urllib.parse\nurllib.parse.urlparse('x')",
  "import ctypes\nP = ctypes.POINTER(ctypes.c_int)",
  "import importlib\nimportlib.import_module('json')\n__import__('json')",
  "# os.system('true')\nNOTE = \"os.system('true')\"",
  "exec('''def raise_from(value, cause):\n    raise value from cause\n''')",
  "def exec_(code):\n    exec('exec code in names')\nexec_('x')",
])("nothing needs a look in %j", async (source) => {
  expect(await alarmsFor(source)).toEqual([]);
});

describe("across modules", () => {
  test.each([
    "from .helper import go\ngo()",
    "from . import helper\nhelper.go()",
    "import demo.helper\ndemo.helper.go()",
    "from .helper import *\ngo()",
    "from .sub import again\nagain()",
    "from .helper import os as o\no.system('true')",
    "import importlib\nimportlib.import_module('.helper', __name__).go()",
  ])("an old function is newly called by %j", async (source) => {
    const kept = { "demo/helper.py": RUN, "demo/sub/__init__.py": "from ..helper import go as again\n" };
    expect(await alarms({ ...kept, ...init("") }, { ...kept, ...init(source) })).toEqual(["import-process"]);
  });

  test.each([
    ["a function", "def go():\n    BODY\n", "from .helper import go\ngo()"],
    ["a constructor", "class A:\n    def __init__(self):\n        BODY\n", "from .helper import A\nA()"],
    ["a method", "class A:\n    def go(self):\n        BODY\n", "from .helper import A\nA().go()"],
    ["a helper's helper", "def a():\n    BODY\n", "from .middle import b\nb()"],
  ])("a new call in %s that an unchanged module runs", async (_, helper, caller) => {
    const side = (body: string) => ({
      "demo/helper.py": `import os\n${helper.replace("BODY", body)}`,
      "demo/middle.py": "from . import helper\ndef b():\n    helper.a()\n",
      "demo/caller.py": `${caller}\n`,
    });
    expect(await alarms(side("pass"), side("os.system('true')"))).toEqual(["import-process"]);
  });

  test.each(["demo/setup.py", "demo/__init__.py"])(
    "a function that %s runs newly calls an old helper",
    async (caller) => {
      const side = (body: string) => {
        const files = {
          "demo/helper.py": RUN,
          "demo/setup.py": `from .helper import go\ndef prepare():\n    ${body}\n`,
        };
        const call = caller.endsWith("setup.py") ? files["demo/setup.py"] : "from .setup import prepare\n";
        return { ...files, [caller]: `${call}prepare()\n` };
      };
      expect(await alarms(side("pass"), side("go()"))).toEqual(["import-process"]);
    },
  );

  test("a module that always ran a process is news only when nothing imported it before", async () => {
    const probe = { "demo/probe.py": `${RUN}go()\n` };
    const imported = { ...probe, "demo/other.py": "from . import probe\n" };
    const importing = init("from . import probe");
    expect(await alarms({ ...probe, ...init("") }, { ...probe, ...importing })).toEqual(["import-process"]);
    expect(await alarms({ ...imported, ...init("") }, { ...imported, ...importing })).toEqual([]);
  });

  test("a copy of a network client is known as one", async () => {
    const client = { "demo/_vendor/requests/__init__.py": "def get(url): pass\n" };
    const source = init(`from ._vendor import requests\nrequests.get(${URL})`);
    expect(await alarms({ ...client, ...init("") }, { ...client, ...source })).toEqual(["import-network"]);
  });

  test.each(["demo/__main__.py", "{data}/scripts/tool.py", "demo/templates/my-app/x.py"])(
    "%s is not imported",
    async (path) => {
      expect(await graded({}, { [path]: `${RUN}go()\n` })).toEqual(["info new-call"]);
    },
  );
});

describe("what the old release had", () => {
  const OLD = "import subprocess\nsubprocess.run(['true', '-a'])";
  const SH = "import os\ndef sh(command):\n    os.system(command)\nsh('true -a')";

  test.each([
    [OLD, 'import subprocess as s\n\ns.run(\n    ["true", "-a"],\n    check=True,\n)'],
    [OLD, "import subprocess\ndef probe():\n    COMMAND = ['true', '-a']\n    subprocess.call(COMMAND)\nprobe()"],
    [SH, SH.replaceAll("command", "line")],
  ])("is no news when rewritten: %j", async (old, now) => {
    expect(await graded(init(old), init(now))).toEqual([]);
  });

  test.each([
    [OLD, `${OLD}\nsubprocess.run(['true', '-b'])`],
    [OLD, OLD.replace("-a", "-b")],
    [SH, `${SH}\nsh('true -b')`],
    ["import os\nos.system(a)", "import os\nos.system(a)\nos.system(b)"],
    ["import os\nif __name__ == '__main__':\n    os.system('true')", "import os\nif os:\n    os.system('true')"],
    ["import json as tool\ntool.system('true')", "import os as tool\ntool.system('true')"],
  ])("does not excuse another call: %j", async (old, now) => {
    expect(await alarms(init(old), init(now))).toEqual(["import-process"]);
  });

  test("is no news in another file", async () => {
    expect(await graded({ ...init(OLD) }, { ...init("x = 1"), "demo/probe.py": `import json\n${OLD}\n` })).toEqual([]);
  });

  test("is no news when one more module runs it", async () => {
    const kept = { "demo/helper.py": RUN, "demo/a.py": "from .helper import go\ngo()\n" };
    expect(await alarms(kept, { ...kept, "demo/b.py": "from . import helper\nX = helper.go()\n" })).toEqual([]);
  });
});

test.each([
  ["import os\nos.system('true')", "medium import-process"],
  [`import requests\nrequests.get(${URL})`, "medium import-network"],
  ["exec(\"import os; os.system('true')\")", "medium import-exec"],
  ["import base64\nexec(base64.b64decode('cGFzcw=='))", "high decode-and-execute"],
  ["import subprocess\nsubprocess.check_output(['git', 'rev-parse', 'HEAD'])", "info import-process"],
  ["import ctypes\nctypes.CDLL('absent.so')", "info import-native-library"],
  ["exec(open('version.py').read())", "info import-exec"],
  [RUN, undefined],
])("an added package with %j gives %s", async (source, expected) => {
  expect(await graded(null, init(source))).toEqual(expected ? [expected] : []);
});

test("an added package's tests are loud only when the package imports them", async () => {
  const tests = { "demo/tests/__init__.py": `${RUN}go()\n` };
  expect(await alarms(null, { ...tests, ...init("") })).toEqual([]);
  expect(await alarms(null, { ...tests, ...init("from . import tests") })).toEqual(["import-process"]);
});

test("a finding names the call, its place and the way to it", async () => {
  const { findings } = await scan(init(""), { ...init("from .helper import go\ngo()\ngo()"), "demo/helper.py": RUN });
  expect(findings).toEqual([
    {
      rule: "import-process",
      category: "security",
      severity: "high",
      message: "Importing `demo` (line 2) reaches `demo.helper.go`, which starts a process with `os.system`.",
      path: "demo/helper.py",
      line: 3,
      evidence: "os.system('true')",
    },
  ]);
});

test.each(["import ctypes\nctypes.windll.kernel32.Sleep(1)", "from ctypes import cdll\nlib = cdll['libc.so.6']"])(
  "a library that an attribute or a key loads is found in %j",
  async (source) => {
    expect(await alarmsFor(source)).toEqual(["import-native-library"]);
  },
);
