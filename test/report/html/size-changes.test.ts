import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { sizeChanges } from "../../../src/report/html/size-changes.js";

const file = (path: string, oldSize: number, newSize: number) => ({
  status: "modified" as const,
  path,
  oldSize,
  newSize,
});

test("splits a folder that holds most of the change, and leaves out a plain move", () => {
  const files = [file("p/big/a", 0, 500), file("p/big/b", 300, 0), file("p/small/a", 0, 20), file("p/small/b", 10, 0)];
  expect(sizeChanges([...files, file("p/moved", 9_000, 9_000)])).toEqual([
    { path: "p/big/a", files: 1, grown: 500, shrunk: 0 },
    { path: "p/big/b", files: 1, grown: 0, shrunk: 300 },
    { path: "p/small/", files: 2, grown: 20, shrunk: 10 },
  ]);
});

test("a few rows account for every byte", () => {
  const path = fc.string({ unit: fc.constantFrom("a", "b", "/"), maxLength: 8 });
  const files = fc.array(fc.tuple(path, fc.nat(999), fc.nat(999)), { size: "medium" });
  fc.assert(
    fc.property(files, (entries) => {
      const rows = sizeChanges(entries.map((entry) => file(...entry)));
      expect(rows.length).toBeLessThanOrEqual(8);
      expect(rows.reduce((sum, { grown, shrunk }) => sum + grown - shrunk, 0)).toBe(
        entries.reduce((sum, [, oldSize, newSize]) => sum + newSize - oldSize, 0),
      );
    }),
    { seed: 7 },
  );
});
