import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { readFileSync } from "node:fs";
import { z } from "zod";
import { DEFAULT_SETTINGS } from "../../src/model/settings.js";
import { globMatcher } from "../../src/review/glob.js";
import { settingsSchema } from "../../src/review/policy/settings-schema.js";
import { findSettings, loadSettings } from "../../src/review/settings.js";

const load = (text) => loadSettings(Buffer.from(text));
const FULL = `comment: attention
fail-on: medium
impact: off
min-age: 7
target:
  python: 3.10
  platform: win_amd64
ignore:
  packages: [Types_*]
  paths: [docs/]
  findings:
    - { rule: startup-file, package: My.Lib, version: 1.10, reason: known }
`;

test.each([
  ["UTF-8", Buffer.from(FULL)],
  ["a BOM and CRLF", Buffer.from(`\uFEFF${FULL.replaceAll("\n", "\r\n")}`)],
  ["UTF-16", Buffer.from(`\uFEFF${FULL}`, "utf16le")],
])("every setting is read, from %s", async (_, bytes) => {
  expect(await loadSettings(bytes)).toEqual({
    ...DEFAULT_SETTINGS,
    minAgeDays: 7,
    comment: "attention",
    failOn: "medium",
    impact: false,
    target: { python: "3.10", platform: "win_amd64" },
    ignorePackages: ["types-*"],
    ignorePaths: ["docs/"],
    ignoreFindings: [{ rule: "startup-file", package: "my-lib", version: "1.10", reason: "known" }],
  });
});

test.each(["", "# nothing\n", "ignore:\n  packages:\n  # - a\n", "fail-on: never"])(
  "%j gives the defaults",
  async (text) => {
    expect(await load(text)).toEqual(DEFAULT_SETTINGS);
  },
);

const BOMB = Array.from({ length: 10 }, (_, n) => `a${n}: &a${n} [${(n ? `*a${n - 1}, ` : "x, ").repeat(9)}]`);

const KEPT = "{ rule: yanked, reason: kept }";

test.each([
  ["impakt: false", "line 2: there is no setting `impakt`. Did you mean `impact`? That entry is left out"],
  ["colour: red", "line 2: there is no setting `colour`. That entry is left out"],
  ["target: { python: three }", "expected a Python version"],
  ["min-age: a week", "expected a whole number of days"],
  [`ignore:\n  paths: [${"a, ".repeat(501)}]`, "500"],
  ["ignore:\n  packages: [{ package: a, until: soon }]", "line 3: `ignore.packages"],
])("a mistake costs only its own setting (%#)", async (text, mistake) => {
  const expected = { ...DEFAULT_SETTINGS, failOn: "medium", mistakes: [expect.stringContaining(mistake)] };
  expect(await load(`fail-on: medium\n${text}`)).toEqual(expected);
});

test.each([
  ["{ rule: startup_file, reason: x }", "line 4: `ignore.findings.rule`: expected the id of a rule"],
  ["{ rule: startup_file, reason: x }", "Did you mean `startup-file`?"],
  ["{ rule: yanked, pakage: a, reason: x }", "no setting `ignore.findings.pakage`. Did you mean `package`?"],
  ["{ rule: yanked }", "`ignore.findings.reason`: expected a reason"],
  ["{ rule: yanked, until: 31/01/2030, reason: x }", "expected a date"],
])("the entry %s is dropped whole, and the rest holds", async (entry, mistake) => {
  expect(await load(`fail-on: high\nignore:\n  findings:\n    - ${entry}\n    - ${KEPT}`)).toEqual({
    ...DEFAULT_SETTINGS,
    failOn: "high",
    ignoreFindings: [{ rule: "yanked", reason: "kept" }],
    mistakes: [expect.stringContaining(mistake)],
  });
});

test.each([
  ["fail_on: high", "line 1: there is no setting `fail_on`. Did you mean `fail-on`?"],
  ["failOn: high", "Did you mean `fail-on`?"],
  ["ignore:\n  fail-on: high", "there is no setting `ignore.fail-on`"],
  ["fail-on: hihg", 'line 1: `fail-on`: expected one of "high", "medium", "never". Did you mean `high`?'],
  ["fail-on: true", "expected one of"],
  ["fail-on:high", "expected object"],
  ["a: [1\nb: 2", "line 2: it is not valid YAML"],
  ["- a list", "expected object"],
  [BOMB.join("\n"), "YAML"],
  ["[".repeat(100_000), "YAML"],
  ["#".repeat(300_000), "past the limit of 256 kB"],
])("a `fail-on` that cannot be read closes the gate (%#)", async (text, mistake) => {
  const mistakes = [expect.stringContaining(mistake)];
  expect(await load(text)).toEqual({ ...DEFAULT_SETTINGS, failOn: "high", failOnUnreadable: true, mistakes });
});

test("an entry holds through its `until` day", async () => {
  const text = `ignore:
  packages: [a, { package: b, until: 2030-01-31 }]
  paths: [{ path: old/, until: "2030-01-31", reason: Being removed. }]
  findings: [{ rule: yanked, until: 2030-01-31, reason: x }]`;
  const at = async (time) => {
    const settings = await loadSettings(Buffer.from(text), undefined, Date.parse(time));
    return [settings.ignorePackages, settings.ignorePaths, settings.ignoreFindings[0]!.ended];
  };
  expect(await at("2030-01-31T23:59:59Z")).toEqual([["a", "b"], ["old/"], undefined]);
  expect(await at("2030-02-01T00:00:00Z")).toEqual([["a"], [], "2030-01-31"]);
});

test.each([
  [{ ".github/wheelwatch.yaml": "fail-on: high" }, ".github/wheelwatch.yaml", "high"],
  [{ ".github/wheelwatch.yaml": "fail-on: high", ".github/wheelwatch.yml": "" }, ".github/wheelwatch.yml", null],
])("the file may end in .yaml (%#)", async (files, path, failOn) => {
  const settings = await findSettings(async (each) => (each in files ? Buffer.from(files[each]) : null));
  expect(settings).toMatchObject({ path, failOn });
});

test("lines may end in CR alone", async () => {
  expect(await load(FULL.replaceAll("\n", "\r"))).toEqual(await load(FULL));
});

test("any file gives settings", async () => {
  const words = fc.constantFrom(
    ...FULL.split(/(?<=[\s:[{,])/),
    "&a ",
    "*a ",
    "<<: ",
    "!!binary ",
    "__proto__: ",
    "\t",
    "? ",
  );
  const property = fc.asyncProperty(fc.array(words, { maxLength: 30, size: "max" }), async (parts) => {
    expect(await load(parts.join(""))).toMatchObject({ impact: expect.any(Boolean) });
  });
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 200) });
});

test("the published schema is the one in use; `node scripts/settings-schema.js` writes it", () => {
  const published = JSON.parse(readFileSync("schemas/settings.schema.json", "utf8"));
  expect(published).toEqual(z.toJSONSchema(settingsSchema));
});

test.each([
  ["*.py", "a/b/c.py", true],
  ["docs", "site/docs/requirements.txt", true],
  ["/docs/", "site/docs/requirements.txt", false],
  ["a/*.py", "a/b/c.py", false],
  ["a/**/*.py", "a/.b/c.py", true],
  ["!a", "b", false],
  ["./a", "a/b", true],
  ["a/**", "a/b/c", true],
  ["**/b/**/d*", "a/b/b/c/dd/e", true],
  ["types-*", "types", false],
  ["*a*b", "xaybzb", true],
  ["v?/[a-c].py", "v1/b.py", true],
  ["[!a-c].py", "b.py", false],
  ["[z-a]", "m", false],
  ["app/(old)+", "app/(old)+/x.py", true],
  ["[", "[", true],
  ["/", "a", false],
])("the glob %s matches %s: %s", (glob, path, matches) => {
  expect(globMatcher([glob])(path)).toBe(matches);
});

test.each(["(a+)+b", `${"*a".repeat(50)}b`, `${"**/a*/".repeat(30)}b`])("the glob %s does not backtrack", (glob) => {
  expect(["a".repeat(4000), "a/".repeat(2000)].filter(globMatcher([glob]))).toEqual([]);
});

test("any text is a glob", () => {
  const glob = fc.string({ unit: fc.constantFrom(..."ab.-*?/[]!^\\()".split("")), maxLength: 12 });
  const property = fc.property(glob, (text) => expect(() => globMatcher([text])("a/b")).not.toThrow());
  fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 2000) });
});
