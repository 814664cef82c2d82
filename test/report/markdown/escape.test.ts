import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { encodePath } from "../../../src/model/links.js";
import { quote } from "../../../src/model/text.js";
import { COMMENT_MARKER, renderMarkdown } from "../../../src/report/markdown/comment.js";
import { cell, diffFence, inline } from "../../../src/report/markdown/escape.js";
import { awkwardReview, awkwardText, RUNS, UNSEEN } from "../awkward.js";
import { parse } from "./parse.js";

const links = {
  source: (file: string, line?: number) => `https://ours.example/blob/${encodePath(file)}#L${line}`,
  fullDiff: () => "https://ours.example/diff",
};
const OUR_TAGS =
  "blockquote h3 h4 p em strong ul li br sub a code pre details summary table thead tbody tr th td".split(" ");
const LINKED_BY_GITHUB = /@\w|#\d|GH-\d|:\/\/|www\.|:smile:|\bdeadbeef1\b|\$/;

test.each([
  ["ask @someone about #12", "ask `@someone` about `#12`"],
  ["see https://x.example or www.x.example", "see `https://x.example` or `www.x.example`"],
  ["<b>*a*</b>", "\\<b\\>\\*a\\*\\</b\\>"],
  ["1. first", "1\\. first"],
  ["1.0 → 1.1.dev20240910", "1.0 → 1.1.dev20240910"],
  ["since deadbeef1", "since `deadbeef1`"],
  ["`@dependabot merge`", "`\\x40dependabot merge`"],
  ["`a\u202Eb`", "`a\\u202eb`"],
  ["a lone ` tick", "a lone `` ` `` tick"],
])("%j is written as %j", (sentence, markdown) => expect(inline([sentence])).toBe(markdown));

test("an address that is not the web's makes no link", () => {
  expect(inline([{ text: "x", href: "javascript:alert(1)" }])).toBe("x");
});

test("a cell keeps its text, whatever pipes it holds", () => {
  const row = ["^1 || ^2", "a\\|b"].map((text) => cell(inline([quote(text)]))).join(" | ");
  const { html } = parse(`| a | b |\n|---|---|\n| ${row} |`);
  expect(html).toContain("<td><code>^1 || ^2</code></td>\n<td><code>a\\\\x7cb</code></td>");
});

test("no line closes a fence", () => {
  fc.assert(
    fc.property(fc.array(awkwardText, { minLength: 1 }), (lines) => {
      expect(parse(`${diffFence(lines)}after`).paths).toEqual(["pre", "pre code", "p"]);
    }),
    RUNS,
  );
});

test("a sentence is one plain item of a list", () => {
  fc.assert(
    fc.property(fc.array(awkwardText, { minLength: 1, maxLength: 3 }), (sentences) => {
      const { paths, prose } = parse(`- ${inline(sentences)}\n- next`);
      expect(paths.filter((path) => path !== "ul li code")).toEqual(["ul", "ul li", "ul li"]);
      expect(prose).not.toMatch(LINKED_BY_GITHUB);
    }),
    { ...RUNS, numRuns: RUNS.numRuns * 5 },
  );
});

test("whatever strangers write, the comment fits, keeps its shape, and holds only our markup", () => {
  fc.assert(
    fc.property(awkwardReview, fc.option(fc.integer({ min: 200, max: 12_000 })), (review, budget) => {
      const maxBytes = budget ?? 65_535;
      const comment = renderMarkdown(review, { links, maxBytes, gate: { level: "medium", path: "settings.yml" } });
      expect(comment.startsWith(`${COMMENT_MARKER}\n### `)).toBe(true);
      expect(Buffer.byteLength(comment)).toBeLessThanOrEqual(maxBytes);
      expect(comment).not.toMatch(UNSEEN);
      expect(comment).not.toMatch(/@dependabot/);

      const page = parse(comment);
      expect(page.paths.filter((path) => !OUR_TAGS.includes(path.split(" ").at(-1)!))).toEqual([]);
      expect(page.paths.filter((path) => /(?:code|summary|sub|li|td) .*(?:p|ul|details|pre)$/.test(path))).toEqual([]);
      expect(page.links.filter((href) => !/^https:\/\/(?:ours\.example|osv\.dev)\//.test(href))).toEqual([]);
      expect(page.prose).not.toMatch(LINKED_BY_GITHUB);
      expect([page.comments, page.count("h3")]).toEqual([1, 1]);
      expect(page.html.split("</details>")).toHaveLength(page.count("details") + 1);
      if (budget !== null) return;
      expect(page.count("tr")).toBe((review.packages.length > 3 ? review.packages.length : 0) + 2);
      expect(page.paths.at(-1)).toMatch(/^p sub/);
    }),
    RUNS,
  );
});
