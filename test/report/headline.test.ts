import { expect, test } from "@jest/globals";
import { finding } from "../../src/model/finding.js";
import { headline } from "../../src/report/headline.js";
import { packageOf, reviewOf } from "../support/reviews.js";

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
  ["Only API changes stand out in this update", reviewOf([packageOf({ api })])],
  ["Nothing stands out in this update", reviewOf([packageOf({ api, search: { files: 3, modules: [] } })])],
  ["1 package removed", reviewOf([packageOf({ outcome: "removed", to: null })])],
  ["2 dependency changes, with no releases to compare", reviewOf([], { other: [git], ranges: [range] })],
  [
    "1 dependency change, with no releases to compare",
    reviewOf([packageOf({ name: "a", outcome: "removed", to: null })], { other: [git] }),
  ],
  ["This update needs a look", reviewOf([risky])],
  ["Both updates need a look", reviewOf([risky, risky])],
  ["1 of 3 updates needs a look; 1 could not be compared", reviewOf([quiet, risky, failed])],
  ["This update could not be compared", reviewOf([failed])],
  ["The dependency files need a look", reviewOf([quiet], { findings: [finding("index-changed", "medium", "Moves.")] })],
])("%s", (text, review) => expect(headline(review)).toBe(text));
