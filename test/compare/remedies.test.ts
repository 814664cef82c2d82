// What the two releases say about mending a break, and what the new one deprecates.
import { describe, expect, test } from "@jest/globals";
import { compare, type Files } from "./api/support.js";

type Side = string | Files;

async function changeOf(old: Side, next: Side, name = "demo.old") {
  const change = (await compare(old, next)).changes.find((one) => one.name === name);
  expect(change).toBeDefined();
  return change!;
}

const warns = (message: string) => `warnings.warn(${message}, DeprecationWarning, stacklevel=2)`;
const warningWith = (message: string) => `def old():\n    ${warns(message)}\n    work()\n`;
const NEW = "def new(a, b=1):\n    return a + b\n";

describe("advice", () => {
  test.each([
    ["a warning", warningWith('"Do it some other way."')],
    ["a constant", `WHY = "Do it some other way."\n${warningWith("WHY")}`],
    ["an f-string", `HOW = "other"\n${warningWith('f"Do it some {HOW} way."')}`],
    ["a % format", warningWith('"Do it %s %s way." % ("some", "other")')],
    ["a call of format", warningWith('"Do it {} {how} way.".format("some", how="other")')],
    ["a sum", warningWith('"Do it some " + "other way."')],
    ["@deprecated", '@deprecated("Do it some other way.")\ndef old(): ...\n'],
    ["a constructor", `class old:\n    def __init__(self):\n        ${warns('"Do it some other way."')}\n`],
    [
      "a home-made decorator",
      `
def deprecated(how):
    def decorate(function):
        def wrapper(*args):
            ${warns('f"Do it some {how} way."')}
            return function(*args)
        return wrapper
    return decorate
@deprecated("other")
def old(): ...
`,
    ],
  ])("is read from %s", async (_, old) => {
    expect((await changeOf(old, "")).advice).toBe("Do it some other way.");
  });

  test("is read from a docstring", async () => {
    const old = 'def old():\n    """Works.\n\n    .. deprecated:: 1.0\n        Do without it.\n    """\n';
    expect((await changeOf(old, "")).advice).toBe("Deprecated since 1.0. Do without it.");
  });

  test("is read from the new release's error, where that says more than Python would", async () => {
    const refusing = (error: string) =>
      `def __getattr__(name):\n    if name == "old":\n        raise ${error}\n    raise AttributeError(name)\n`;
    const said = await changeOf("old = 1", refusing('ImportError(f"{name} has moved to another package.")'));
    const plain = await changeOf("old = 1", refusing("AttributeError(f\"module has no attribute '{name}'\")"));
    expect([said.advice, plain.advice]).toEqual(["old has moved to another package.", undefined]);
  });

  test("marks what only running the code would fill in", async () => {
    expect((await changeOf(warningWith('f"It ends in {when()} at last."'), "")).advice).toBe("It ends in … at last.");
  });

  test("about one parameter is not given for the whole function", async () => {
    const old = `def old(a=None):\n    if a is not None:\n        ${warns('"Do not pass a."')}\n`;
    expect((await changeOf(old, "")).advice).toBeUndefined();
    expect(await changeOf(old, "def old(): ...")).toMatchObject({ parameter: "a", advice: "Do not pass a." });
  });
});

describe("a replacement", () => {
  const DOCUMENTED = '(a):\n    """Gives the name of the user."""\n    return a.name\n';

  test.each<[string, Side, Side, string]>([
    ["an alias", `${NEW}old = new\n`, NEW, "demo.new"],
    ["a thin wrapper", `${NEW}def old(a, b=1):\n    return new(a, b)\n`, NEW, "demo.new"],
    ["a name that was only passed on", "from json import loads as old\n__all__ = ['old']\n", "", "json.loads"],
    ["the advice", NEW + warningWith("\"Use 'new' instead.\""), NEW, "demo.new"],
    [
      "a move",
      NEW.replace("new", "old"),
      { "demo/__init__.py": "", "demo/tools.py": NEW.replace("new", "old") },
      "demo.tools.old",
    ],
  ])("is shown by %s", async (_, old, next, replacement) => {
    expect((await changeOf(old, next)).replacement).toBe(replacement);
  });

  test("is shown by a rename, unless two new names fit", async () => {
    const [old, one, other] = ["current", "active", "present"].map((word) => `def get_${word}_user${DOCUMENTED}`);
    expect((await changeOf(old!, one!, "demo.get_current_user")).replacement).toBe("demo.get_active_user");
    expect((await changeOf(old!, one! + other!, "demo.get_current_user")).replacement).toBeUndefined();
  });

  test("of a class method is also that of its overrides", async () => {
    const release = (word: string) => {
      const method = `    @classmethod\n    def get_${word}_user(cls):\n`;
      return `class A:\n${method}        "Gives the ${word} user."\nclass B(A):\n${method}        return 1\n`;
    };
    const { changes } = await compare(release("current"), release("active"));
    expect(changes.map(({ replacement }) => replacement)).toEqual(["demo.A.get_active_user", "demo.B.get_active_user"]);
  });

  test.each<[string, Side, Side]>([
    ["the alias is of a builtin", "old = str", ""],
    [
      "a subclass only warns, and says nothing of its base",
      `class A: ...\nclass old(A):\n    def __init__(self):\n        ${warns('"It is built in."')}\n        super().__init__()`,
      "class A: ...",
    ],
    ["the target is gone too", `${NEW}old = new\n`, ""],
    ["the advised name does not exist", warningWith("\"Use 'new' instead.\""), ""],
    ["a function does more than call another", `${NEW}def old(a):\n    return new(a) * 2\n`, NEW],
    ["a newcomer only has the same parameters", "def old(a, b=1):\n    return a - b\n", NEW],
    ["the target is private", "def _new(): ...\nold = _new\n", "def _new(): ...\n"],
  ])("is not named when %s", async (_, old, next) => {
    expect((await changeOf(old, next)).replacement).toBeUndefined();
  });

  test.each([
    ["an assignment", "def old(tries=None, retries=None):\n    if retries is not None:\n        tries = retries\n"],
    ["a decorator", '@renamed_keyword("retries", "tries")\ndef old(tries=None, retries=None): ...\n'],
  ])("of a keyword is shown by %s", async (_, old) => {
    const change = await changeOf(old, "def old(tries=None): ...");
    expect(change).toMatchObject({ parameter: "retries", replacement: "tries" });
  });

  test.each([
    ["the same code", "b: int", "x = b + 1", "b"],
    ["other code", "b: int", "x = b - 1", undefined],
    ["another type", "b: str", "x = b + 1", undefined],
  ])("of a keyword is a newcomer in its place, or not, with %s", async (_, parameter, line, replacement) => {
    const old = "def old(a: int):\n    x = a + 1\n    return x";
    const change = await changeOf(old, `def old(${parameter}):\n    ${line}  # why\n    return x`);
    expect(change.replacement).toBe(replacement);
  });

  test("of a keyword is not named when its value is converted", async () => {
    const old = "def old(seconds=None, minutes=None):\n    if minutes:\n        seconds = minutes * 60\n";
    expect((await changeOf(old, "def old(seconds=None): ...")).replacement).toBeUndefined();
  });
});

test("a call that no longer fits comes with both signatures", async () => {
  const { signature } = await changeOf("def old(a: int, b=1, *rest, **more): ...", "def old(a, /, *, b=1): ...");
  expect(signature).toEqual({ from: "(a, b=…, *rest, **more)", to: "(a, /, *, b=…)" });
});

describe("what is newly deprecated", () => {
  const WARNING = warns("\"Use 'new' instead.\"");
  const deprecatedBy = async (old: Side, next: Side) => (await compare(old, next)).deprecated;

  test.each<[string, Side, Side, object]>([
    ["a function", `${NEW}def old(): ...`, `${NEW}def old():\n    ${WARNING}`, { replacement: "demo.new" }],
    ["a class", "class old: ...", '@deprecated("It is of no use.")\nclass old: ...', { advice: "It is of no use." }],
    [
      "a method",
      "class A:\n    def old(self): ...",
      `class A:\n    def new(self): ...\n    def old(self):\n        ${WARNING}`,
      { name: "demo.A.old", replacement: "demo.A.new" },
    ],
    [
      "a keyword",
      "def old(a=None): ...",
      `def old(a=None, new=None):\n    if a is not None:\n        ${WARNING}\n        new = a`,
      { parameter: "a", replacement: "new" },
    ],
    ["a module", { "demo/old.py": "" }, { "demo/old.py": WARNING }, { advice: "Use 'new' instead." }],
    [
      "a name behind __getattr__",
      `${NEW}old = new`,
      `${NEW}def __getattr__(name):\n    if name == "old":\n        ${WARNING}\n        return new\n    raise AttributeError(name)`,
      { replacement: "demo.new" },
    ],
  ])("lists %s, and only once in its life", async (_, old, next, expected) => {
    expect(await deprecatedBy(old, next)).toMatchObject([{ name: "demo.old", ...expected }]);
    const reworded = JSON.parse(
      JSON.stringify(next).replace("instead.", "instead, now.").replace("no use", "no avail"),
    );
    expect(await deprecatedBy(next, reworded)).toEqual([]);
  });

  test("names the replacement by the path that users import", async () => {
    const release = (body: string) => ({
      "demo/__init__.py": "from demo._core import new, old",
      "demo/_core.py": `${NEW}def old():\n    ${body}`,
    });
    expect(await deprecatedBy(release("pass"), release(WARNING))).toMatchObject([{ replacement: "demo.new" }]);
  });

  test("leaves out other warnings, and private names", async () => {
    const next = `def old():\n    warnings.warn("The disk is nearly full.")\ndef _own():\n    ${WARNING}`;
    expect(await deprecatedBy("def old(): ...\ndef _own(): ...", next)).toEqual([]);
  });
});
