// `fix`, on real checkouts.
import { chmodSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { buildWheel } from "../support/archives.js";
import { checkoutOf } from "../support/checkout.js";
import { startIndex } from "../support/index-server.js";
import { scratchFolder, wheelwatch } from "../support/sandbox.js";

const OLD = `
def new(tries=None, retries=None):
    if retries is not None: tries = retries
old = new
def gone(): ...
def advised():
    warn("Use 'new' instead, @everyone <b>.", DeprecationWarning)
`;
const MOVED = "def moved(a):\n    return a + 1\n";
const files = [
  buildWheel({ name: "demo", version: "1.0", files: { "demo/__init__.py": OLD + MOVED } }),
  buildWheel({
    name: "demo",
    version: "2.0",
    files: { "demo/__init__.py": "def new(tries=None): ...\n", "demo/tools.py": MOVED },
  }),
];
const BROKEN = "import demo\ndemo.old()\n";
const MENDED = "import demo\ndemo.new()\n";

let index: any;
beforeAll(async () => (index = await startIndex({ files })));
afterAll(() => index.close());

function bumped(sources: object, version = "2.0") {
  const checkout = checkoutOf(
    { ...sources, "requirements.txt": "demo==1.0\n" },
    { "requirements.txt": `demo==${version}\n` },
  );
  return {
    ...checkout,
    read: (path: string) => readFileSync(join(checkout.root, path), "latin1"),
    run: (...args: string[]) => wheelwatch([...args, "--index-url", index.url], { cwd: checkout.root }),
  };
}

test("it keeps each file's encoding, line ends and mode, and a second run changes nothing", async () => {
  const saved = (text: string) => ({
    "crlf.py": Buffer.from(text.replaceAll("\n", "\r\n")),
    "cr.py": Buffer.from(text.replaceAll("\n", "\r")),
    "mixed.py": Buffer.from(`# first\r\n${text}# last\r\n`),
    "bom.py": Buffer.from(`\uFEFF${text}`),
    "latin.py": Buffer.from(`# coding: latin-1\n${text}`, "latin1"),
    "unended.py": Buffer.from(text.trimEnd()),
  });
  const { root, git, read, run } = bumped(saved("from demo import new, moved\nimport demo\n'é', demo.old()  # ü\n"));
  const expected = saved("from demo import new\nfrom demo.tools import moved\nimport demo\n'é', demo.new()  # ü\n");
  chmodSync(join(root, "crlf.py"), 0o751);

  for (const heading of ["Mended 12 lines in 6 files", "Found no line to mend"]) {
    const { status, stdout } = await run("fix");
    expect([status, stdout.split("\n")[0]]).toEqual([0, heading]);
    for (const [path, bytes] of Object.entries(expected)) expect(read(path)).toBe(bytes.toString("latin1"));
  }
  expect([statSync(join(root, "crlf.py")).mode & 0o777, git("ls-files", "--others")]).toEqual([0o751, ""]);
});

test("it mends a break that only shows once another is mended", async () => {
  const { read, run } = bumped({ "app.py": "from demo import old\nold(retries=1)\n" });
  await run("fix");
  expect(read("app.py")).toBe("from demo import new as old\nold(tries=1)\n");
});

test("it lists what it left and why, and --fail-on judges what is left", async () => {
  const { root, read, run } = bumped({
    "app.py": `${BROKEN}demo.gone()\ndemo.advised()\n`,
    "locked.py": BROKEN,
    "damaged.py": Buffer.from(`\xEF\xBB\xBF${BROKEN}# é\n`, "latin1"),
  });
  chmodSync(join(root, "locked.py"), 0o444);
  const { status, stdout } = await run("fix", "--fail-on=high");
  expect([status, read("locked.py"), read("damaged.py").slice(3)]).toEqual([1, BROKEN, `${BROKEN}# é\n`]);
  expect(stdout).toContain("Mended 1 line in 1 file, and left 4 lines");
  expect(stdout).toMatch(/show no replacement\n.*app\.py:3/);
  expect(stdout).toMatch(/not proved to do the same here\n.*app\.py:4/);
  expect(stdout).toMatch(/read-only\n.*locked\.py:2/);
  expect(stdout).toMatch(/encoding could not be kept\n.*damaged\.py:2/);
  expect((await bumped({ "app.py": BROKEN }).run("fix", "--fail-on=high")).status).toBe(0);
});

test("it writes through no link", async () => {
  const outside = scratchFolder();
  writeFileSync(join(outside, "app.py"), BROKEN);
  const { git, run } = bumped({
    "app.py": BROKEN,
    "inner.py": { link: "app.py" },
    "outer.py": { link: join(outside, "app.py") },
    folder: { link: outside },
  });
  expect((await run("fix")).status).toBe(0);
  expect([readFileSync(join(outside, "app.py"), "utf8"), git("status", "--short")]).toEqual([BROKEN, " M app.py\n"]);
});

test("--path keeps it to some files", async () => {
  const { read, run } = bumped({ "a.py": BROKEN, "b.py": BROKEN });
  const { stdout } = await run("fix", "--path", "a.py");
  expect([read("a.py"), read("b.py"), stdout]).toEqual([MENDED, BROKEN, expect.stringMatching(/--path.*\n.*b\.py:2/)]);
});

test("--dry-run changes nothing, and prints a patch that git applies", async () => {
  const crlf = (text: string) => text.replaceAll("\n", "\r\n");
  const { git, read, run } = bumped({ "my app.py": crlf(BROKEN), "é.py": BROKEN.trimEnd() });
  const { stdout, stderr } = await run("fix", "--dry-run");
  expect([git("status", "--short"), stderr]).toEqual(["", expect.stringContaining("Would mend 2 lines in 2 files")]);
  const patch = join(scratchFolder(), "fix.patch");
  writeFileSync(patch, stdout);
  git("apply", "--whitespace=nowarn", patch);
  expect([read("my app.py"), read("é.py")]).toEqual([crlf(MENDED), MENDED.trimEnd()]);
});

test("it says so when a package could not be compared", async () => {
  const { stdout } = await bumped({ "app.py": BROKEN }, "9.0").run("fix");
  expect(stdout).toMatch(/Not checked\n.*demo/);
});

test("the comment folds the edits as a patch, and keeps the advice as text", async () => {
  const { stdout } = await bumped({ "app.py": `${BROKEN}demo.advised()\n` }).run("review", "--format=markdown");
  expect(stdout).toMatch(/<summary>.*wheelwatch fix.*<\/summary>\n+```diff\n[^`]*\n-demo\.old\(\)\n\+demo\.new\(\)\n/);
  const advice = stdout.split("\n").find((line) => line.includes("The package says"));
  expect(advice).toContain("everyone");
  expect(advice).not.toMatch(/ @everyone| <b>/);
});

test("`try` says that an update can be taken after a fix", async () => {
  const { stdout } = await bumped({ "app.py": BROKEN }, "1.0").run("try");
  expect(stdout).toMatch(/after a fix +demo +1\.0 → 2\.0/);
});
