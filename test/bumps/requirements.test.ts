import { describe, expect, test } from "@jest/globals";
import { bumpsIn, bumpsOf, changeOf, edited, summary } from "./change.js";

describe("a requirements file", () => {
  test.each<[string, string, string, string[]]>([
    ["upgrades and downgrades", "a==1\nb==2", "a==1.1\nb==1", ["a 1 > 1.1", "b 2 > 1"]],
    ["additions and removals", "a==1", "b==1", ["a 1 > -", "b - > 1"]],
    ["respelling", "A_b.c==1.0\nd>=1,<2\ne==1rc1", "a-b-c == v1\nd <2.0, >=1\ne===1.0RC1", []],
    [
      "extras, markers and comments",
      "a[x]==1;os_name=='nt' # b==1",
      "a [x,y] ==2 ; os_name=='nt'\t# b==2",
      ["a 1 > 2"],
    ],
    ["a continuation into a comment", "a==1 \\\n# c\nb==1", "a==1 \\\n# c\nb==2", ["b 1 > 2"]],
    ["a comment that ends in a backslash", "# c \\\na==1", "# c \\\na==2", ["a 1 > 2"]],
    ["rare line ends", "a==1\fb==1\u2028c==1\rd==1", "a==1\nb==1\nc==1\nd==2", ["d 1 > 2"]],
    ["options", "--pre\n--no-bin :all:\na==1", "--use-wheel\na==2 --config-settings x='y z'", ["a 1 > 2"]],
    ["a local label", "a==1+cpu", "a==1+cu121", ["a 1+cpu > 1+cu121"]],
    ["several versions", "a==1\na==3\na==10", "a==11\na==3\na==2\na==12", ["a 1 > 2", "a 10 > 11", "a - > 12"]],
    [
      "ranges",
      "a>=1\nb==1.*\nc",
      "a>=2\nb==2.*\nd",
      ["range a >=1 > >=2", "range b ==1.* > ==2.*", "range c  > -", "range d - > "],
    ],
    ["a wildcard that old pips took", "a>=1.*", "a>=2.*", ["range a >=1 > >=2"]],
    ["pins that become ranges, and back", "a==1\nb<2", "a<2\nb==1", ["range a ==1 > <2", "range b <2 > ==1"]],
    [
      "ranges under markers",
      "a<2;os_name=='x'\na<3;os_name=='y'",
      "a<5;os_name=='y'\na<4;os_name=='x'",
      ["range a <3 > <5", "range a <2 > <4"],
    ],
    ["the project itself", "", "-e .\n.[dev]\n-e file:.#egg=app", []],
    ["paths", "", "-e libs/a\n./b-1-py3-none-any.whl", ["path null - > libs/a", "path b - > ./b-1-py3-none-any.whl"]],
    ["a URL with a marker", "", "a @ https://h/a.zip; os_name=='nt'", ["url a - > https://h/a.zip"]],
    [
      "a bare URL",
      "https://h/o/r/1.zip",
      "https://h/o/r/2.zip",
      ["url null https://h/o/r/1.zip > https://h/o/r/2.zip"],
    ],
    ["a respelled checkout", "-e git+https://h/r@1#egg=A", "-e a @ git+https://h/r@1", []],
    ["a variable that stays", "a==${V}\nb==1", "a==${V}\nb==2", ["b 1 > 2"]],
    [
      "a new variable",
      "a==1",
      "a==${V}",
      ["line 1 of `requirements.txt`: `a==${V}` holds a variable, and variables are never expanded"],
    ],
  ])("%s", async (_, before, after, found) => {
    expect(await edited("requirements.txt", before, after)).toEqual(found);
  });

  test.each([
    [
      "git+https://github.com/o/r.git@abc",
      "git+ssh://git@github.com/o/r@def",
      "https://github.com/o/r/compare/abc...def",
    ],
    [
      "https://github.com/o/r/archive/v1.zip",
      "https://github.com/o/r/archive/refs/tags/v2.tar.gz",
      "https://github.com/o/r/compare/v1...v2",
    ],
    ["git+https://github.com/o/r@abc", "git+https://github.com/fork/r@def", undefined],
    ["git+https://github.com/o/r@abc", "git+https://github.com/o/r@../../x", undefined],
    ["git+https://github.com.example/o/r@abc", "git+https://github.com.example/o/r@def", undefined],
  ])("links %s and %s", async (from, to, link) => {
    const { other } = await bumpsOf({ "requirements.txt": `a @ ${from}` }, { "requirements.txt": `a @ ${to}` });
    expect(other.map(({ compareUrl }) => compareUrl)).toEqual([link]);
  });

  test("is compared with its old version across a rename", async () => {
    const change = changeOf(
      { "requirements.txt": "a==1\nb==1" },
      { "deps/all.list": "a==2\nb==1" },
      { "deps/all.list": "requirements.txt" },
    );
    expect(summary(await bumpsIn(change))).toEqual(["a 1 > 2"]);
  });
});

describe("which files count", () => {
  test.each([
    "dev-requirements.txt",
    "requirements/min/all.txt",
    "x/constraints-3.9.txt",
    "reqs_dev.txt",
    "requirements.lock",
    "deps/base.in",
    "ci/tools.txt",
  ])("%s does", async (path) => {
    expect(await edited(path, "a==1", "a==2")).toEqual(["a 1 > 2"]);
  });

  test.each(["MANIFEST.in", "pins.list", "requirements.txt.in.md", ".venv/x/requirements.txt"])(
    "%s does not",
    async (path) => {
      expect(await edited(path, "a==1", "a==2")).toEqual([]);
    },
  );

  test("a text file does only when it is made of pins", async () => {
    expect(await edited("tools.txt", "black\nruff=1\na==1", "black\nruff=1\na==2")).toContain("a 1 > 2");
    expect(await edited("words.txt", "apple\npear", "apple\nplum")).toEqual([]);
    expect(
      await edited("notes.txt", "Then we ran it.\nIt gave us:\na==1", "Then we ran it.\nIt gave us:\na==2"),
    ).toEqual([]);
  });

  test("a list of pins is found among any number of text files", async () => {
    const data = Object.fromEntries(Array.from({ length: 2500 }, (_, n) => [`data/${n}.txt`, "Some words"]));
    expect(summary(await bumpsOf({ "tools.txt": "a==1" }, { ...data, "tools.txt": "a==2" }))).toEqual(["a 1 > 2"]);
  });

  test("a compiled file does, by its header or by its input", async () => {
    const header = "# This file was autogenerated by uv via the following command:\n";
    expect(await edited("locks/py312.txt", `${header}a==1`, `${header}a==2`)).toEqual(["a 1 > 2"]);
    expect(await edited("dev.txt", "a==1", "a==2", { "dev.in": "a" })).toEqual(["a 1 > 2"]);
    expect(await edited("tests/1.in", "5", "6", { "tests/1.txt": "7" })).toEqual([]);
  });

  test.each([
    ["requirements.txt", "-r deps/pins.list"],
    ["ci/requirements.txt", "--constraint='..\\deps\\pins.list'"],
    ["environment.yml", "dependencies:\n- pip:\n  - -rdeps/pins.list"],
    ["tox.ini", "[testenv]\ndeps =\n  py39: -r{toxinidir}/deps/pins.list"],
    ["tox.toml", '[env_run_base]\ndeps = ["-r deps/pins.list"]'],
    ["pyproject.toml", '[tool.hatch.metadata.hooks.requirements_txt]\nfiles = ["deps/pins.list"]'],
    ["setup.cfg", "[options]\ninstall_requires = file: other, deps/pins.list"],
    ["pyproject.toml", '[tool.setuptools.dynamic]\ndependencies = { file = ["deps/pins.list"] }'],
  ])("a file does when an unchanged %s includes it", async (path, text) => {
    expect(await edited("deps/pins.list", "a==1", "a==2", { [path]: text })).toEqual(["a 1 > 2"]);
  });

  test("includes are followed through cycles and diamonds", async () => {
    const unchanged = { "requirements.txt": "-r x\n-r y", x: "-r z", y: "-r z\n-r requirements.txt" };
    expect(await edited("z", "-r x\na==1", "-r x\na==2", unchanged)).toEqual(["a 1 > 2"]);
  });

  test("a new include of an unchanged file brings in its pins, unless they were read when it came", async () => {
    expect(await edited("requirements.txt", "", "-r pins", { pins: "a==1" })).toEqual(["a - > 1"]);
    expect(await edited("requirements.txt", "", "-r pins.txt", { "pins.txt": "a==1" })).toEqual([]);
  });

  test("ignored paths are not read", async () => {
    const files = (version: string) => ({
      "requirements.txt": `-r x/a\na==${version}`,
      "x/a": "",
      "x/uv.lock": version,
    });
    const change = changeOf(files("1"), files("2"));
    expect(summary(await bumpsIn(change, (path) => path.startsWith("x/")))).toEqual(["a 1 > 2"]);
    expect(change.requests.filter((request) => request.includes("x/"))).toEqual([]);
  });
});

describe("requests", () => {
  const repository = { "requirements.txt": "a==1", "docs/requirements.txt": "b==1", "uv.lock": "version = 1" };
  const includers = ["head docs/requirements.txt", "head requirements.txt"];

  test.each<[string, string, string, string[]]>([
    ["app/main.py", "a = 1", "a = 2", ["head tree", "head many", ...includers]],
    ["Dockerfile", "FROM a", "FROM b", ["head tree", "head many", ...includers]],
    ["notes.txt", "Some words", "Other words", ["head tree", "base notes.txt", "head notes.txt", ...includers]],
    ["pyproject.toml", "[tool.ruff]", "[tool.mypy]", ["base pyproject.toml", "head pyproject.toml"]],
    ["requirements.txt", "a==1", "a==1 # why", ["base requirements.txt", "head requirements.txt"]],
  ])("a change to %s that moves no dependency is cheap", async (path, before, after, requests) => {
    const change = changeOf({ ...repository, [path]: before }, { ...repository, [path]: after });
    await bumpsIn(change);
    expect(change.requests).toEqual(requests);
  });

  test("a change to source code costs one listing where there are many files that might include it", async () => {
    const many = Object.fromEntries(Array.from({ length: 9 }, (_, n) => [`s${n}/requirements.txt`, "a==1"]));
    const change = changeOf({ ...many, "main.py": "a = 1" }, { ...many, "main.py": "a = 2" });
    const patched = (patch: string) => ({
      ...change,
      files: [{ status: "modified", path: "main.py", patch }] as const,
    });
    await bumpsIn(patched("@@ -1 +1 @@\n-a = 1\n+a = 2"));
    expect(change.requests).toEqual(["head tree"]);
  });

  test.each([undefined, "@@ -1 +1 @@\n-a==1\n+a==2"])(
    "among as many, an included file is told by its text",
    async (patch) => {
      const many = Object.fromEntries(Array.from({ length: 9 }, (_, n) => [`s${n}/requirements.txt`, "-r ../base.py"]));
      const change = changeOf({ ...many, "base.py": "a==1" }, { ...many, "base.py": "a==2" });
      const files = [{ status: "modified", path: "base.py", patch }] as const;
      expect(summary(await bumpsIn({ ...change, files }))).toEqual(["a 1 > 2"]);
    },
  );

  test.each(["deps.json", "base.py", "README"])("an included file counts even under the name %s", async (path) => {
    expect(await edited(path, "a==1", "a==2", { "requirements.txt": `-r ${path}` })).toEqual(["a 1 > 2"]);
  });

  test("the files that may include a changed one are fetched together, and once", async () => {
    const unchanged = Object.fromEntries(
      Array.from({ length: 100 }, (_, n) => [`s${n}/requirements.txt`, "-r ../pins"]),
    );
    const change = changeOf({ ...unchanged, pins: "a==1" }, { ...unchanged, pins: "a==2" });
    expect(summary(await bumpsIn(change))).toEqual(["a 1 > 2"]);
    expect(change.requests).toEqual(["head tree", "head many", "base pins", "head pins", "head many"]);
  });

  test("one bump in forty files is one entry, and three requests", async () => {
    const services = (text: string) =>
      Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`s${n}/requirements.txt`, text]));
    const change = changeOf(services("a==1"), services("a==2"));
    const { changes } = await bumpsIn(change);
    expect(changes.map(({ sites }) => sites.length)).toEqual([40]);
    expect(change.requests).toEqual(["base many", "head many", "head tree"]);
  });
});
