import { expect, test } from "@jest/globals";
import { changedWords } from "../../../../src/report/html/browser/changed-words.js";

const LONG = "a,".repeat(5_000);

test.each([
  ["a word", "x = load(path, 1)", "x = load(name, 1)", ["path"], ["name"]],
  ["an insertion", "call(a)", "call(a, b)", [], [", b"]],
  ["neighbouring words as one", "from one.two import Field", "from six.ten import Field", ["one.two"], ["six.ten"]],
  ["indentation", "  x", "    x", [], ["  "]],
  ["nothing in unrelated lines", "    return total", "    raise Error()", [], []],
  ["one range in long lines", `${LONG}1;2${LONG}`, `${LONG}3;4${LONG}`, ["1;2"], ["3;4"]],
])("marks %s", (_, before, after, removed, added) => {
  const found = changedWords(before, after);
  expect(found.removed.map(({ start, end }) => before.slice(start, end))).toEqual(removed);
  expect(found.added.map(({ start, end }) => after.slice(start, end))).toEqual(added);
});
