import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { pageFragment } from "../../../src/model/links.js";
import { readFragment, writeFragment } from "../../../src/report/html/fragment.js";

test.each([
  [pageFragment("a b/c+d&e.py", 3), { path: "a b/c+d&e.py", line: { side: "new", number: 3 } }],
  ["#file=a.py&old=7&package=demo~2", { path: "a.py", line: { side: "old", number: 7 }, packageId: "demo~2" }],
  ["#file=a.py&new=-1", { path: "a.py" }],
  ["#file=%E0%A4%A&new=x", { path: "\uFFFD%A" }],
  ["#package=demo", null],
  ["", null],
])("reads %j", (fragment, place) => {
  expect(readFragment(fragment)).toEqual(place);
});

test("reads back what it wrote", () => {
  const text = fc.string({ unit: "binary" });
  const line = fc.record({ side: fc.constantFrom("old" as const, "new" as const), number: fc.integer({ min: 1 }) });
  const places = fc.record({ path: text, line, packageId: text }, { requiredKeys: ["path"], noNullPrototype: true });
  fc.assert(
    fc.property(places, (place) => {
      expect(readFragment(writeFragment(place))).toEqual(place);
    }),
    { seed: 7 },
  );
});
