import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { readFileSync } from "node:fs";
import { z } from "zod";
import { DEFAULT_SETTINGS } from "../../src/model/settings.js";
import { globMatcher } from "../../src/review/glob.js";
import { settingsSchema } from "../../src/review/settings-schema.js";
import { loadSettings } from "../../src/review/settings.js";

const load = (text) => loadSettings(Buffer.from(text));
const FULL = `comment: attention
fail-on: medium
impact: off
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

test.each([
  ["impact: false\nfail_on: high", "line 2: there is no setting `fail_on`"],
  ["fail-on: low", 'line 1: `fail-on`: expected one of "high", "medium", "never"'],
  ["ignore:\n  findings:\n    - rule: yanked", "line 3: `ignore.findings.reason`: expected a reason"],
  ["ignore:\n  findings:\n    - { rule: nope, reason: x }", "expected the id of a rule"],
  [`ignore:\n  paths: [${"a, ".repeat(501)}]`, "500"],
  ["target: { python: three }", "expected a Python version"],
  ["a: [1\nb: 2", "line 2: it is not valid YAML"],
  ["- a list", "expected object"],
  [BOMB.join("\n"), "YAML"],
  ["[".repeat(100_000), "YAML"],
  ["#".repeat(300_000), "past the limit of 256 kB"],
])("a mistake gives the defaults, and is named (%#)", async (text, mistake) => {
  expect(await load(text)).toEqual({ ...DEFAULT_SETTINGS, mistake: expect.stringContaining(mistake) });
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
