import { expect, test } from "@jest/globals";
import { finding } from "../../src/model/finding.js";
import { namedHeadline, plainHeadline } from "../../src/report/headline.js";
import { packageOf, releaseOf, reviewOf } from "../support/reviews.js";

const gap = { what: "something", why: "a reason" };
const quiet = packageOf({ findings: [finding("new-call", "info", "Calls.")] });
const risky = packageOf({ findings: [finding("yanked", "medium", "Is yanked.")] });
const failed = packageOf({ outcome: "failed", notChecked: [gap] });
const api = [{ kind: "removed", name: "demo.old" }] as const;
const git = { name: "a", why: "git", from: "x", to: "y", locations: [] } as const;
const range = { name: "demo", from: ">=1", to: ">=2", note: "a note", locations: [] };

test.each([
  ["No dependency changes to review", reviewOf()],
  ["No dependency changes to review", reviewOf([], { ignored: ["a"] })],
  ["The dependency changes could not be read", reviewOf([], { notChecked: [{ ...gap, hidesUpdates: true }] })],
  ["No dependency changes found, but not everything was checked", reviewOf([], { notChecked: [gap] })],
  ["Nothing stands out in this update", reviewOf([quiet], { ranges: [range] })],
  ["Nothing stands out in these 2 updates", reviewOf([quiet, quiet])],
  ["Nothing stands out in 1 update; 1 more not compared", reviewOf([quiet], { other: [git] })],
  [
    "Nothing stands out in this update, but not everything was checked",
    reviewOf([packageOf({ notChecked: [{ ...gap, retryable: true }] })]),
  ],
  ["This update has 1 breaking API change", reviewOf([packageOf({ api })])],
  ["Nothing stands out in this update", reviewOf([packageOf({ api, search: { files: 3, modules: [] } })])],
  ["1 package removed", reviewOf([packageOf({ outcome: "removed", to: null })])],
  ["2 dependency changes, with no releases to compare", reviewOf([], { other: [git], ranges: [range] })],
  [
    "1 dependency change, with no releases to compare",
    reviewOf([packageOf({ name: "a", outcome: "removed", to: null })], { other: [git] }),
  ],
  ["This update is yanked", reviewOf([risky])],
  ["Of 2 updates, each of two is yanked", reviewOf([risky, risky])],
  ["Of 3 updates, one is yanked; 1 could not be compared", reviewOf([quiet, risky, failed])],
  ["This update could not be compared", reviewOf([failed])],
  [
    "A dependency comes from another index",
    reviewOf([quiet], { findings: [finding("index-changed", "medium", "Moves.")] }),
  ],
])("%s", (text, review) => expect(plainHeadline(review)).toBe(text));

const versions = (from: string, to: string) => ({ from: releaseOf("demo", from), to: releaseOf("demo", to) });
const use = (line: number, parameter?: string) =>
  ({ kind: "removed", name: "demo.f", parameter, file: "a.py", line }) as const;
const breaking = { impact: [use(1), use(1, "x"), use(2)], findings: [finding("breaks-usage", "high", "Breaks.")] };
const dependents = [{ name: "plugin", version: "1", uses: [{ ...use(1), when: "import", reached: true } as const] }];
const hijacked = { findings: [finding("startup-file", "high", "Runs.")] };
const searched = { search: { files: 1, importers: 1, modules: [] } };

test.each<[string, any[]]>([
  ["Nothing stands out in `demo` 1.0 → 1.1", [{}]],
  ["Nothing stands out in `demo` 4.2.16 → 5.1.3, a major version", [versions("4.2.16", "5.1.3")]],
  ["Nothing stands out in `demo` 2024.8.30 → 2025.1.1", [versions("2024.8.30", "2025.1.1")]],
  ["Nothing stands out in `demo` 2.0 → 1.0, a downgrade", [{ ...versions("2.0", "1.0"), downgrade: true }]],
  ["Nothing stands out in these 2 updates, 1 of them major", [{}, versions("1", "2")]],
  ["Nothing stands out in the new `demo` 1.1", [{ from: null, outcome: "added" }]],
  ["`demo` 1.0 is removed", [{ to: null, outcome: "removed" }]],
  ["`demo` 1.0 → 1.1 could not be compared", [failed]],
  ["`demo` 1.0 → 1.1 breaks 2 lines here", [breaking]],
  [
    "`demo` 1.0 → 1.1 breaks 2 lines here, and `plugin`",
    [{ ...breaking, dependents, findings: [finding("breaks-dependent", "high", "Too."), ...breaking.findings] }],
  ],
  [
    "Of 3 updates, `a` breaks 2 lines here, `tool` runs code at interpreter start, and 1 more has findings",
    [
      { ...hijacked, name: "tool", development: true },
      { ...breaking, ...searched, name: "a" },
      { ...breaking, name: "b" },
    ],
  ],
])("the heading is %s", (text, packages) => {
  const review = reviewOf(packages.map(packageOf));
  expect(namedHeadline(review)).toBe(text);
  expect(plainHeadline(review)).not.toMatch(/`|demo|plugin/);
});
