import { expect, test } from "@jest/globals";
import { applyPatch, parsePatch } from "diff";
import { editsPatch } from "../../../src/report/unified/patch.js";

test("the patch makes the edits, also where they add and remove lines", () => {
  const patch = editsPatch([
    { file: "my app.py", line: 4, before: ["d"], after: ["D"] },
    { file: "my app.py", line: 1, before: ["a"], after: ["A", "AA"] },
    { file: "my app.py", line: 2, before: ["b"], after: [] },
    { file: "other.py", line: 1, before: ["x"], after: ["y"] },
  ]);
  const [first, second] = parsePatch(patch);
  expect([first?.newFileName, second?.newFileName]).toEqual(["b/my app.py", "b/other.py"]);
  expect(applyPatch("a\nb\nc\nd\n", first!)).toBe("A\nAA\nc\nD\n");
});
