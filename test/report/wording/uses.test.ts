import { expect, test } from "@jest/globals";
import type { ApiChange, Impact } from "../../../src/model/api.js";
import { finding } from "../../../src/model/finding.js";
import type { PackageReview } from "../../../src/model/review.js";
import { quoteSome } from "../../../src/model/text.js";
import { apiGroups, apiLine, unusedBreaks } from "../../../src/report/wording/api.js";
import { alertSections } from "../../../src/report/wording/findings.js";
import { inFull, sentenceOf, withRest } from "../../../src/report/wording/line.js";
import { notesOf } from "../../../src/report/wording/notes.js";
import { deprecationLine } from "../../../src/report/wording/uses.js";
import { packageOf } from "../../support/reviews.js";

const findings = (["breaks-usage", "may-break-usage", "breaks-dependent"] as const).map((rule) =>
  finding(rule, "medium", ""),
);
const use = (name: string, line: number, fields: Partial<Impact> = {}): Impact => {
  return { kind: fields.parameter ? "parameter-removed" : "removed", name, file: "a.py", line, ...fields };
};
const bullets = (fields: Partial<PackageReview>) =>
  alertSections(packageOf({ findings, ...fields }), {})
    .filter(({ rule }) => rule)
    .flatMap(({ notices }) => notices.map(({ line }) => sentenceOf(line)));
const signature = { from: "(cert, verify, http2)", to: "(verify, cert)" };
const definition = { path: "demo/base.py", line: 7 };

test.each<[string, Impact[], string[]]>([
  [
    "three changes to one call",
    [
      use("demo.context", 5, { kind: "parameter-moved", parameter: "cert", signature }),
      use("demo.context", 5, { kind: "parameter-moved", parameter: "verify", signature }),
      use("demo.context", 5, { parameter: "http2", signature }),
    ],
    ["`a.py:5` calls `demo.context`, which was `(cert, verify, http2)` and is now `(verify, cert)`."],
  ],
  ["two names on one line", [use("demo.a", 1), use("demo.b", 1)], ["`a.py:1` uses `demo.a` and `b`, which are gone."]],
  [
    "a keyword that many functions lost",
    [use("demo.get", 1, { parameter: "proxies" }), use("demo.post", 9, { parameter: "proxies", file: "b.py" })],
    ["`a.py:1` and `b.py:9` call `demo.get` and `post`, which no longer take `proxies`."],
  ],
  [
    "an inherited change",
    [use("demo.A.run", 1, { definition }), use("demo.B.run", 2, { definition })],
    ["`a.py:1` and `:2` use `demo.A.run` and `demo.B.run`, which are gone."],
  ],
  [
    "two causes",
    [use("demo.a", 1), use("demo.b", 2), use("demo.a", 3)],
    ["`a.py:1` and `:3` use `demo.a`, which is gone.", "`a.py:2` uses `demo.b`, which is gone."],
  ],
  [
    "a remedy",
    [use("demo.old", 2, { advice: "renamed to\n  'new'", replacement: "demo.new", fixable: true })],
    [
      "`a.py:2` uses `demo.old`, which is gone. Use `demo.new`. `wheelwatch fix` mends this line. The package says: “renamed to 'new'”",
    ],
  ],
  [
    "a fix that mends only some",
    [use("demo.old", 1, { fixable: true }), use("demo.old", 2)],
    ["`a.py:1` and `:2` use `demo.old`, which is gone. `wheelwatch fix` mends 1 of these 2 lines."],
  ],
  [
    "an override",
    [use("demo.A.open", 4, { kind: "override-mismatch", parameter: "request" })],
    ["`a.py:4` overrides `demo.A.open`, which is now called with `request`, which this override does not take."],
  ],
])("one line and one cause are one bullet: %s", (_, impact, expected) => {
  expect(bullets({ impact })).toEqual(expected);
});

test("a possible use is told as one", () => {
  expect(bullets({ possibleImpact: [use("demo.A.jar", 3)] })).toEqual([
    "`a.py:3` may use `demo.A.jar`, which is gone.",
  ]);
});

test("a dependent is a finding when the repository can reach its break, and otherwise a note", () => {
  const dependent = (name: string, reached: boolean) => {
    return { name, version: "0.6", fixedIn: "0.7", uses: [{ ...use("demo.a", 3), when: "import", reached } as const] };
  };
  const dependents = [dependent("near", true), dependent("far", false)];
  expect(bullets({ dependents })).toEqual([
    "`near` 0.6 fails on import: `a.py:3` uses `demo.a`, which is gone. Its 0.7 does not.",
  ]);
  expect(notesOf(packageOf({ dependents })).map(sentenceOf)).toEqual([
    expect.stringMatching(/^`far` 0\.6 .* not seem to reach/),
  ]);
});

test("a deprecation leads with its uses", () => {
  const deprecation = { name: "demo.f", parameter: "a", replacement: "b", uses: [{ file: "a.py", line: 1 }] };
  expect(sentenceOf(deprecationLine(packageOf(), {}, deprecation))).toBe(
    "`a.py:1` uses `a` of `demo.f`, which is now deprecated. Use `b`.",
  );
});

test("the API changes fold subclasses and shared keywords, skip what is used, and end with constants", () => {
  const api: ApiChange[] = [
    { kind: "removed", name: "demo.OLD_DEPRECATED_MSG" },
    ...["sub.A", "base.Base", "sub.B"].map((owner) => ({
      kind: "removed" as const,
      name: `demo.${owner}.run`,
      ...definition,
    })),
    ...["get", "post"].map((name) => ({
      kind: "parameter-removed" as const,
      name: `demo.${name}`,
      parameter: "proxies",
    })),
    { kind: "removed", name: "demo.core.used" },
    { kind: "removed", name: "demo.used", aliasOf: "demo.core.used" },
  ];
  const pkg = packageOf({ api, impact: [use("demo.used", 1)] });
  expect(apiGroups(unusedBreaks(pkg)).map((group) => sentenceOf(apiLine(pkg, undefined, group)))).toEqual([
    "`demo.base.Base.run` is gone, also in `A` and `B`.",
    "`demo.get` and `post` no longer take `proxies`.",
    "`demo.OLD_DEPRECATED_MSG` is gone.",
  ]);
});

test.each([4, 5, 9])("a sentence that ends %d names with a count can be written out", (count) => {
  const names = Array.from({ length: count }, (_, index) => `n${index}`);
  const line = withRest(`Adds ${quoteSome(names)}, which run.`, names);
  expect(sentenceOf(line)).toContain(" more, which");
  expect(sentenceOf(inFull(line))).toBe(`Adds ${quoteSome(names, count)}, which run.`);
});
