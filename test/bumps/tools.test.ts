// The files of tools that install packages beside a project's own.
import { describe, expect, test } from "@jest/globals";
import { failsGate } from "../../src/model/verdict.js";
import { bumpsIn, bumpsOf, changeOf, edited, type Files, summary } from "./change.js";
import { uvLock, uvPackage, uvProject } from "./samples.js";

/** `V` goes from 1 to 2. */
const sides = (path: string, text: string) =>
  ["1", "2"].map((version) => ({ [path]: text.replaceAll(/\bV\b/g, version) })) as [Files, Files];
const bumped = async (path: string, text: string, unchanged?: Files) =>
  summary(await bumpsOf(...sides(path, text), unchanged));
const header = (...lines: string[]) => ["/// script", ...lines, "///"].map((line) => `# ${line}\n`).join("");
const hook = (fields: string) => `repos:\n- repo: r\n  hooks:\n  - {${fields}}`;

test.each([
  ["pyproject.toml", '[tool.hatch.envs.lint]\nextra-dependencies = ["a==V", "kit @ {root:uri}/kit"]'],
  ["pyproject.toml", '[tool.hatch.envs.t.overrides]\nmatrix.x.dependencies = [{ value = "a==V", if = ["1"] }]'],
  ["pyproject.toml", '[tool.hatch.build.targets.wheel.hooks.custom]\ndependencies = ["a==V"]'],
  ["pyproject.toml", '[tool.uv]\noverride-dependencies = [{ package = { name = "b" }, dependencies = ["a==V"] }]'],
  ["pyproject.toml", '[tool.uv]\nbuild-constraint-dependencies = ["a==V"]'],
  ["pyproject.toml", '[tool.uv.extra-build-dependencies]\nb = [{ requirement = "a==V", match-runtime = false }]'],
  ["pyproject.toml", '[tool.pixi.feature.x.pypi-dependencies]\na = "==V"'],
  ["pyproject.toml", '[tool.tox.env.x]\ndeps = [{ replace = "ref", of = ["env_run_base", "deps"] }, "a==V"]'],
  ["pyproject.toml", '[tool.tox]\nlegacy_tox_ini = """\n[testenv]\ndeps = a==V\n"""'],
  ["pixi.toml", '[dependencies]\nnumpy = "==V"\n[target.win-64.pypi-dependencies]\na = { version = "==V" }'],
  ["setup.cfg", "[tox:tox]\n[testenv]\ndeps = a==V"],
  ["tox.ini", "[tox]\nrequires = a==V"],
  ["tox.ini", "[testenv]\ndeps =\n  py3{9,10}-!lint, docs: a==V ; os_name == 'nt'\n  {env:EXTRA:}"],
  ["tox.ini", "[base]\npins = a==V\n[testenv]\ndeps =\n  {[base]pins}\n  {[testenv]deps}"],
  ["tox.ini", "[vars]\nnumber = V\n[testenv]\ndeps = a=={[vars]number}"],
  [".pre-commit-config.yaml", hook('id: mypy, additional_dependencies: ["--pre", "a==V", b]')],
  ["tools/run.py", `${header('dependencies = ["a==V"]')}print("b==V")`],
  ["bin/run", `#!/usr/bin/env -S uv run --script\n${header('dependencies = ["a==V"]').trimEnd()}`],
  ["homeassistant/components/x/manifest.json", '{"requirements": ["a==V"], "version": "V"}'],
])("%s: %j", async (path, text) => {
  expect(await bumped(path, text)).toEqual(["a 1 > 2"]);
});

test.each([
  [".pre-commit-config.yaml", hook('id: x, additional_dependencies: ["eslint@V.0", plugin]')],
  [".pre-commit-config.yaml", hook("id: prettier, additional_dependencies: [plugin-V]")],
  [".pre-commit-config.yaml", hook('id: x, additional_dependencies: ["github.com/a/b@V"]')],
  [".pre-commit-config.yaml", hook('id: x, language: conda, additional_dependencies: ["a==V"]')],
  ["public/manifest.json", '{"version": "V", "requirements": {"3D": {}}, // a comment'],
  ["tox.ini", "[flake8]\nmax-line-length = V"],
  ["run.py", '# /// script\n# dependencies = ["a==V"]\nprint()'],
  ["run.py", 'import os\nprint("a==V")'],
])("nothing in %s: %j", async (path, text) => {
  expect(await bumped(path, text)).toEqual([]);
});

test.each([
  ["tox.ini", "[testenv]\ndeps = a=={env:PIN:V}"],
  ["hatch.toml", '[envs.t]\ndependencies = ["a=={matrix:a}.V"]'],
  ["run.py", header('dependencies = ["a==V"')],
])("the gate fails on %s: %j", async (path, text) => {
  const { changes, notChecked } = await bumpsOf(...sides(path, text));
  expect(changes).toEqual([]);
  expect(notChecked.filter(failsGate).map(({ what }) => what)).toEqual([expect.stringContaining(path)]);
});

test.each([
  ["tox.ini", "[testenv:a]\ndeps =\n  -i https://h.example/s\n  a==V\n[testenv:b]\ndeps = b==V"],
  [
    ".pre-commit-config.yaml",
    `${hook('id: a, additional_dependencies: [-i, "https://h.example/s", a==V]')}\n  - {id: b, additional_dependencies: [b==V]}`,
  ],
  ["pixi.toml", '[pypi-dependencies]\na = { version = "==V", index = "https://h.example/s" }\nb = "==V"'],
  [
    "run.py",
    header(
      'dependencies = ["a==V", "b==V"]',
      "[tool.uv]",
      'sources.a.index = "h"',
      'index = [{ name = "h", url = "https://h.example/s", explicit = true }]',
    ),
  ],
])("an index in %s ties only what it is named for", async (path, text) => {
  const { changes } = await bumpsOf(...sides(path, text));
  expect(changes.map(({ to }) => to?.source)).toMatchObject([{ url: "https://h.example/s" }, { kind: "default" }]);
});

test("the project's lock does not stand for the range of another environment", async () => {
  const lock = { "uv.lock": uvLock(uvProject('{ name = "a" }'), uvPackage("a", "3")) };
  const isLocked = async (path: string, text: string, unchanged: Files = lock) =>
    (await bumpsOf(...sides(path, text), unchanged)).ranges[0]?.locked;
  expect(await isLocked("pyproject.toml", '[project]\ndependencies = ["a>=V"]')).toBe(true);
  expect(await isLocked("pyproject.toml", '[build-system]\nrequires = ["a>=V"]')).toBe(false);
  expect(await isLocked("tox.ini", "[testenv]\ndeps = a>=V")).toBe(false);
  expect(await isLocked("run.py", header('dependencies = ["a>=V"]'))).toBe(false);
  expect(await isLocked("run.py", header('dependencies = ["a>=V"]'), { "run.py.lock": lock["uv.lock"] })).toBe(true);
});

test("a member of the workspace that another pins is no update", async () => {
  const root = { "pyproject.toml": "[tool.uv.workspace]\n[tool.uv.sources]\ncore = { workspace = true }" };
  const member = '[project]\nname = "web"\ndependencies = ["core==V", "a==V"]';
  expect(await bumped("web/pyproject.toml", member, root)).toEqual(["a 1 > 2"]);
});

describe("a script", () => {
  const text = `"""Docs."""\n${header('requires-python = ">=3.11"', "dependencies = [", '  "a==V",', "]")}`;

  test("gives the line in the file, and its own Pythons", async () => {
    const { changes } = await bumpsOf(...sides("run.py", text));
    expect(changes[0]?.sites).toMatchObject([{ line: 5, python: { specifier: ">=3.11", file: "run.py" } }]);
  });

  test("is read when its patch shows only the middle of the header", async () => {
    const files = [{ status: "modified", path: "run.py", patch: '@@ -5 +5 @@\n-#   "a==1",\n+#   "a==2",' }] as const;
    expect(summary(await bumpsIn({ ...changeOf(...sides("run.py", text)), files }))).toEqual(["a 1 > 2"]);
  });

  test("reads the same as Windows saves it", async () => {
    const saved = `\uFEFF${header('dependencies = ["a==2"]').replaceAll("\n", " \r\n")}`;
    expect(await edited("run.py", header('dependencies = ["a==1"]'), saved)).toEqual(["a 1 > 2"]);
  });
});

test.each(["run.py", "tools.txt"])("%s fails the gate when it cannot be fetched", async (path) => {
  const change = changeOf(...sides(path, "V"));
  const { notChecked } = await bumpsIn({
    ...change,
    head: { ...change.head, read: async () => null, async *readMany() {} },
  });
  expect(notChecked).toMatchObject([{ what: `\`${path}\``, hidesUpdates: true }]);
});
