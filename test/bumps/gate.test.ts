// The rule: if a dependency file changed, either its changes are reviewed, or the gate fails and says why.
import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import type { Bumps } from "../../src/model/bumps.js";
import { failsGate } from "../../src/model/verdict.js";
import { bumpsIn, bumpsOf, changeOf, edited, summary } from "./change.js";
import { SAMPLES } from "./samples.js";

const ODD_LINES = [
  "torch>=2.0.0+cu118",
  "numpy>=1.19<2",
  "pytz>=2011k",
  "rich=13.7.0",
  "--no-such-option",
  "{% if cookiecutter.queue %}",
  "Using Python 3.12.4 environment at: .venv",
];

const isReviewed = ({ changes }: Bumps) => changes.some(({ name, to }) => name === "demo" && to?.version === "22");
const isRefused = ({ notChecked }: Bumps, path: string) =>
  notChecked.some((gap) => failsGate(gap) && gap.what.includes(path));

describe("an odd line", () => {
  test.each(ODD_LINES)("%s hides no other line, and is named without failing the gate", async (odd) => {
    const bumps = await bumpsOf(
      { "requirements.txt": `${odd}\ndemo==1\n` },
      { "requirements.txt": `${odd}\ndemo==2\n` },
    );
    expect(summary(bumps)).toEqual([
      "demo 1 > 2",
      expect.stringContaining(`line 1 of \`requirements.txt\`: \`${odd}\``),
    ]);
    expect(bumps.notChecked.filter(failsGate)).toEqual([]);
  });

  test("is no prose when tools and templates wrote more lines than there are pins", async () => {
    const file = (version: string) =>
      `Using Python 3.12\nResolved 1 package in 3ms\nWARNING: pip is old\n{% if a %}\ndemo==${version}\n{% if b %}\n`;
    expect((await edited("requirements.txt", file("1"), file("2")))[0]).toBe("demo 1 > 2");
  });

  test("starts no report when nothing else changed", async () => {
    expect(await edited("requirements.txt", "a=1\nb==1", "a=1\nb==1 # why")).toEqual([]);
  });

  test("fails the gate when it changes itself", async () => {
    const bumps = await bumpsOf({ "requirements.txt": "torch>=2.0+cu118" }, { "requirements.txt": "torch>=2.1+cu118" });
    expect(summary(bumps)).toEqual(["line 1 of `requirements.txt`: `torch>=2.1+cu118` is not a requirement"]);
    expect(isRefused(bumps, "requirements.txt")).toBe(true);
  });

  test.each([
    ["requirements.txt", "steady==1.0", "steady=1.1", "line 4", "`steady=1.1` is not a requirement"],
    ["requirements.txt", "steady==1.0", "=steady", "line 4", "`=steady` is not a requirement"],
    ["pyproject.toml", ">=1", "=>1", "line 5", "`steady=>1` is not a requirement"],
    ["poetry/pyproject.toml", "^1.0", "latest", "line 4", "`latest` is not a version constraint"],
    ["Pipfile", '"*"', '"latest"', "line 5", "`latest` is not a version constraint"],
    ["setup.cfg", ">=1", "=>1", "line 7", "`steady=>1` is not a requirement"],
    ["environment.yml", "steady==1.0", "steady is old", "line 6", "`steady is old` is not a requirement"],
  ])("in %s costs one entry, which does not count as removed", async (path, sound, odd, line, why) => {
    const sample = SAMPLES[path]!;
    expect(await edited(path, sample("1"), sample("2").replace(sound, odd))).toEqual([
      "demo 1 > 2",
      `${line} of \`${path}\`: ${why}`,
    ]);
  });

  test("shows no credentials", async () => {
    const found = await edited("requirements.txt", "", "a @ https://me:hunter2@h.example/a.zip oops");
    expect(found).toEqual(["line 1 of `requirements.txt`: `a @ https://h.example/a.zip oops` is not a requirement"]);
  });

  test("is one of five that are named, and the rest are counted", async () => {
    const found = await edited("requirements.txt", "", Array.from({ length: 8 }, (_, n) => `a${n}=1`).join("\n"));
    expect(found.slice(4)).toEqual([
      "line 5 of `requirements.txt`: `a4=1` is not a requirement",
      "3 more entries of `requirements.txt`: likewise not read",
    ]);
  });
});

describe.each(Object.entries(SAMPLES))("%s", (path, sample) => {
  const [before, after] = [sample("11"), sample("22")];

  test.each([["base"], ["head"], ["base", "head"]])("fails the gate when it is not found at %s", async (...sides) => {
    const change = changeOf({ [path]: before }, { [path]: after });
    const lacking = { read: async () => null, async *readMany() {} };
    const gone = Object.fromEntries(sides.map((side) => [side, { ...change[side as "base"], ...lacking }]));
    expect(isRefused(await bumpsIn({ ...change, ...gone }), path)).toBe(true);
  });

  test("lets no update pass unseen, whatever odd lines both sides hold", async () => {
    const junk = fc.oneof(
      fc.constantFrom(
        ...ODD_LINES,
        "<<<<<<< HEAD",
        "Some plain words",
        "[[broken",
        "}",
        '"',
        "\0",
        "key: [",
        "version = 99",
      ),
      fc.string({ unit: "grapheme-ascii", minLength: 3 }).filter((line) => !line.endsWith("\\")),
    );
    const damage = fc.array(fc.tuple(fc.nat(before.split("\n").length), junk), { minLength: 1, maxLength: 4 });
    const holds = fc.asyncProperty(damage, async (insertions) => {
      // Each is indented like the line below it, since in an INI file less would start another setting.
      const insert = (lines: string[], [at, line]: [number, string]) =>
        lines.toSpliced(at, 0, /^ */.exec(lines[at] ?? "")![0] + line);
      const damaged = (text: string) => insertions.reduce(insert, text.split("\n")).join("\n");
      const bumps = await bumpsOf({ [path]: damaged(before) }, { [path]: damaged(after) });
      expect(isReviewed(bumps) || isRefused(bumps, path)).toBe(true);
    });
    await fc.assert(holds, { seed: 18, numRuns: 150 });
  });

  // Damage can take an entry out of its list, as a `#` or a misspelt key does. Then nothing installs it either.
  test("passes an update in silence only if, damaged, it reads cleanly and no longer lists the package", async () => {
    const pieces = fc.constantFrom("", "\n", '"', "'", "[", "]", "{", "=", ",", " ", " -", "\\", "\0", "@", ": ", "x");
    const damage = fc.array(fc.tuple(fc.nat(before.length), fc.nat(6), pieces), { minLength: 1, maxLength: 3 });
    const holds = fc.asyncProperty(damage, async (edits) => {
      const damaged = (text: string) =>
        edits.reduce((all, [at, length, piece]) => all.slice(0, at) + piece + all.slice(at + length), text);
      const [old, next] = [damaged(before), damaged(after)];
      fc.pre(next.includes("demo") && next.split("22").length === after.split("22").length);
      if (summary(await bumpsOf({ [path]: old }, { [path]: next })).length > 0) return;
      const listed = summary(await bumpsOf({}, { [path]: next }));
      expect(listed.filter((line) => line.includes("22") || line.startsWith(`\`${path}\``))).toEqual([]);
    });
    await fc.assert(holds, { seed: 18, numRuns: 150 });
  });
});
