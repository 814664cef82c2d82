import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { renderDiff } from "../../../src/report/unified/diff.js";
import { renderPatch } from "../../../src/report/unified/patch.js";
import { compareLocalFiles } from "../../../src/review/local-files.js";
import { buildWheel } from "../../support/archives.js";
import { sandboxEnv, scratchFolder } from "../../support/sandbox.js";
import { open, save } from "../../support/update.js";

const wheels = (old, next) => [buildWheel({ version: "1.0", files: old }), buildWheel({ version: "2.0", files: next })];
const reviewOf = ([old, next]) => compareLocalFiles(save(old), save(next), { patches: true, analysis: false });

async function contents(wheel) {
  const { members } = await open(wheel);
  return Object.fromEntries(members.map((member) => [member.path, Buffer.from(member.read()!).toString()]));
}

function applied(files, patch) {
  const root = scratchFolder();
  for (const [path, content] of Object.entries<string>(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd: root, input: patch, env: sandboxEnv() });
  const paths = readdirSync(root, { recursive: true, encoding: "utf8" });
  const isFile = (path) => statSync(join(root, path)).isFile();
  return Object.fromEntries(paths.filter(isFile).map((path) => [path, readFileSync(join(root, path), "utf8")]));
}

test("git applies the patch to the old tree and gets the new one", async () => {
  const path = fc.constantFrom(
    "a.py",
    "p/b.py",
    "q/b.py",
    "with space.txt",
    'q"uote',
    "é\t\u202e.py",
    "new\nline",
    "-x",
  );
  const line = fc.constantFrom(
    "a\n",
    "b\n",
    "\n",
    "  c\r\n",
    "\uFEFF",
    "-- x\n",
    "@@ -1 +1 @@\n",
    "\\ No\n",
    "\r",
    "end",
  );
  const text = fc.array(line, { maxLength: 25, size: "max" }).map((lines) => lines.join(""));
  const tree = fc.dictionary(path, text, { maxKeys: 5 });
  const property = fc.asyncProperty(tree, tree, async (old, next) => {
    const pair = wheels(old, next);
    expect(applied(await contents(pair[0]), renderPatch(await reviewOf(pair)))).toEqual(await contents(pair[1]));
  });
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 60) });
});

test("the patch of a long file with many edits applies too", async () => {
  const line = fc.oneof(fc.nat(5), fc.nat(2000)).map((value) => `${value}\n`);
  const [old, next] = fc.sample(fc.array(line, { minLength: 1500, maxLength: 1500 }), { seed: 1, numRuns: 2 });
  const pair = wheels({ "a.py": old.join("") }, { "a.py": next.join("") });
  expect(applied(await contents(pair[0]), renderPatch(await reviewOf(pair)))).toEqual(await contents(pair[1]));
});

test("a binary is told by its content, and left out of the patch", async () => {
  const review = await reviewOf(wheels({ "a.py": "a\0", "b.so": "one\n" }, { "a.py": "b\0", "b.so": "two\n" }));
  expect(renderPatch(review)).not.toContain("diff --git a/a.py");
  expect(renderPatch(review)).toContain("-one\n+two\n");
  expect(renderDiff(review)).toContain("a.py\n\n\\ Binary file changed or moved\n");
});

test("the diff has a title, and a section for each change in git's order", async () => {
  const old = { "p/old/m.py": "moved\n", "p/a.py": "1\n", "p-x.py": "x\n" };
  const diff = renderDiff(await reviewOf(wheels(old, { "p/new/m.py": "moved\n", "p/a.py": "2\n", "+e": "" })));
  expect(diff.split("\n").filter((line) => /^[^ +@\\-]/.test(line))).toEqual([
    "demo 1.0__py3-none-any.whl → 2.0__py3-none-any.whl",
    "./+e",
    "{demo-1.0.dist-info → demo-2.0.dist-info}/METADATA",
    "{demo-1.0.dist-info → demo-2.0.dist-info}/RECORD",
    "p-x.py",
    "p/a.py",
    "p/{old → new}/m.py",
  ]);
  expect(diff).toContain("\np/a.py\n\n@@ -1 +1 @@\n-1\n+2\n\np/");
});

test("nothing in a diff steers the terminal", async () => {
  const diff = renderDiff(await reviewOf(wheels({}, { "a\x1b[2J.py": "x\x1b]0;t\x07\rhidden\u202e\x9b\n" })));
  expect(diff).toContain("a\\x1b[2J.py\n\n@@ -0,0 +1 @@\n+x\\x1b]0;t\\x07\\rhidden\\u202e\\x9b\n");
});
