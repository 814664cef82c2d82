import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "@jest/globals";
import { renderMarkdown } from "../../src/report/markdown/comment.js";
import { buildWheel } from "../support/archives.js";
import { changeOf, indexOf, pipelineOn } from "../support/pipeline.js";
import { scratchFolder } from "../support/sandbox.js";

const RESPONSE = "class Response:\n    def close(self): ...\n";
const CORE = [
  wheel("core", "1.0", `def gone(): ...\ndef send(url, proxy=None): ...\n${RESPONSE}    def legacy(self): ...\n`),
  wheel("core", "2.0", `def send(url): ...\n${RESPONSE}`),
];
const BROKEN = "from core import gone\n";

/** A lone text is the package's `__init__.py`. */
function wheel(name: string, version: string, source: string | object, ...requirements: string[]) {
  const files = typeof source === "string" ? { [`${name}/__init__.py`]: source } : source;
  return buildWheel({ name, version, files, metadata: requirements.map((one) => `Requires-Dist: ${one}`) });
}

const plugin = (source: string | object, version = "1.0") => wheel("plugin", version, source, "core");

function bump(app = "", [old, next = old] = ["plugin==1.0"]) {
  const side = (core: string, pins: string) => ({ "app.py": app, "requirements.txt": `core==${core}\n${pins}\n` });
  return changeOf(side("1.0", old), side("2.0", next));
}

async function reviewed(files, change = bump(), request = {}) {
  const index = await indexOf({ files: [...CORE, ...files] });
  const pipeline = await pipelineOn(index);
  const review = await pipeline.review(change, request);
  const core = review.packages.find(({ name }) => name === "core");
  const severity = core.findings.find(({ rule }) => rule === "breaks-dependent")?.severity;
  return { index, pipeline, review, core, severity };
}

const downloaded = (index) => index.requests.flatMap(({ path }) => /([^/]+)-py3-none-any\.whl$/.exec(path)?.[1] ?? []);

test("a dependent that fails on import is named, with the first release that does not", async () => {
  const later = ["1.1", "1.2", "1.3", "2.0"].map((version) =>
    plugin(version < "1.2" ? BROKEN : "import core", version),
  );
  const { core, review, severity } = await reviewed([plugin(BROKEN), ...later]);
  expect(severity).toBe("high");
  expect(core).toMatchObject({
    requiredBy: ["plugin"],
    dependents: [
      {
        name: "plugin",
        version: "1.0",
        fixedIn: "1.2",
        uses: [{ name: "core.gone", kind: "removed", file: "plugin/__init__.py", line: 1, when: "import" }],
      },
    ],
  });
  expect(renderMarkdown(review)).toMatch(/`plugin` 1\.0 fails on import.*`core\.gone`.*1\.2/);
});

test("no way out is named when the latest release still breaks, in whatever file", async () => {
  const moved = plugin({ "plugin/__init__.py": "from . import _compat", "plugin/_compat.py": BROKEN }, "2.0");
  const { core } = await reviewed([plugin(BROKEN), moved]);
  expect(core.dependents.map(({ fixedIn }) => fixedIn)).toEqual([undefined]);
});

describe("severity follows what can bite", () => {
  const optional = { "plugin/__init__.py": "", "plugin/extra.py": BROKEN };
  const calling = "import core\ndef outer(): inner()\ndef inner(): core.gone()\ndef other(): ...\n";
  const command = { ...optional, "{dist-info}/entry_points.txt": "[console_scripts]\nrun = plugin.extra:main\n" };
  const overriding = `
import core
class Base:
    def run(self): self.step()
    def step(self): ...
class Job(Base):
    def step(self): core.gone()
`;
  const forwarding = `
import core
def get(url, proxy=None):
    options = {}
    if proxy:
        options["proxy"] = proxy
    core.send(url, **options)
`;

  const registered = (group: string, target: string, source: string) => ({
    "plugin/__init__.py": `import core\n${source}`,
    "{dist-info}/entry_points.txt": `[${group}]\nrun = ${target}\n`,
  });
  const starting = (body: string) =>
    registered("console_scripts", "plugin:main", `def main(): set_up()\ndef set_up():\n    ${body}\n`);
  const hooking = (name: string) => registered("pytest11", "plugin", `def ${name}(config): core.gone()\n`);
  const untyped = (name: string) => `
import core
class Manager:
    def ${name}(self): core.gone()
def token(): return registry["manager"].${name}()
`;
  const subclassing = (name: string) => `import core\nclass Own(core.Response):\n    def ${name}(self): core.gone()\n`;
  const app = (module: string) => ({ "plugin/__init__.py": "", [`plugin/${module}.py`]: BROKEN });
  const handing = (line: string) => `${subclassing("close")}${line}\n`;
  const aborting = (line: string) => `
import sys
has_rival = True
try: import rival
except ImportError: has_rival = False
if has_rival: ${line}
${BROKEN}`;
  const makesBoth = "import plugin\nplugin.Manager()\nplugin.token()";

  test.each([
    ["a line that a command runs at every start", starting("core.gone()"), "", "medium"],
    [
      "one in a `try` that catches something else",
      starting("try: core.gone()\n    except OSError: pass"),
      "",
      "medium",
    ],
    ["one behind an option of the command", starting("if options.debug: core.gone()"), "", "info"],
    ["one in a function that the command only defines", starting("def later(): core.gone()"), "", "info"],
    ["a hook of a pytest plugin", hooking("pytest_configure"), "", "medium"],
    ["another function of that plugin", hooking("helper"), "", "info"],
    ["a distinctive method on an object of unknown type", untyped("make_token"), makesBoth, "medium"],
    ["the same when its class is not made", untyped("make_token"), "import plugin\nplugin.token()", "info"],
    ["the same when any object might have such a method", untyped("get"), makesBoth, "info"],
    ["an override that the update is there to call", subclassing("close"), "import plugin\nplugin.Own()", "medium"],
    ["a method of that class that overrides nothing", subclassing("other"), "import plugin\nplugin.Own()", "info"],
    ["a special method that a builtin calls", untyped("__str__"), "import plugin\nstr(plugin.Manager())", "medium"],
    ["one that nothing calls", untyped("__str__"), "import plugin\nplugin.Manager()", "info"],
    ["the models of a Django app", app("models"), "INSTALLED_APPS = ['plugin']", "high"],
    ["the same when it is listed by a class", app("models"), "INSTALLED_APPS = ['plugin.apps.Config']", "high"],
    ["its template tags", app("templatetags/tags"), "INSTALLED_APPS = ['plugin']", "high"],
    ["its admin pages", app("admin"), "INSTALLED_APPS = ['django.contrib.admin', 'plugin']", "high"],
    ["the same with no admin site", app("admin"), "INSTALLED_APPS = ['plugin']", "info"],
    ["its views", app("views"), "INSTALLED_APPS = ['plugin']", "info"],
    ["a class that is handed over", handing("core.send(Own)"), "import plugin", "medium"],
    ["one that is only tested for", handing("isinstance(thing, Own)"), "import plugin", "info"],
    ["an import after a check that seems to abort the module", aborting("sys.exit(1)"), "import plugin", "high"],
    ["the same with an error", aborting("raise RuntimeError"), "import plugin", "high"],
    [
      "an import that is only for another platform",
      `import sys\nif sys.platform == "win32":\n    ${BROKEN}`,
      "",
      "info",
    ],
    ["a branch of an expression in a command", starting("x = core.gone() if options.debug else None"), "", "info"],
    ["a lambda in a command", starting("later = lambda: core.gone()"), "", "info"],
    ["an import in a command", starting("from core import (\n        gone,\n    )"), "", "medium"],
    ["a hook that runs only after an error", hooking("pytest_internalerror"), "", "info"],
    ["an override that is inherited", subclassing("close"), "import plugin\nclass Mine(plugin.Own): ...", "medium"],
    [
      "the repository's own untyped call",
      untyped("make_token"),
      "import plugin\nplugin.Manager()\nx.make_token()",
      "medium",
    ],
    [
      "a Django app in a joined list",
      app("models"),
      "OTHER_APPS = ['plugin']\nINSTALLED_APPS = OTHER_APPS + []",
      "high",
    ],
    ["apps that are given as a keyword", app("models"), "settings.configure(INSTALLED_APPS=['plugin'])", "high"],
    ["apps under a key", app("models"), "options = {'INSTALLED_APPS': ['plugin']}", "high"],
    ["an app that is added by key", app("models"), "options['INSTALLED_APPS'] += ['plugin']", "high"],
    ["an app's name in another keyword", app("models"), "configure(INSTALLED_APPS=[], LOGGERS=['plugin'])", "info"],
    ["an app's name in another setting", app("models"), "INSTALLED_APPS = []\nLOGGERS = ['plugin']", "info"],
    ["an admin site in a comment", app("admin"), "INSTALLED_APPS = [\n# 'django.contrib.admin',\n'plugin']", "info"],
    ["a module that the repository imports", optional, "import plugin.extra", "high"],
    ["a module that nothing imports", optional, "import plugin", "info"],
    ["the module of a command", command, "", "high"],
    ["its tests", { "plugin/__init__.py": "", "plugin/tests/test_it.py": BROKEN }, "import plugin", "info"],
    ["a function that a call leads to", calling, "import plugin\nplugin.outer()", "medium"],
    ["a function that nothing calls", calling, "import plugin\nplugin.other()", "info"],
    ["an override in a class that is made", overriding, "import plugin\nplugin.Job().run()", "medium"],
    ["an override in a class that is not", overriding, "import plugin\nplugin.Base().run()", "info"],
    ["a keyword that is passed only on request", forwarding, "import plugin\nplugin.get('u')", "info"],
    ["guarded code", `try:\n    ${BROKEN}except ImportError:\n    gone = None\n`, "import plugin", undefined],
  ])("%s", async (_name, source, client, expected) => {
    expect((await reviewed([plugin(source)], bump(client))).severity).toBe(expected);
  });

  test("a module that is imported through another package", async () => {
    const files = [plugin(optional), wheel("outer", "1.0", "import plugin.extra", "plugin")];
    expect((await reviewed(files, bump("import outer", ["plugin==1.0\nouter==1.0"]))).severity).toBe("high");
  });
});

describe("who counts as a dependent", () => {
  test.each([
    ["core; extra == 'web'", "high"],
    ["core; python_version < '3'", undefined],
  ])("one that requires %s", async (requirement, expected) => {
    expect((await reviewed([wheel("plugin", "1.0", BROKEN, requirement)])).severity).toBe(expected);
  });

  test("one that imports what its framework requires", async () => {
    const files = [wheel("frame", "1.0", "", "core"), wheel("plugin", "1.0", BROKEN, "frame")];
    const { core } = await reviewed(files, bump("", ["frame==1.0\nplugin==1.0"]));
    expect(core).toMatchObject({ requiredBy: ["frame"], dependents: [{ name: "plugin" }] });
  });

  test("one that moves too is judged at its new version", async () => {
    const files = [plugin(BROKEN), plugin("import core", "2.0")];
    const { core } = await reviewed(files, bump("", ["plugin==1.0", "plugin==2.0"]));
    expect(core).toMatchObject({ requiredBy: ["plugin"], dependents: [] });
  });

  test("one in another environment does not", async () => {
    const side = (version) => ({ "a/requirements.txt": `core==${version}`, "b/requirements.txt": "plugin==1.0" });
    const { core } = await reviewed([plugin(BROKEN)], changeOf(side("1.0"), side("2.0")));
    expect(core).toMatchObject({ requiredBy: [], dependents: [] });
  });
});

test("a kept pin that rules the update out is a conflict", async () => {
  const { core } = await reviewed([wheel("plugin", "1.0", "", "core<2,>=1")]);
  expect(core.findings).toMatchObject([
    { rule: "pin-conflict", message: expect.stringMatching(/`plugin==1\.0`, which requires `core.*<2/) },
  ]);
});

test("an object that a dependent hands over has the updated package's type", async () => {
  const files = [plugin("import core\ndef get(): return core.Response()\n")];
  const { core } = await reviewed(files, bump("import plugin\nplugin.get().close()\nplugin.get().legacy()\n"));
  expect(core.impact).toMatchObject([{ name: "core.Response.legacy", file: "app.py", line: 3 }]);
});

test("a dependent that cannot be fetched is a named gap, and the others are searched", async () => {
  const { core, severity } = await reviewed([plugin(BROKEN)], bump("", ["plugin==1.0\nabsent==1.0"]));
  expect(severity).toBe("high");
  expect(core.notChecked).toMatchObject([{ what: "what it does to `absent`" }]);
});

test.each([true, false])("private dependents stay with their index, in a repository with public: %s", async (open) => {
  const files = [...CORE, plugin(BROKEN), plugin("import core", "1.7")];
  const [publicIndex, privateIndex] = [await indexOf({}), await indexOf({ files })];
  const list = join(scratchFolder(), "indexes.json");
  writeFileSync(list, JSON.stringify({ indexes: [{ url: privateIndex.url, repositories: ["acme/*"] }] }));
  const pipeline = await pipelineOn(publicIndex, { env: { WHEELWATCH_INDEXES: list } });
  const review = await pipeline.review(bump("", [`plugin==1.0\n--index-url ${privateIndex.url}`]), {
    audience: { kind: "repository", fullName: "acme/site", public: open },
  });
  const text = JSON.stringify(review.packages);
  expect(publicIndex.requests).toEqual([]);
  expect(review.packages[0].findings).toContainEqual(expect.objectContaining({ rule: "breaks-dependent" }));
  expect([text.includes("plugin/__init__.py"), text.includes("1.7")]).toEqual([!open, !open]);
});

describe("cost", () => {
  test("an update that breaks nothing fetches no dependent", async () => {
    const files = [wheel("core", "1.0", ""), wheel("core", "2.0", "def more(): ..."), plugin(BROKEN)];
    const index = await indexOf({
      files: files.map((file) => ({ ...file, sidecar: "Name: x\nRequires-Dist: core\n" })),
    });
    const { packages } = await (await pipelineOn(index)).review(bump());
    expect(packages[0].requiredBy).toEqual(["plugin"]);
    expect(downloaded(index).sort()).toEqual(["core-1.0", "core-2.0"]);
  });

  test("another repository with the same wheels repeats no search of them", async () => {
    const { index, pipeline, core } = await reviewed([plugin(BROKEN)]);
    index.requests.length = pipeline.stored.length = 0;
    const { packages } = await pipeline.review(bump("print('another')"));
    expect(packages[0].dependents).toEqual(core.dependents);
    expect(downloaded(index)).toEqual([]);
    expect(pipeline.stored.filter((key) => key.includes('"dependent"'))).toEqual([]);
  });
});

test.each([
  ["small", ""],
  ["too large to evaluate whole", Array.from({ length: 40_000 }, (_, n) => `def unused_${n}(): ...\n`).join("")],
])("a dependent that is %s is searched through aliases, returns and instances", async (_size, padding) => {
  const source = [
    "from core import Response, send as post",
    "def a(url, via): return post(url, via)",
    "def b(reply: Response):",
    "    if reply.legacy(): pass",
    "def c(): return post('a')",
  ];
  const { core } = await reviewed([plugin(`${source.join("\n")}\n${padding}`)]);
  expect(core.dependents[0].uses.map(({ line }) => line)).toEqual([2, 4]);
});

describe("a break that no statement spells out", () => {
  const core = (version, length) =>
    wheel("core", version, `def pair(): return ${length}\n${version === "1.0" ? "def gone(): ..." : ""}`);
  const UNPACKS = "from core import pair\ndef run():\n    a, b = pair()\n";
  const frame = wheel("frame", "1.0", "", "core");

  test.each([
    ["is found in a package that declares the update", UNPACKS, "core", ["return-changed"]],
    [
      "is found beside an optional import that fails",
      `${UNPACKS}def f():\n    ${BROKEN}`,
      "core",
      ["return-changed", "removed"],
    ],
    ["is not sought in one that cannot be imported", UNPACKS + BROKEN, "core", ["removed"]],
    ["is not sought in one that does not declare it", `${UNPACKS}def f():\n    ${BROKEN}`, "frame", ["removed"]],
  ])("%s", async (_name, source, requirement, kinds) => {
    const files = [core("1.0", "1, 2"), core("2.0", "1, 2, 3"), frame, wheel("plugin", "1.0", source, requirement)];
    const pipeline = await pipelineOn(await indexOf({ files }));
    const { packages } = await pipeline.review(bump("", ["frame==1.0\nplugin==1.0"]));
    expect(packages[0].dependents[0].uses.map(({ kind }) => kind)).toEqual(kinds);
  });
});

test("calls into a dependent that fails on import are not followed", async () => {
  const source = `import core\n${BROKEN}def run(): core.send("u", proxy=1)\n`;
  const { core } = await reviewed([plugin(source)], bump("import plugin\nplugin.run()"));
  expect(core.dependents[0].uses).toMatchObject([
    { when: "import", reached: true },
    { when: "call", reached: false },
  ]);
});

test("an update's dependents are searched while another update is still being fetched", async () => {
  const index = await indexOf({ files: [...CORE, plugin(BROKEN), wheel("slow", "1.0", ""), wheel("slow", "2.0", "")] });
  index.fail({ path: "slow-1.0", mode: "hang" });
  const pipeline = await pipelineOn(index);
  const controller = new AbortController();
  const change = bump("", ["plugin==1.0\nslow==1.0", "plugin==1.0\nslow==2.0"]);
  const reviewing = pipeline.review(change, { signal: controller.signal });
  while (!pipeline.stored.some((key) => key.includes("dependent"))) await sleep(10);
  controller.abort(new Error("enough"));
  await expect(reviewing).rejects.toThrow("enough");
  expect(downloaded(index).filter((file) => file === "slow-1.0")).toHaveLength(1);
});

test("what is reached while one dependent cannot be fetched is not remembered for the next review", async () => {
  const source = "import core\ndef go(): core.gone()\n";
  const files = [
    wheel("aaa", "1.0", source, "core"),
    { ...wheel("bbb", "1.0", source), sidecar: "Requires-Dist: core\nRequires-Dist: aaa\n" },
  ];
  const index = await indexOf({ files: [...CORE, ...files] });
  const pipeline = await pipelineOn(index);
  const change = bump("import bbb\nbbb.go()", ["aaa==1.0\nbbb==1.0"]);
  const broken = async () => (await pipeline.review(change)).packages[0].dependents;
  await pipeline.review(change, { settings: { impact: false } });
  index.fail({ path: "bbb-1.0-py3-none-any.whl", status: 404, times: 1 });
  expect(await broken()).toMatchObject([{ name: "aaa" }]);
  expect(await broken()).toMatchObject([{ name: "bbb", uses: [{ reached: true }] }, { name: "aaa" }]);
});
