import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildWheel } from "../support/archives.js";
import { checkoutOf } from "../support/checkout.js";
import { osvRecord, startIndex } from "../support/index-server.js";
import { CLI, sandboxEnv, scratchFolder, wheelwatch } from "../support/sandbox.js";
import { save } from "../support/update.js";

const wheels = [
  buildWheel({ version: "1.0", files: { "demo/__init__.py": "def gone(): ...\n", "demo/data.txt": "1\n" } }),
  buildWheel({
    version: "2.0",
    files: { "demo/__init__.py": "", "demo/data.txt": "2\n".repeat(100_000), "tests/a.py": "" },
  }),
];
const [OLD, NEW] = wheels.map(save);
const pin = (version) => ({ "requirements.txt": `demo==${version}\n` });

let index;
beforeAll(async () => (index = await startIndex({ files: wheels })));
afterAll(() => index.close());

async function json(args, options = {}) {
  const { stdout, stderr } = await wheelwatch([...args, "--format", "json"], options);
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

describe("diff", () => {
  test.each([
    ["text", "demo/data.txt"],
    ["markdown", "<!-- wheelwatch -->"],
    ["json", '"schemaVersion": 1'],
    ["html", "<!doctype html>"],
    ["diff", "demo 1.0__py3-none-any.whl → 2.0__py3-none-any.whl"],
    ["patch", "diff --git a/demo/data.txt b/demo/data.txt"],
  ])("prints %s", async (format, part) => {
    const result = await wheelwatch(["diff", OLD, NEW, "--format", format]);
    expect(result).toEqual({ status: 0, stdout: expect.stringContaining(part), stderr: "" });
  });

  test("fetches releases by name", async () => {
    const { files, to } = await json(["diff", "Demo", "1", "2.0", "--index-url", index.url]);
    expect(files).toEqual((await json(["diff", OLD, NEW])).files);
    expect(to.trust).toBe("verified");
  });

  test("`latest` is the newest release, and is said to be the same when it is", async () => {
    expect(await json(["diff", "Demo", "1.0", "latest", "--index-url", index.url])).toMatchObject({
      to: { version: "2.0" },
    });
    const same = await wheelwatch(["diff", "demo", "2.0", "latest", "--index-url", index.url]);
    expect(same).toMatchObject({ status: 0, stderr: "wheelwatch: 2.0 is the latest release of demo\n" });
    const absent = await wheelwatch(["diff", "absent", "1.0", "latest", "--index-url", index.url]);
    expect(absent).toMatchObject({ status: 2, stderr: expect.stringContaining("no project named `absent`") });
  });

  test("--path shows only matching files", async () => {
    const { files } = await json(["diff", OLD, NEW, "--path", "*.txt", "--path", "tests"]);
    expect(files.map(({ path }) => path)).toEqual(["demo/data.txt", "tests/a.py"]);
  });

  test.each([
    ["medium", 1],
    ["high", 0],
  ])("--fail-on %s exits %d on a medium finding, in any format", async (level, status) => {
    expect((await wheelwatch(["diff", OLD, NEW, "--format", "diff", "--fail-on", level])).status).toBe(status);
  });

  test("colour is for a terminal, or for those who ask", async () => {
    const isColoured = async (env) => (await wheelwatch(["diff", OLD, NEW], { env })).stdout.includes("\x1b[");
    expect(await isColoured({})).toBe(false);
    expect(await isColoured({ FORCE_COLOR: "1" })).toBe(true);
    expect(await isColoured({ FORCE_COLOR: "1", NO_COLOR: "1" })).toBe(false);
  });

  test("ends quietly when its reader leaves", () => {
    const command = ["-o", "pipefail", "-c", '"$@" | head -1', "-", process.execPath, CLI];
    const result = spawnSync("bash", [...command, "diff", OLD, NEW, "--format", "diff"], { env: sandboxEnv() });
    expect([result.status, result.stderr.toString()]).toEqual([0, ""]);
  });
});

test.each([
  [["diff", OLD], "two files, or a name and two versions"],
  [["diff", "demo", "1.0"], "two files, or a name and two versions"],
  [["diff", "demo", "latest"], "two files, or a name and two versions"],
  [["diff", OLD, "absent\x1b.whl"], "`absent\\x1b.whl` cannot be read: there is no such file"],
  [["diff", OLD, save({ filename: "demo-3-py3-none-any.whl", bytes: Buffer.from("x") })], "not a zip file"],
  [["diff", "demo", "1.0", "2.0"], "demo could not be compared"],
  [["diff", OLD, NEW, "--format", "xml"], "Allowed choices are text, markdown"],
  [["diff", OLD, NEW, "--python", "three"], "such as 3.12"],
  [["reviw"], "Did you mean review?"],
  [["bumps"], "inside a git checkout"],
])("%j exits 2 with one line", async (args, cause) => {
  const { status, stdout, stderr } = await wheelwatch(args);
  expect({ status, stdout, lines: stderr.trimEnd().split("\n") }).toEqual({
    status: 2,
    stdout: "",
    lines: [expect.stringContaining(cause)],
  });
});

test("a release that cannot be compared is still said to be malware", async () => {
  index.options.advisories = [osvRecord({ id: "MAL-1", name: "demo", versions: ["3.0"] })];
  const env = { WHEELWATCH_INDEX_URL: index.url, WHEELWATCH_OSV_URL: index.osvUrl };
  expect(await wheelwatch(["diff", "demo", "1.0", "3.0"], { env })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("is listed as malware"),
  });
});

test("--help lists every command", async () => {
  const { status, stdout } = await wheelwatch(["--help"]);
  expect(status).toBe(0);
  expect(stdout.match(/^ {2}(diff|bumps|review|fix|try|pr|serve|worker) /gm)).toHaveLength(8);
});

describe("in a checkout", () => {
  const changesIn = async (cwd, ...args) =>
    (await json(["bumps", ...args], { cwd })).changes.map(({ name, from, to }) => [name, from, to]);

  test("the old side is the merge base, from any folder", async () => {
    const { root, git, commit } = checkoutOf({ ...pin("1.0"), "src/a.py": "" }, pin("2.0"));
    git("switch", "--quiet", "main");
    commit({ "requirements.txt": "demo==1.0\nlater==1\n" });
    expect(await changesIn(join(root, "src"), "--head", "update")).toEqual([["demo", "1.0", "2.0"]]);
  });

  test("the new side is the working tree, with its untracked files and renames", async () => {
    const others = "aaa==1\nbbb==1\nccc==1\n";
    const { root, write, git } = checkoutOf({ "requirements.txt": `${others}demo==1.0\n` }, {});
    write({ "requirements.txt": null, "requirements/base.txt": `${others}demo==2.0\n` });
    expect(await changesIn(root)).toEqual([["demo", "1.0", "2.0"]]);
    expect(git("status", "--short")).toContain("?? requirements/");
  });

  test.each([[[]], [["--head", "HEAD"]]])("a link out of the repository is not followed (%j)", async (args) => {
    const outside = join(scratchFolder(), "requirements.txt");
    writeFileSync(outside, "secret==1\n");
    const { root } = checkoutOf({}, { "requirements.txt": { link: outside } });
    expect(await changesIn(root, ...args)).toEqual([]);
  });

  test("a revision is never taken for an option", async () => {
    const { stderr } = await wheelwatch(["bumps", "--base=--output=x"], { cwd: checkoutOf({}, {}).root });
    expect(stderr).toContain("`--output=x` names no commit here");
  });

  test.each([[[]], [["--head", "HEAD"]]])("review reads the source, and the base's settings (%j)", async (args) => {
    const settings = (text) => ({ ".github/wheelwatch.yml": text });
    const { root } = checkoutOf(
      {
        ...pin("1.0"),
        "app.py": "from demo import gone\n",
        ...settings("ignore: { findings: [{ rule: stray-package, reason: ok }] }"),
      },
      { ...pin("2.0"), ...settings("ignore: { packages: [demo] }") },
    );
    const command = ["review", "--index-url", index.url, "--format", "json", ...args];
    const { stdout, stderr } = await wheelwatch(command, { cwd: root });
    expect(stderr).toContain("your changes to .github/wheelwatch.yml are not on the base yet");
    expect(JSON.parse(stdout).packages).toMatchObject([
      { impact: [{ file: "app.py", line: 1 }], findings: [{ rule: "breaks-usage" }] },
    ]);
  });

  test("--fail-on counts a package that could not be compared", async () => {
    const { status, stdout } = await wheelwatch(["review", "--fail-on", "high"], {
      cwd: checkoutOf(pin("1.0"), pin("2.0")).root,
    });
    expect([status, stdout]).toEqual([1, expect.stringMatching(/not checked/i)]);
  });
});
