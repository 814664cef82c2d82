import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { WheelwatchError } from "../../src/model/errors.js";
import { bumpsIn, bumpsOf, changeOf, edited, summary } from "./change.js";
import { lockPackage, pdmLock, SAMPLES, uvLock, uvPackage, uvProject } from "./samples.js";

describe.each(Object.entries(SAMPLES))("%s", (path, sample) => {
  const text = sample("1");

  test("names a merge conflict, on either side", async () => {
    const conflict = `\n<<<<<<< HEAD\n${text}\n=======\n${sample("2")}\n>>>>>>> main\n`;
    expect(await edited(path, text, conflict)).toEqual([`\`${path}\`: line 2: it holds a merge conflict`]);
    expect(await edited(path, conflict, text)).toEqual([
      `\`${path}\`: line 2 of the old version: it holds a merge conflict`,
    ]);
  });

  test("names an LFS pointer", async () => {
    const pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:aa\nsize 1\n";
    expect(await edited(path, text, pointer)).toEqual([
      `\`${path}\`: line 1: it is a Git LFS pointer, not the file itself`,
    ]);
  });

  test("gives an answer however it is damaged", async () => {
    const pieces = fc.constantFrom(
      "",
      "\n",
      '"',
      "[",
      "]",
      "{",
      "=",
      "1",
      "[]",
      "{}",
      " -",
      "\\",
      "*a",
      "\0",
      "__proto__",
      "@",
      ": ",
    );
    const edits = fc.array(fc.tuple(fc.nat(text.length), fc.nat(12), pieces), { minLength: 1, maxLength: 3 });
    const answers = fc.asyncProperty(edits, async (list) => {
      const damaged = list.reduce(
        (all, [at, length, piece]) => all.slice(0, at) + piece + all.slice(at + length),
        text,
      );
      const { changes, notChecked } = await bumpsOf({ [path]: text }, { [path]: damaged });
      expect(notChecked.some(({ what }) => what === `\`${path}\``) ? changes : []).toEqual([]);
    });
    await fc.assert(answers, { seed: 751, numRuns: 60 });
  });
});

test.each<[string, (text: string) => string, string]>([
  ["requirements.txt", () => "Open the vents\nWater the beds", "line 1: `Open the vents` is not a requirement"],
  ["uv.lock", (text) => text.replace("version = 1\n", "version = 2\n"), "line 1: its lock version, `2`, is unknown"],
  ["uv.lock", () => "", "line 1: it states no `version`"],
  ["uv.lock", (text) => text.slice(0, text.indexOf("sha256")), "line 17: it is not valid TOML (unfinished string)"],
  [
    "uv.lock",
    (text) => text.slice(0, text.lastIndexOf("[[")),
    "line 13: it seems cut short, since it ends before the entry for `steady`",
  ],
  [
    "pdm.lock",
    (text) => text.slice(0, text.lastIndexOf("[[")),
    "line 6: it seems cut short, since it ends before the entry for `steady`",
  ],
  [
    "pylock.toml",
    (text) => text.slice(0, text.indexOf("[[")),
    "line 1: it seems cut short, since it ends before the entry for `demo`",
  ],
  ["poetry.lock", (text) => text.slice(0, text.lastIndexOf("[[")), "line 5: it ends before its `[metadata]` table"],
  ["poetry.lock", (text) => text.replace("2.1", "3.0"), "line 13: its lock version, `3.0`, is unknown"],
  ["poetry.lock", (text) => text.replace('version = "1.0"', "version = 1"), "line 9: `version` is not text"],
  ["Pipfile.lock", (text) => text.slice(0, text.indexOf('"default"')), "line 10: it ends in the middle of its JSON"],
  ["Pipfile.lock", (text) => text.replace('"==1.0"', "oops"), "line 19: it is not valid JSON"],
  ["Pipfile.lock", (text) => text.slice(0, text.indexOf("==1.0") + 3), "line 19: it ends in the middle of its JSON"],
  ["Pipfile.lock", (text) => text.replace('"==1.0"', '"==1.0'), "line 19: it is not valid JSON"],
  ["Pipfile.lock", () => '{\n"default": {},\n}\n', "line 3: it is not valid JSON"],
  ["Pipfile.lock", () => '{\n// pinned\n"default": {}\n}\n', "line 2: it is not valid JSON"],
  ["Pipfile.lock", () => '{"default": {}}\n\n}', "line 3: it is not valid JSON"],
  ["Pipfile.lock", () => '{\n"editable": tr', "line 2: it ends in the middle of its JSON"],
  ["Pipfile.lock", () => '{\n"count": -', "line 2: it ends in the middle of its JSON"],
  ["Pipfile.lock", () => '{\n"editable" true', "line 2: it is not valid JSON"],
  ["pyproject.toml", () => '[project]\ndependencies = "demo"', "line 2: `dependencies` is not a list"],
  ["setup.cfg", (text) => text.replace("    steady>=1", "steady"), "line 7: a line is neither a section nor a setting"],
  ["environment.yml", (text) => text.replace("steady==1.0", "[steady"), "line 7: it is not valid YAML (bad indent)"],
  ["environment.yml", () => "Some words", "line 1: it is not a YAML map"],
])("a broken %s is named, and removes nothing: %#", async (path, damage, why) => {
  const text = SAMPLES[path]!("1");
  expect(await edited(path, text, damage(text))).toEqual([`\`${path}\`: ${why}`]);
});

test("a lock whose last package is really gone is not cut short", async () => {
  const before = uvLock(uvProject('{ name = "zipp" }'), uvPackage("zipp", "1"));
  expect(await edited("uv.lock", before, uvLock(uvProject("")))).toEqual(["zipp 1 > -"]);
});

test("nor is a project's first, empty lock", async () => {
  expect(await edited("pdm.lock", pdmLock(), pdmLock(lockPackage("a", "1")))).toEqual(["a - > 1"]);
});

describe("a file that never parsed", () => {
  const prose = "What the controller must do\n\n- Open the vents\nvents==2\n";

  test("gives nothing when it is prose", async () => {
    expect(await edited("requirements.txt", prose, prose.replace("Open", "Shut"))).toEqual([]);
    expect(await edited("requirements.txt", "Open the vents", "Shut the vents\nWatering")).toEqual([]);
    expect(await edited("env.yml", "{{ a }}: {", "{{ b }}: {")).toEqual([]);
  });

  test("is named when a line that looks like a pin changes in prose", async () => {
    expect(await edited("requirements.txt", prose, prose.replace("2", "3"))).toEqual([
      "`requirements.txt`: line 1: `What the controller must do` is not a requirement",
    ]);
  });

  test("is named when both sides are of a later format", async () => {
    expect(await edited("uv.lock", "version = 8", "version = 9")).toEqual([
      "`uv.lock`: line 1: its lock version, `9`, is unknown",
    ]);
  });
});

test("an outage is passed on, so that the review is tried again", async () => {
  const outage = new WheelwatchError("unreachable", "GitHub is down", { retryable: true });
  const change = changeOf({ "requirements.txt": "a==1" }, { "requirements.txt": "a==2" });
  const fail = () => Promise.reject(outage);
  await expect(bumpsIn({ ...change, base: { ...change.base, read: fail } })).rejects.toBe(outage);
  await expect(bumpsIn({ ...change, head: { ...change.head, tree: fail } })).rejects.toBe(outage);
});

describe("hostile input", () => {
  const DEEP = 100_000;
  const aliases = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`).join("\n");

  test.each<[string, () => string | Buffer, string]>([
    ["uv.lock", () => `a = ${"[".repeat(DEEP)}`, "200 levels of nesting"],
    ["uv.lock", () => `a = '''x''''\nb = ${"{a=".repeat(DEEP)}`, "200 levels of nesting"],
    ["uv.lock", () => `${"a.".repeat(3_000_000)}a = 1`, "2,000,000 lines and values"],
    ["Pipfile.lock", () => '{"a":'.repeat(DEEP), "200 levels of nesting"],
    ["environment.yml", () => `pip: ${"[".repeat(DEEP)}`, "200 levels of nesting"],
    ["pixi.lock", () => "- ".repeat(DEEP), "200 levels of nesting"],
    ["environment.yml", () => `pip: &a0 x\n${aliases}`, "100 YAML alias expansions"],
    ["requirements.txt", () => `${"(".repeat(1000)}os_name=='a'${")".repeat(1000)}`, "is not a requirement"],
    [
      "requirements.txt",
      () => `demo; ${"(".repeat(1000)}os_name=='a'${")".repeat(1000)}\nsteady==1`,
      "is not a requirement",
    ],
    ["requirements.txt", () => "a=1\n".repeat(1000), "is not a requirement"],
    ["pixi.lock", () => `a: [${",".repeat(3_000_000)}]`, "not valid YAML"],
    ["requirements.txt", () => "a\n".repeat(500_001), "500,000 requirements"],
    ["requirements.txt", () => "a==1\n".repeat(1001), "1,000 entries for one package"],
    ["requirements.txt", () => "a".repeat(5_000_000), "100 kB for one requirement"],
    ["requirements.txt", () => Buffer.alloc(100_000_000, "a"), "64 MB for a dependency file"],
  ])("in %s is refused: %#", async (path, hostile, why) => {
    expect(await edited(path, SAMPLES[path]!("1"), hostile())).toEqual([expect.stringContaining(why)]);
  });

  // Were any of these to backtrack, it would take hours.
  test.each([" ", "1.", "a-", "[", '"', "\\", "@", ":", ",", "?&", ">=1", "://"])(
    "a run of %j gives an answer",
    async (unit) => {
      const run = unit.repeat(90_000 / unit.length);
      const lines = [`a${run}!`, `a==${run}!`, `https://${run} !`, `./${run}=`, `-e ${run}!`].map((line) =>
        `${line}\n`.repeat(5),
      );
      const poetry = `[tool.poetry.dependencies]\na = '${run}!'`;
      const { notChecked } = await bumpsOf(
        { "requirements.txt": "a==1" },
        { "requirements.txt": lines.join(""), "pyproject.toml": poetry },
      );
      expect(notChecked.map(({ what }) => what).join()).toMatch(/`pyproject.toml`.*`requirements.txt`/);
    },
  );

  test.each([
    "../outside.txt",
    "a/../../outside.txt",
    "/etc/passwd",
    "C:\\x.txt",
    "file:///x.txt",
    "https://h.example/x.txt",
  ])("an include of %s is named, and not read", async (target) => {
    const change = changeOf({}, { "requirements.txt": `-r ${target}` });
    expect(summary(await bumpsIn(change))).toEqual([
      `\`${target}\`, which \`requirements.txt\` includes: it lies outside the repository`,
    ]);
    expect(change.requests).toEqual(["head requirements.txt", "head tree"]);
  });

  test("a new include of an ignored path is named, so that it can hide nothing", async () => {
    const added = { "requirements.txt": "-r node_modules/x.txt", "node_modules/x.txt": "a==1" };
    expect(summary(await bumpsIn(changeOf({}, added)))).toEqual([
      "`node_modules/x.txt`, which `requirements.txt` includes: its path is ignored",
    ]);
  });

  test("a link is followed inside the repository, and named when it leads out", async () => {
    expect(await edited("deps/real.list", "a==1", "a==2", { "requirements.txt": { link: "deps/real.list" } })).toEqual([
      "a 1 > 2",
    ]);
    expect(await edited("requirements.txt", "a==1", { link: "/etc/passwd" })).toEqual([
      "`requirements.txt`: it was not found, or is a link to no file of the repository",
    ]);
  });

  test("a chain of includes may be as long as the limit on files", async () => {
    const chain = (length: number) =>
      Object.fromEntries(Array.from({ length }, (_, n) => [n ? `f${n}` : "requirements.txt", `-r f${n + 1}`]));
    expect(await edited("f1999", "a==1", "a==2", chain(1999))).toEqual(["a 1 > 2"]);
    expect(await edited("f2500", "a==1", "a==2", chain(2500))).toEqual([
      expect.stringContaining("2,000 dependency files"),
    ]);
  });

  test("names that objects have are names like any other", async () => {
    expect(await edited("Pipfile", "", '[__proto__]\nconstructor = "==1"')).toEqual(["constructor - > 1"]);
  });
});
