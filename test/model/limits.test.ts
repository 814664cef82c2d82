import { expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { formatLimit, type LimitName, LIMITS } from "../../src/model/limits.js";

test("docs/limits.md has every limit, with its value", () => {
  const rows = readFileSync("docs/limits.md", "utf8").split("\n");
  const documented = rows.map((row) =>
    row
      .split("|", 3)
      .slice(1)
      .map((cell) => cell.trim()),
  );
  const limits = Object.entries(LIMITS).map(([name, [, , what]]) => [what, formatLimit(name as LimitName)]);
  expect(documented).toEqual(expect.arrayContaining(limits));
});
