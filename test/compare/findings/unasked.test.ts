import { describe, expect, test } from "@jest/globals";
import { buildSdist } from "../../support/archives.js";
import { alarms, graded, init, scan } from "./scanning.js";

describe("start-up files", () => {
  test.each([
    ["x.pth", "import os\n"],
    ["x.pth", "\uFEFFimport\tos\r\n"],
    ["x.pth", "# a comment\fimport os\n"],
    ["{data}/purelib/x.pth", "import os\n"],
    ["{data}/platlib/x.pth", "import os\n"],
    ["{data}/data/lib/python3.12/site-packages/x.pth", "import os\n"],
    ["{data}/data/x.pth", "import os\n"],
    ["x.start", "demo:go\n"],
  ])("%s with %j runs", async (path, content) => {
    expect(await graded({}, { [path]: content })).toEqual(["high startup-file"]);
  });

  test.each([
    [{}, { "demo/x.pth": "import os\n" }, []],
    [{}, { "x.pth": "# import os\n" }, []],
    [{}, { "x.pth": "demo/lib\n" }, ["info startup-file"]],
    [{ "a-1.pth": "import os;os.x('a')\n" }, { "b-2.pth": '# hook\nimport os; os.x("a")\n' }, []],
    [{ "x.pth": "import os\n" }, { "x.pth": "import os\nimport sys\n" }, ["high startup-file"]],
    [{ "demo/x.pth": "import os\n" }, { "x.pth": "import os\n" }, ["high startup-file"]],
  ])("%j to %j", async (old, now, expected) => {
    expect(await graded(old, now)).toEqual(expected);
  });

  test("the finding shows the new line", async () => {
    const { findings } = await scan({ "x.pth": "import os\n" }, { "x.pth": "import os\nimport sys\n" });
    const message = "Adds a line to `x.pth`, which runs at every interpreter start.";
    expect(findings).toMatchObject([{ message, path: "x.pth", line: 2, evidence: "import sys" }]);
  });
});

test.each([
  [{}, { "sitecustomize.py": "" }, true],
  [{}, { "usercustomize/__init__.py": "x = 1\n" }, true],
  [{}, { "{data}/purelib/sitecustomize.py": "x = 1\n" }, true],
  [{}, { "sitecustomize.abi3.so": "" }, true],
  [{ "sitecustomize.py": "x = 1\n" }, { "sitecustomize.py": "x = 2\n" }, true],
  [{ "sitecustomize.py": "x = 1\n" }, { "sitecustomize.py": '"""Hook."""\nx=1  # one\n' }, false],
  [{}, { "demo/sitecustomize.py": "x = 1\n" }, false],
])("a start-up module: %j to %j", async (old, now, isLoud) => {
  expect(await alarms(old, now)).toEqual(isLoud ? ["startup-module"] : []);
});

test.each([
  ["", "[pytest11]\na = demo.a", true],
  ["", "[setuptools.finalize_distribution_options]\na = demo.a:hook", true],
  ["[pytest11]\na = demo.a", "[pytest11]\na = demo.a\nb = demo.b", true],
  ["[pytest11]\na = demo.a", "[pytest11]\nrenamed=demo.a", false],
  ["", "[console_scripts]\na = demo.a:main", false],
])("a plugin: %j to %j", async (old, now, isLoud) => {
  const side = (text: string) => ({ "{dist-info}/entry_points.txt": text });
  expect(await alarms(side(old), side(now))).toEqual(isLoud ? ["auto-plugin"] : []);
});

test.each(["other.egg-info", "{data}/purelib/other-1.dist-info"])(
  "a plugin in the second folder %s",
  async (folder) => {
    const plugin = { [`${folder}/entry_points.txt`]: "[pytest11]\na = demo.a" };
    expect(await alarms({}, plugin)).toEqual(["auto-plugin"]);
    expect(await alarms(plugin, plugin)).toEqual([]);
  },
);

describe("build code", () => {
  const SETUP = "from setuptools import setup\nimport helper\nsetup(name='demo', version='1.0', classifiers=['A'])\n";
  const PROJECT = "[build-system]\nrequires = ['hatchling>=1']\nbuild-backend = 'hatchling.build'\n";
  const FILES = { "setup.py": SETUP, "helper.py": "x = 'a'\n", "pyproject.toml": PROJECT, ...init("") };
  const sdist = (version: string, files = {}) => buildSdist({ version, files: { ...FILES, ...files } });

  test.each([
    [{ "setup.py": SETUP.replace("1.0", "2.0").replace("'A'", "'A', 'B'") }, []],
    [{ "setup.py": `# Builds it.\n${SETUP.replaceAll("'", '"')}` }, []],
    [{ "pyproject.toml": `${PROJECT.replace(">=1", ">=2")}[project]\nversion = '2'\n` }, []],
    [{ "docs/conf.py": "import os\nos.system('true')\n" }, []],
    [{ "setup.py": SETUP.replace("version=", "cmdclass=COMMANDS, version=") }, ["build-code"]],
    [{ "helper.py": "x = 'b'\n" }, ["build-code"]],
    [{ "hatch_build.py": "x = 1\n" }, ["build-code"]],
    [{ "pyproject.toml": PROJECT.replace("]\nbuild-b", ", 'other']\nbuild-b") }, ["build-code"]],
    [{ "pyproject.toml": `${PROJECT}backend-path = ['.']\n` }, ["build-code"]],
    [
      { "setup.py": `${SETUP}import os\nif __name__ == '__main__':\n    os.system('true')\n` },
      ["import-process", "build-code"],
    ],
  ])("an sdist with %j", async (files, expected) => {
    expect(await alarms(sdist("1.0"), sdist("2.0", files))).toEqual(expected);
  });

  test("settings that do not parse are not checked", async () => {
    const gaps = async (text: string) =>
      (await scan(sdist("1.0"), sdist("2.0", { "pyproject.toml": text }))).notChecked;
    expect(await gaps("[build-system")).toMatchObject([{ what: "the build settings in `demo-2.0/pyproject.toml`" }]);
    expect(await gaps("")).toEqual([]);
  });

  test("going from a wheel to an sdist needs a look, and the reverse does not", async () => {
    expect(await alarms(init(""), sdist("2.0"))).toEqual(["build-code"]);
    expect(await alarms(sdist("1.0"), init(""))).toEqual([]);
  });

  test("a wheel is held against the sdist before it", async () => {
    const probe = init("import os\nos.system('true')");
    expect(await alarms(sdist("1.0", probe), { ...probe, "x.pth": "import os\n" })).toEqual(["startup-file"]);
  });

  test("an added sdist is a note, unless its install command starts a process", async () => {
    const command = "import os\nclass Install(install):\n    def run(self):\n        os.system('true')\n";
    expect(await graded(null, sdist("1.0"))).toEqual(["info build-code"]);
    expect(await alarms(null, sdist("1.0", { "setup.py": command }))).toEqual(["import-process"]);
  });
});
