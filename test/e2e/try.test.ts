// `try`, and the commands that are kept to some packages of a group.
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { buildWheel } from "../support/archives.js";
import { checkoutOf } from "../support/checkout.js";
import { startIndex } from "../support/index-server.js";
import { wheelwatch } from "../support/sandbox.js";

const release = (name: string, version: string, code = "") =>
  buildWheel({ name, version, files: { [`${name}/__init__.py`]: code } });
const files = [
  release("demo", "1.0", "def gone(): ...\n"),
  release("demo", "1.1", "def gone(): ...\nx = 1\n"),
  release("demo", "2.0"),
  release("demo", "3.0rc1"),
  release("calm", "1.0"),
  release("calm", "1.1", "x = 1\n"),
  release("fresh", "1.0"),
];
const PROJECT = { "requirements.txt": "calm==1.0\ndemo==1.0\nfresh==1.0\n", "app.py": "from demo import gone\n" };
const IGNORING = { ".github/wheelwatch.yml": "ignore: { packages: [calm] }" };

let index: any;
beforeAll(async () => (index = await startIndex({ files })));
afterAll(() => index.close());

const run = (cwd: string, ...args: string[]) => wheelwatch([...args, "--index-url", index.url], { cwd });
const updatesIn = (json: string) =>
  JSON.parse(json).packages.map(({ name, from, to }) => `${name} ${from?.version} > ${to.version}`);

describe("try", () => {
  test("with no names it tries what is behind, ends on a table, and changes no file", async () => {
    const { root, git } = checkoutOf(PROJECT, {});
    const { status, stdout, stderr } = await run(root, "try");
    expect([status, stderr, git("status", "--short")]).toEqual([0, "", ""]);
    expect(stdout.trimEnd().split("\n").slice(-3)).toEqual([
      expect.stringContaining("1 of 2 updates can be taken"),
      expect.stringMatching(/no +demo +1\.0 → 2\.0/),
      expect.stringMatching(/yes +calm +1\.0 → 1\.1/),
    ]);
    expect((await run(root, "try", "--format=markdown")).stdout).toContain("| Take it as it is? |");
  });

  test.each([
    ["Demo", "demo 1.0 > 2.0", 1],
    ["demo==latest", "demo 1.0 > 2.0", 1],
    ["demo==1.1", "demo 1.0 > 1.1", 0],
  ])("%s is %s, and --fail-on exits %i", async (word, update, status) => {
    const result = await run(checkoutOf(PROJECT, {}).root, "try", word, "--format=json", "--fail-on=high");
    expect([updatesIn(result.stdout), result.status]).toEqual([[update], status]);
  });

  test("it reads files that are not committed, with no default branch", async () => {
    const { root, git, write } = checkoutOf({}, {});
    git("branch", "--delete", "main");
    write(PROJECT);
    const { stdout } = await run(root, "try", "demo", "--format=json");
    expect(JSON.parse(stdout).packages).toMatchObject([{ impact: [{ file: "app.py", line: 1 }] }]);
  });

  test("it says which names are current, and which are new here", async () => {
    const { root } = checkoutOf({ "requirements.txt": "fresh==1.0\n" }, {});
    expect((await run(root, "try", "fresh", "calm")).stderr.split("\n")).toEqual([
      "wheelwatch: `fresh` is already at its latest release",
      "wheelwatch: `calm` is in no dependency file here, so it is tried as a new one",
      "",
    ]);
  });

  test("only a trial of everything says that no pin is behind", async () => {
    const { root } = checkoutOf({ "requirements.txt": "fresh==1.0\n" }, {});
    expect((await run(root, "try")).stdout).toContain("no pin is behind");
    expect((await run(root, "try", "fresh")).stdout).toMatch(/^No dependency changes/);
  });

  test("an ignored package is tried only when it is named", async () => {
    const { root } = checkoutOf({ ...PROJECT, ...IGNORING }, {});
    const all = await run(root, "try", "--format=json");
    expect([updatesIn(all.stdout), all.stderr]).toEqual([["demo 1.0 > 2.0"], expect.stringContaining("`calm`")]);
    expect(updatesIn((await run(root, "try", "calm", "--format=json")).stdout)).toEqual(["calm 1.0 > 1.1"]);
  });

  test.each([
    [["demo>=2"], "`demo>=2` is no package name"],
    [["demo==2.*"], "`demo==2.*` names no exact version"],
    [["demo=="], "`demo==` names no exact version"],
    [["demo", "2.0"], "`2.0` is a version with no name"],
    [["demo", "Demo==1.1"], "`demo` is named twice"],
    [["absent"], "no project named `absent`"],
    [["ours"], "`ours` is a git requirement here"],
    [[], "no dependency file here takes a package from an index"],
  ])("%j exits 2 with one line", async (words, cause) => {
    const { root } = checkoutOf({ "requirements.txt": "ours @ git+https://git.example/ours\n" }, {});
    const { status, stdout, stderr } = await run(root, "try", ...words);
    expect([status, stdout, stderr.split("\n")]).toEqual([2, "", [expect.stringContaining(cause), ""]]);
  });
});

describe("review of a group", () => {
  const group = (more = {}) =>
    checkoutOf({ ...PROJECT, ...more }, { "requirements.txt": "calm==1.1\ndemo==2.0\nfresh==1.0\n" }).root;

  test("a name keeps it to that package, though the settings ignore it", async () => {
    const { status, stdout } = await run(group(IGNORING), "review", "Calm", "--format=json", "--fail-on=high");
    expect([status, updatesIn(stdout)]).toEqual([0, ["calm 1.0 > 1.1"]]);
  });

  test("a name that did not change is refused, with those that did", async () => {
    expect(await run(group(), "review", "demo", "fresh")).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringMatching(/`fresh` did not change here.*`calm` and `demo`/),
    });
  });

  test("a name that an unread file may hold is not refused, and fails the gate", async () => {
    const { root } = checkoutOf({}, { "poetry.lock": "[[a" });
    const { status, stdout } = await run(root, "review", "demo", "--fail-on=high");
    expect([status, stdout]).toEqual([1, expect.stringContaining("poetry.lock")]);
  });

  test("--path says so when nothing matches", async () => {
    const { stdout, stderr } = await run(group(), "review", "calm", "--path", "nothing", "--format", "diff");
    expect([stdout, stderr]).toEqual(["", "wheelwatch: no changed file matches `nothing`\n"]);
  });

  test.each(["text", "diff"])("--path leaves a quiet package with no match out of the %s", async (format) => {
    const { stdout } = await run(group(), "review", "--path", "demo", "--format", format);
    expect([stdout.includes("demo/__init__.py"), stdout.includes("calm")]).toEqual([true, false]);
  });
});
