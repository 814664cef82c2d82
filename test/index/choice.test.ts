import { describe, expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { bestWheel } from "../../src/index/choice/ranking.js";
import { parseFilename } from "../../src/python/filename.js";
import { rankFor } from "../../src/python/tags.js";
import { sha256 } from "../support/archives.js";
import { file, pin, rulesOf, sdist, setUp, wheel } from "./harness.js";

// Each order is what `pip download` took, again and again, from the wheels that it had not yet taken.
const pip = JSON.parse(readFileSync(new URL("pip-choices.json", import.meta.url), "utf8"));

test.each(Object.keys(pip.orders))("wheels for %s are ranked as pip ranks them", (target) => {
  const [python, platform] = target.split(" ");
  const rank = rankFor({ python, platform });
  let left = pip.wheels.map((tag) => ({ tag, filename: tag, parsed: parseFilename(`demo-1.0-${tag}.whl`) }));
  const order = [];
  for (let best; (best = bestWheel(left, rank)); left = left.filter((each) => each !== best)) order.push(best.tag);
  expect(order).toEqual(pip.orders[target]);
});

const linux = (minor: number, glibc = 17) => `cp3${minor}-cp3${minor}-manylinux_2_${glibc}_x86_64`;
const windows = (minor: number) => `cp3${minor}-cp3${minor}-win_amd64`;
const mac = (minor: number, floor = "11_0") => `cp3${minor}-cp3${minor}-macosx_${floor}_arm64`;
const PURE = "py3-none-any";
const release = (version: string, tags: string[]) =>
  tags.map((tag) => (tag === "sdist" ? sdist(version) : wheel(version, tag)));
const update = async (old: string[], next: string[]) =>
  (await setUp([...release("1.0", old), ...release("2.0", next)])).resolve();
const tagOf = ({ filename }) => /^demo-[^-]+-(.*)\.whl$/.exec(filename)?.[1] ?? "sdist";

test.each([
  ["tags drift", [linux(13), windows(13)], [linux(13, 28), windows(13)], linux(13), linux(13, 28)],
  ["neither has the Python", [linux(9), linux(11)], [linux(11), linux(12)], linux(11), linux(11)],
  ["only the new has it", [linux(12)], [linux(12), linux(13)], linux(12), linux(12)],
  ["no Python is shared", [linux(9)], [linux(12), linux(13)], linux(9), linux(13)],
  ["the new is pure", [linux(12)], [linux(12), PURE], linux(12), PURE],
  ["the old is for Python 2 too", ["py2-none-any", PURE], [PURE], PURE, PURE],
  ["the platform builds from source", [windows(13), "sdist"], [windows(13), "sdist"], "sdist", "sdist"],
  ["only other platforms", [windows(12), mac(11)], [windows(12), mac(13)], windows(12), windows(12)],
  ["a newer glibc", [linux(13, 41), mac(13)], [linux(13, 42), mac(13)], linux(13, 41), linux(13, 42)],
  ["the platform is new", [windows(13), "sdist"], [windows(13), linux(13), "sdist"], "sdist", linux(13)],
  ["the first wheel", ["sdist"], [PURE, "sdist"], "sdist", PURE],
  ["the last wheel", [PURE, "sdist"], ["sdist"], PURE, "sdist"],
])("the pair when %s", async (_, old, next, from, to) => {
  const resolution = await update(old, next);
  expect([resolution.from, resolution.to].map(tagOf)).toEqual([from, to]);
});

test("the notes say how files were chosen, unless it is obvious", async () => {
  expect((await update([PURE, "sdist"], [PURE, "sdist"])).notes).toEqual([]);
  expect((await update([linux(13)], [linux(13), mac(13)])).notes).toEqual([
    "Files were chosen for CPython 3.13 on `manylinux_2_39_x86_64`; 1 other wheel of `2.0` was not read.",
  ]);
  expect((await update([linux(10)], [linux(10)])).notes).toEqual([
    "Neither release has a wheel for CPython 3.13 on `manylinux_2_39_x86_64`.",
    `The nearest comparable pair is \`demo-1.0-${linux(10)}.whl\` and \`demo-2.0-${linux(10)}.whl\`.`,
  ]);
});

test("a wheel that would be installed and was passed over is not checked", async () => {
  const { notChecked } = await update([linux(12)], [linux(12), linux(13)]);
  expect(notChecked).toMatchObject([{ what: `\`demo-2.0-${linux(13)}.whl\`` }]);
});

test("a pin takes other spellings and local versions, but no post-release or other project", async () => {
  const { resolve } = await setUp([wheel("1.0.0"), wheel("1.0.post1"), wheel("2.0"), wheel("2.0+cpu")]);
  expect(await resolve({ name: "DEMO" })).toMatchObject({
    from: { filename: "demo-1.0.0-py3-none-any.whl", version: "1.0" },
    to: { filename: "demo-2.0+cpu-py3-none-any.whl", version: "2.0+cpu" },
  });
});

test("a yanked file gives way, and a legacy sdist is the last resort", async () => {
  const files = [
    file("demo-1.0.tar.bz2"),
    file("demo-1.0.zip"),
    wheel("2.0", linux(13), { yanked: true }),
    wheel("2.0"),
  ];
  const { from, to } = await (await setUp(files)).resolve();
  expect([from.filename, tagOf(to)]).toEqual(["demo-1.0.zip", PURE]);
});

test("named files are taken as they are", async () => {
  const { resolve } = await setUp([...release("1.0", [PURE, "sdist"]), ...release("2.0", [PURE, mac(9)])]);
  const filenames = { from: "demo-1.0.tar.gz", to: `demo-2.0-${mac(9)}.whl` };
  expect(await resolve({ filenames })).toMatchObject({
    from: { filename: filenames.from },
    to: { filename: filenames.to },
  });
  expect((await resolve({ filenames: { from: null, to: "x.whl" } })).notChecked[0].why).toMatch(
    "lists no file named `x.whl`",
  );
});

describe("lost wheels", () => {
  const abi3 = (minor: number) => `cp3${minor}-abi3-manylinux_2_17_x86_64`;
  test.each([
    [[linux(9), windows(9), linux(13), windows(13)], [linux(13), windows(13)], ["CPython 3.9"], []],
    [[linux(13), "cp313-cp313-win32"], [linux(13)], ["Windows x86"], []],
    [[linux(12), linux(13), mac(12), mac(13)], [linux(12), linux(13), mac(13)], ["CPython 3.12 on macOS arm64"], []],
    [[linux(13)], [linux(13, 28)], ["manylinux x86_64, from glibc 2.17 → manylinux x86_64, from glibc 2.28"], []],
    [[abi3(8)], [abi3(10)], ["CPython 3.8", "CPython 3.9"], []],
    [[linux(12), linux(13)], [abi3(9)], [], []],
    [[linux(13), "cp313-cp313t-manylinux_2_17_x86_64"], [abi3(9)], ["CPython 3.13t"], []],
    [[linux(13), windows(13)], [PURE], [], []],
    [["py2.py3-none-any"], [PURE], [], []],
    [["cp313-cp313-macosx_10_9_universal2"], [mac(13)], ["macOS x86_64"], []],
    [["cp313-cp313-manylinux2014_x86_64"], [linux(13)], [], []],
    [[PURE], [linux(13)], ["any platform"], []],
    [[linux(13), mac(13)], [mac(13)], ["manylinux x86_64"], ["wheel-lost medium"]],
    [[PURE], ["sdist"], ["any platform"], ["wheel-lost medium"]],
    [["sdist"], ["sdist"], [], []],
  ])("from %j to %j", async (old, next, rows, rules) => {
    const resolution = await update(old, next);
    expect(resolution.metadata.map(({ from, to }) => (to ? `${from} → ${to}` : from))).toEqual(rows);
    expect(rulesOf(resolution)).toEqual(rules);
  });
});

describe("a lock", () => {
  const BOGUS = { sha256: "0".repeat(64) };
  const hashOf = ({ bytes }) => ({ sha256: sha256(bytes) });
  const [plain, rebuilt, source] = [wheel("2.0"), wheel("2.0", `1-${PURE}`), sdist("2.0")];
  const files = [wheel("1.0"), plain, rebuilt, source];

  test.each([
    ["names a file", [{ filename: plain.filename, hashes: hashOf(plain) }], plain, "verified"],
    ["has a bare hash", [{ hashes: hashOf(plain) }, { hashes: hashOf(source) }], plain, "verified"],
    ["accepts only the sdist", [{ hashes: hashOf(source) }], source, "verified"],
    ["is wrong about a named file", [{ filename: plain.filename, hashes: BOGUS }], plain, "mismatched"],
    ["has only a wrong bare hash", [{ hashes: BOGUS }], rebuilt, "mismatched"],
    ["has a wrong hash in the wheel's place", [{ hashes: BOGUS }, { hashes: hashOf(source) }], rebuilt, "mismatched"],
    ["has a stray hash beside the right one", [{ hashes: BOGUS }, { hashes: hashOf(plain) }], plain, "verified"],
  ])("that %s", async (_, locked, chosen, trust) => {
    const { resolve, catalog } = await setUp(files);
    const resolution = await resolve({ to: pin("2.0", { files: locked }) });
    expect(resolution).toMatchObject({ to: { filename: chosen.filename }, findings: [], metadata: [] });
    expect(resolution.to.sha256).toBe(trust === "verified" ? sha256(chosen.bytes) : undefined);
    expect(await catalog.download(resolution.to)).toMatchObject({ trust });
  });

  test("is held against the index for the files that are not read", async () => {
    const locked = [
      { filename: plain.filename, hashes: hashOf(plain) },
      { filename: source.filename, hashes: BOGUS },
      { url: "https://elsewhere.example/demo-2.0-9-py3-none-any.whl", hashes: BOGUS },
      { filename: "demo-1.5.tar.gz", hashes: BOGUS },
      { url: `https://elsewhere.example/${rebuilt.filename}`, hashes: {} },
    ];
    const { findings } = await (await setUp(files)).resolve({ to: pin("2.0", { files: locked }) });
    expect(findings.map(({ message }) => message)).toEqual([
      "The lock and the index state different hashes for `demo-2.0.tar.gz`.",
      "The lock accepts `demo-2.0-9-py3-none-any.whl`, which the index does not list.",
      `The lock takes \`${rebuilt.filename}\` from another host than the index does, with no hash.`,
    ]);
  });
});

describe("a range", () => {
  const versions = ["1.0", "2.1", "2.4.1", "2.9", "3.0", "3.1.0", "4.0rc1"];
  const files = [...versions.map((version) => wheel(version)), wheel("2.4", PURE, { yanked: true }), sdist("3.1")];
  test.each([
    [[">=2.1"], [">=2.4"], { from: "2.1", to: "2.4.1" }, "oldest"],
    [[">=2.1,<3"], [">=2.1,<4"], { from: "2.9", to: "3.1.0" }, "newest"],
    [[">=1,<2"], [">=1,<2", ">=2,<3"], { from: "1.0", to: "2.9" }, "newest"],
    [["==2.4"], [">=2.4"], { from: "2.4", to: "3.1.0" }, "newest"],
    [["<4"], [">=4.0rc1"], { from: "3.1.0", to: "4.0rc1" }, "newest"],
    [null, [""], { from: null, to: "3.1.0" }, "newest"],
    [[""], [">=2.4"], null, "same newest release, `3.1.0`"],
    [["<5"], ["<6"], null, "same newest"],
  ])("from %j to %j", async (from, to, chosen, note) => {
    const { catalog } = await setUp(files);
    const answer = await catalog.releasesFor({ name: "demo", from, to, source: pin("").source });
    expect(answer).toEqual({ versions: chosen, note: expect.stringContaining(note) });
  });

  test.each([
    [">=2", ">=9"],
    [">=9", ">=2"],
  ])("from %s to %s cannot be compared", async (from, to) => {
    const { catalog } = await setUp(files);
    const answer = catalog.releasesFor({ name: "demo", from: [from], to: [to], source: pin("").source });
    await expect(answer).rejects.toThrow("no release within `>=9`");
  });
});
