import { expect, test } from "@jest/globals";
import { finding } from "../../src/model/finding.js";
import { renderTryMarkdown, renderTryText } from "../../src/report/try.js";
import { packageOf, releaseOf, reviewOf } from "../support/reviews.js";
import { parse } from "./markdown/parse.js";

const PLAIN = { width: 120, colour: false };
const use = { kind: "removed", name: "demo.old", file: "a.py", line: 1 } as const;
const findings = [finding("breaks-usage", "high", "Breaks.")];
const review = reviewOf([
  packageOf({ name: "fine", to: releaseOf("fine", "2.0") }),
  packageOf({ name: "broken", findings, impact: [use] }),
  packageOf({ name: "mendable", findings, impact: [{ ...use, fixable: true }] }),
  packageOf({ name: "missing", outcome: "failed", notChecked: [{ what: "`missing`", why: "it is not listed" }] }),
  packageOf({ name: "outage", notChecked: [{ what: "advisories", why: "the service is down", retryable: true }] }),
]);

test("a trial ends on a table of what can be taken, in which what was not checked is no yes", () => {
  expect(renderTryText(review, PLAIN).trimEnd().split("\n").slice(-6)).toEqual([
    "1 of 5 updates can be taken as it is, when tried together",
    "no           broken    1.0 → 1.1  breaks 1 line here",
    "unknown      missing   1.0 → 1.1  not compared",
    "unknown      outage    1.0 → 1.1  not checked: advisories",
    "after a fix  mendable  1.0 → 1.1  breaks 1 line here, which `wheelwatch fix` mends",
    "yes          fine      1.0 → 2.0  major",
  ]);
});

test("so does its Markdown", () => {
  const markdown = renderTryMarkdown(review);
  expect(markdown.endsWith("| `fine` | 1.0 → 2.0 | yes | major |\n")).toBe(true);
  expect(parse(markdown).paths.at(-1)).toBe("table tbody tr td");
});

test("a search that was cut short makes every quiet update unknown", () => {
  const cutShort = reviewOf([packageOf()], { notChecked: [{ what: "uses", why: "too many", hidesUses: true }] });
  expect(renderTryText(cutShort, PLAIN)).toMatch(/\nunknown +demo .*not checked: uses\n$/);
});

test("with nothing behind, it says so", () => {
  expect(renderTryText(reviewOf(), PLAIN)).toBe("There is nothing to try: no pin is behind\n");
});
