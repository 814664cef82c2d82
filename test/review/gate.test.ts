// Changes that move no version, or hide beside one that moves, and what the gate makes of them.
import { describe, expect, test } from "@jest/globals";
import { createHash } from "node:crypto";
import { WheelwatchError } from "../../src/model/errors.js";
import { limitError } from "../../src/model/limits.js";
import { failsAtLevel } from "../../src/model/verdict.js";
import { buildWheel } from "../support/archives.js";
import { changeOf, indexOf, pipelineOn } from "../support/pipeline.js";

const CODE = { "demo/__init__.py": "def kept(): ...\n" };
const plain = buildWheel({ files: CODE });
const next = buildWheel({ version: "2.0", files: CODE });
const harmless = buildWheel({ tag: "cp314-cp314-win_amd64", files: CODE });
const hooked = buildWheel({ tag: "cp313-cp313-manylinux_2_17_x86_64", files: { ...CODE, "hook.pth": "import os\n" } });

const sha256 = ({ bytes }) => createHash("sha256").update(bytes).digest("hex");
const pin = (version, ...wheels) =>
  `demo==${version} ${wheels.map((each) => `--hash=sha256:${sha256(each)}`).join(" ")}`;
const lock = (version, ...wheels) =>
  `lock-version = "1.0"\n[[packages]]\nname = "demo"\nversion = "${version}"\n` +
  wheels.map((each) => `[[packages.wheels]]\nname = "${each.filename}"\nhashes.sha256 = "${sha256(each)}"\n`).join("");

async function reviewOf(before, after, { path = "requirements.txt", files = [plain, next, harmless, hooked] } = {}) {
  const pipeline = await pipelineOn(await indexOf({ files }));
  return pipeline.review(changeOf({ [path]: before }, { [path]: after }));
}

describe.each([
  ["requirements.txt", pin],
  ["pylock.toml", lock],
])("a file added to an unchanged pin in %s", (path, write) => {
  test("is fetched and compared", async () => {
    const review = await reviewOf(write("1.0", plain), write("1.0", plain, harmless, hooked), { path });
    expect(review.packages).toMatchObject([
      {
        from: { filename: plain.filename },
        to: { filename: hooked.filename, trust: "verified" },
        findings: [{ rule: "startup-file" }],
        notes: expect.arrayContaining([
          expect.stringMatching(/^The version is unchanged.*1 more added file went unread/),
        ]),
      },
    ]);
    expect(failsAtLevel(review, "high")).toBe(true);
  });

  test("passes when it is the same code for another machine", async () => {
    const review = await reviewOf(write("1.0", plain), write("1.0", plain, harmless), { path });
    expect(review.packages).toMatchObject([{ outcome: "compared", to: { filename: harmless.filename } }]);
    expect(failsAtLevel(review, "medium")).toBe(false);
  });

  test.each([
    ["is not on the index", hooked],
    ["is of another version", next],
  ])("fails when it %s", async (_, added) => {
    const review = await reviewOf(write("1.0", plain), write("1.0", plain, added), {
      path,
      files: [plain, next, harmless],
    });
    expect(review.packages).toMatchObject([
      { outcome: "failed", notChecked: [{ why: "the index lists no such file for this version" }] },
    ]);
    expect(failsAtLevel(review, "high")).toBe(true);
  });
});

test.each([
  ["demo==1.0", "`demo` keeps its version, but has lost its hashes, so that any file is accepted."],
  ["demo==2.0", "`demo` has lost its hashes, so that any file is accepted."],
])("hashes that are dropped are a medium finding: %s", async (after, message) => {
  const { findings } = await reviewOf(pin("1.0", plain), after);
  expect(findings).toMatchObject([{ rule: "pinned-files-changed", severity: "medium", message }]);
});

test.each(["demo==1.0", "demo>=1.0", ""])("so is an extra index that comes beside a bump from %j", async (before) => {
  const { findings } = await reviewOf(before, "--extra-index-url https://other.example/simple\ndemo==2.0");
  expect(findings).toMatchObject([
    {
      rule: "index-changed",
      severity: "medium",
      message: "`demo` may now also come from `https://other.example/simple`.",
    },
  ]);
});

test("an extra index that was there before is no news", async () => {
  const extra = "--extra-index-url https://other.example/simple\n";
  expect((await reviewOf(`${extra}demo==1.0`, `${extra}demo==2.0`)).findings).toEqual([]);
});

test("an odd line that stays is named and passes, and a lock that never parsed fails", async () => {
  const odd = await reviewOf("rich=13\ndemo==1.0", "rich=13\ndemo==2.0", { files: [plain, next] });
  expect(odd).toMatchObject({
    packages: [{ outcome: "compared" }],
    notChecked: [{ what: "line 1 of `requirements.txt`" }],
  });
  expect(failsAtLevel(odd, "medium")).toBe(false);
  expect(failsAtLevel(await reviewOf("[[a", "[[b", { path: "poetry.lock" }), "high")).toBe(true);
});

test.each([
  ["memory", limitError("workerHeapBytes", "it")],
  ["time", new WheelwatchError("timeout", "it ran out of time")],
])("a search for uses that runs out of %s fails the gate", async (_, error) => {
  const files = [
    buildWheel({ version: "1.0", files: { "demo/__init__.py": "def gone(): ...\n" } }),
    buildWheel({ version: "2.0", files: { "demo/__init__.py": "" } }),
  ];
  const pipeline = await pipelineOn(await indexOf({ files }));
  const project = (version: string) => ({ "requirements.txt": `demo==${version}`, "app.py": "import demo\n" });
  const change = changeOf(project("1.0"), project("2.0"));
  expect(failsAtLevel(await pipeline.review(change), "high")).toBe(false);
  change.head.readMany = () => {
    throw error;
  };
  const review = await pipeline.review(change);
  expect([failsAtLevel(review, "high"), review.notChecked]).toMatchObject([true, [{ why: error.message }]]);
});

test("too much modified source is refused at once, with its files and other findings, and fails the gate", async () => {
  const release = (version, more = {}) => {
    const text = `VERSION = "${version}"\n${Array.from({ length: 3900 }, (_, n) => `# ${n}`.padEnd(999)).join("\n")}\n`;
    const modules = Array.from({ length: 16 }, (_, n) => [`demo/m${n}.py`, text]);
    return buildWheel({ version, files: { ...Object.fromEntries(modules), ...more } });
  };
  const files = [release("1.0"), release("2.0", { "hook.pth": "import os\n" })];
  const review = await reviewOf("demo==1.0", "demo==2.0", { files });
  const [{ notChecked, findings }] = review.packages;
  expect(notChecked).toEqual([expect.objectContaining({ why: expect.stringContaining("60 MB"), unscanned: true })]);
  expect(findings.map(({ path }) => path)).toContain("hook.pth");
  expect(failsAtLevel({ ...review, packages: [{ ...review.packages[0], findings: [] }] }, "high")).toBe(true);
});
