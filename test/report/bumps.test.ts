import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { renderBumpsMarkdown, renderBumpsText } from "../../src/report/bumps.js";
import { bumpsOf, pinChangeOf } from "../support/reviews.js";
import { awkwardText, RUNS, UNSEEN } from "./awkward.js";
import { parse } from "./markdown/parse.js";

const OPTIONS = { width: 100, colour: false };
const { sites, to } = pinChangeOf("any", null, "1", "pyproject.toml");
const bumps = bumpsOf({
  changes: [
    { ...pinChangeOf("demo", "1.0", "1.1"), role: "direct" },
    pinChangeOf("demo", "1.0", "1.1", "dev.txt"),
    pinChangeOf("new", null, "2.0"),
  ],
  ranges: [
    { name: "wide", from: "", to: "^1 || ^2", admits: { from: [], to: [] }, source: to!.source, locked: false, sites },
  ],
  other: [
    { name: null, why: "url", from: "https://x.example/a-1.zip", to: "https://x.example/a-2.zip", locations: [] },
  ],
  repins: [{ kind: "hash", names: ["same"], message: "`same` has another hash.", locations: [] }],
  notChecked: [{ what: "`uv.lock`", why: "line 3 holds a merge conflict" }],
});

test("the terminal lists each change once", () =>
  expect(renderBumpsText(bumps, OPTIONS)).toMatchInlineSnapshot(`
   "5 dependency changes found, but not everything was checked

   demo       1.0 → 1.1               direct pin  \`requirements.txt:1\` and \`dev.txt:1\`
   new        added 2.0               pin         \`requirements.txt:1\`
   wide       any version → ^1 || ^2  range       \`pyproject.toml:1\`
   (unnamed)  …/a-1.zip → …/a-2.zip   url

   Changed indexes and files
     - \`same\` has another hash.

   Not checked
     - \`uv.lock\`: line 3 holds a merge conflict.
   "
  `));

test("Markdown says the same", () =>
  expect(renderBumpsMarkdown(bumps)).toMatchInlineSnapshot(`
   "### 5 dependency changes found, but not everything was checked

   | Package | Change | Kind | Where |
   |---|---|---|---|
   | \`demo\` | 1.0 → 1.1 | direct pin | \`requirements.txt:1\` and \`dev.txt:1\` |
   | \`new\` | added 2.0 | pin | \`requirements.txt:1\` |
   | \`wide\` | any version → \`^1 \\|\\| ^2\` | range | \`pyproject.toml:1\` |
   | \`(unnamed)\` | \`…/a-1.zip\` → \`…/a-2.zip\` | url |  |

   **Changed indexes and files**

   - \`same\` has another hash.

   **Not checked**

   - \`uv.lock\`: line 3 holds a merge conflict.
   "
  `));

test("whatever a dependency file holds stays text", () => {
  fc.assert(
    fc.property(fc.tuple(awkwardText, awkwardText, awkwardText, awkwardText), (texts) => {
      const awkward = bumpsOf({ changes: [pinChangeOf(...texts)] });
      const markdown = renderBumpsMarkdown(awkward);
      expect(markdown + renderBumpsText(awkward, OPTIONS)).not.toMatch(UNSEEN);
      const inRow = parse(markdown).paths.filter((path) => path.startsWith("table tbody tr td"));
      expect(inRow.filter((path) => !path.endsWith(" td code"))).toEqual(Array(4).fill("table tbody tr td"));
    }),
    RUNS,
  );
});

test("no change is one line", () => expect(renderBumpsText(bumpsOf(), OPTIONS)).toBe("No dependency changes\n"));
