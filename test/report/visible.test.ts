import { expect, test } from "@jest/globals";
import { splitSentence } from "../../src/report/sentence.js";
import { visible } from "../../src/report/visible.js";

test.each([
  ["tab\tcafé 漢字 ⚠️", "tab\tcafé 漢字 ⚠️"],
  ["a\r\nb", "a\\r\\nb"],
  ["\x1b[2J\0\x9b", "\\x1b[2J\\x00\\x9b"],
  ["\u202e\u200b\u00a0\u3164", "\\u202e\\u200b\\xa0\\u3164"],
  ["a\ufe0f\u{e0041}", "a\\ufe0f\\U000e0041"],
  ["\ud800", "\\ud800"],
])("%j is shown as %s", (text, shown) => expect(visible(text)).toBe(shown));

test("a sentence splits at its backticks, and one without a partner is prose", () => {
  expect(splitSentence("`a` and ` b")).toEqual([
    { text: "a", code: true },
    { text: " and ` b", code: false },
  ]);
});
