// The edits that are proved, and the lines that use what is newly deprecated.
import { describe, expect, test } from "@jest/globals";
import { applyEdits } from "../../src/cli/fix/apply.js";
import { linesOf, marked, search, updated } from "./support.js";

const KEPT = `
import warnings
def new(a): return [a]
def other(): ...
def convert(a, strict=False): ...
`;
const TOOLS = "def moved(a):\n    return a + 1\n";
const update = await updated(
  `${KEPT}${TOOLS}
old = new
def wrapper(a):
    warnings.warn("It has been renamed.", DeprecationWarning)
    return new(a)
def lenient(a, strict=True): return convert(a, strict)
def advised(a):
    warnings.warn("Use 'new' instead.", DeprecationWarning)
    return (a,)
def gone(): ...
def retry(tries=None, retries=None):
    if retries is not None: tries = retries
class Client:
    def close(self): ...
    shut = close
`,
  {
    "demo/__init__.py": `${KEPT}def retry(tries=None): ...\nclass Client:\n    def close(self): ...\n`,
    "demo/tools.py": TOOLS,
  },
);

function mended(source: string) {
  const { edits, impact, possibleImpact } = search(source, [update]).packages[0]!;
  const result = applyEdits(Buffer.from(source), edits);
  return { text: typeof result === "string" ? result : result.bytes.toString(), uses: [...impact, ...possibleImpact] };
}

describe("edits", () => {
  test.each([
    ["from demo import old, other  # why\nold(1)\n", "from demo import new as old, other  # why\nold(1)\n"],
    ["from demo import wrapper as w\n", "from demo import new as w\n"],
    ["from demo import old as new\n", "from demo import new\n"],
    ["from demo import moved\n", "from demo.tools import moved\n"],
    ["from demo import moved, other\n", "from demo import other\nfrom demo.tools import moved\n"],
    [
      "from demo import (\n    moved,  # one\n    other,  # two\n)\n",
      "from demo import (\n    other,  # two\n)\nfrom demo.tools import moved  # one\n",
    ],
    [
      "def f():\n\tfrom demo import other, moved\n",
      "def f():\n\tfrom demo import other\n\tfrom demo.tools import moved\n",
    ],
    ["if x: from demo import moved, other\n", "if x: from demo import other; from demo.tools import moved\n"],
    ["import demo as d\nd.old(d.old('d.old'))  # d.old\n", "import demo as d\nd.new(d.new('d.old'))  # d.old\n"],
    ["import demo\nx = 'é😀', demo.old", "import demo\nx = 'é😀', demo.new"],
    ["import demo\ndemo.moved(1)\n", "import demo\nfrom demo.tools import moved\nmoved(1)\n"],
    ["import demo\ndemo.Client().shut()\n", "import demo\ndemo.Client().close()\n"],
    ["import demo\ndemo.retry(\n    retries = 3,\n)\n", "import demo\ndemo.retry(\n    tries = 3,\n)\n"],
  ])("%j becomes %j, which no longer breaks", (before, after) => {
    expect(mended(before).text).toBe(after);
    expect(mended(after)).toEqual({ text: after, uses: [] });
  });

  test.each([
    ["nothing replaces the name", "from demo import gone\n"],
    ["the replacement is only advised", "from demo import advised\n"],
    ["the wrapper has another default", "from demo import lenient\n"],
    ["the new keyword is passed too", "import demo\ndemo.retry(tries=1, retries=2)\n"],
    ["another call of the line has the keyword", "import demo\nmine(demo.retry(retries=2), retries=1)\n"],
    ["the keyword is in a dictionary", "import demo\noptions = {'retries': 1}\ndemo.retry(**options)\n"],
    ["the file has its own use for the name", "import demo\nmoved = demo.moved(1)\n"],
    ["the file does not parse", "from demo import old\ndef f(:\n"],
  ])("none is made when %s", (_, source) => {
    const { text, uses } = mended(source);
    expect([text, uses.map(({ fixable }) => fixable)]).toEqual([source, [undefined]]);
  });

  test.each([
    ["with its code", "demo/tools.py", "def f(a=1):\n    b = a + 1  # why\n    return b", true],
    ["with other code", "demo/tools.py", "def f(a=1):\n    b = a - 1\n    return b", undefined],
    ["with another default", "demo/tools.py", "def f(a=2):\n    b = a + 1\n    return b", undefined],
    ["with a decorator", "demo/tools.py", "@cache\ndef f(a=1):\n    b = a + 1\n    return b", undefined],
    ["into a copy of the old release", "demo/v1/core.py", "def f(a=1):\n    b = a + 1\n    return b", undefined],
  ])("a function that moved %s is named, and edited only if it is the same", async (_, path, code, fixable) => {
    const old = { "demo/core.py": "def f(a=1):\n    b = a + 1\n    return b" };
    const moved = await updated(old, { "demo/core.py": "", [path]: code });
    const [use] = search("from demo.core import f", [moved]).packages[0]!.impact;
    expect([use?.replacement, use?.fixable]).toEqual([`${path.slice(0, -3).replaceAll("/", ".")}.f`, fixable]);
  });

  test.each([
    ["from datetime import timezone\nold = timezone.utc", "datetime.timezone.utc", undefined],
    ["from urllib.parse import quote\nold = quote", "urllib.parse.quote", true],
    ["from urllib.parse import quote as old", "urllib.parse.quote", true],
  ])("an alias of another package's name is only imported from a module: %j", async (old, replacement, fixable) => {
    const { impact } = search("import demo\ndemo.old\nfrom demo import old", [await updated(old, "")]).packages[0]!;
    expect(impact.map((use) => [use.replacement, use.fixable])).toEqual([
      [replacement, fixable],
      [replacement, fixable],
    ]);
  });

  test("none is made in a file that has changed since", () => {
    const { edits } = search("from demo import old\n", [update]).packages[0]!;
    expect(applyEdits(Buffer.from("\nfrom demo import old\n"), edits)).toBe("the file changed while it was reviewed");
  });
});

test("the uses of what is newly deprecated are listed, and break nothing", async () => {
  const release = (warning: string) => ({
    "demo/legacy.py": warning,
    "demo/__init__.py": `
def always():
    warn("It was always deprecated.", DeprecationWarning)
def get(url, verify=None):
    if verify is not None:
        ${warning}
class Client:
    def shut(self):
        ${warning}
    @property
    def state(self):
        ${warning}
`,
  });
  const source = `
import demo
import demo.legacy #!
demo.always()
demo.get("a")
demo.get("a", True) #!
demo.get(
    "a",
    verify=True, #!
)
client = demo.Client()
client.shut() #!
client.state #!
`;
  const deprecating = await updated(release("pass"), release('warn("Do without it.", DeprecationWarning)'));
  const { deprecated, impact } = search(source, [deprecating]).packages[0]!;
  expect([linesOf(deprecated.flatMap(({ uses }) => uses)), impact]).toEqual([marked(source, "#!"), []]);
});
