import { expect, test } from "@jest/globals";
import { sectionsOf } from "../../src/source/changelog.js";
import { renderMarkdown } from "../../src/report/markdown/comment.js";
import { reviewOfOne } from "../../src/review/package/result.js";
import { linksOf } from "../../src/source/links.js";
import { commitId } from "../support/source-server.js";
import { commitOf, compare, LINK, NEW, OLD, wheelOf } from "./scene.js";

const textsOf = (notes) => notes.map(({ version, text }) => `${version}: ${text}`);
const CHANGELOG = "# Changes\n\n## 2.1\n\nLater.\n\n## 2.0\n\nNew.\n\n## 1.5\n\nBetween.\n\n## 1.0\n\nOld.\n";
const withFiles = (others, more = {}) => compare({ tags: { "v2.0": commitOf(NEW, others) }, ...more });

test.each([
  ["Markdown", "# Changelog\n\n## [2.0] - 2024-05-01\n\nNew.\n\n## [1.0]\n\nOld.\n\n[2.0]: https://example.com\n"],
  ["reStructuredText", "Version 2.0\n-----------\n\nNew.\n\n.. _v1:\n\nVersion 1.0\n-----------\n\nOld.\n"],
  ["overlined titles", "========\ndemo 2.0\n========\nNew.\n\n========\ndemo 1.0\n========\nOld.\n"],
  ["bold lines", "**2.0**\n\nNew.\n\n**1.0**\n\nOld.\n"],
  ["plain lines", "v2.0, May 2024\nNew.\nv1.0, April 2024\nOld.\n"],
  ["a change of style", "2.0 (2024-05-01)\n\nNew.\n\n1.0\n---\n\nOld.\n"],
  ["dates first", "## 2024-05-01: Release 2.0\nNew.\n## 2024-04-01: Release 1.0\nOld.\n"],
  ["Windows line ends", "## 2.0\r\n\r\nNew.\r\n\r\n## 1.0\r\n\r\nOld.\r\n"],
])("a changelog in %s", (_, text) => expect(textsOf(sectionsOf(text, "demo"))).toEqual(["2.0: New.", "1.0: Old."]));

test("a version in a subheading, a bullet, prose or a code block begins no section", () => {
  const body = "### Drop Python 3.8\n- 1.9 is yanked\n\n1.8 users must migrate.\n```\n# 1.7\n```";
  expect(textsOf(sectionsOf(`## 2.0\n${body}\n## 1.0\nOld.`, "demo"))).toEqual([`2.0: ${body}`, "1.0: Old."]);
});

test("every version after the old, up to the new, comes with the address of its heading", async () => {
  const url = `https://github.com/acme/demo/blob/${commitId(commitOf(NEW, { "CHANGES.md": CHANGELOG }))}/CHANGES.md`;
  expect((await withFiles({ "CHANGES.md": CHANGELOG })).releaseNotes).toEqual([
    { version: "2.0", text: "New.", url: `${url}?plain=1#L7` },
    { version: "1.5", text: "Between.", url: `${url}?plain=1#L11` },
  ]);
});

test.each([
  ["one that only includes another", { "CHANGELOG.rst": "See the docs.", "docs/history.md": CHANGELOG }],
  ["a vendored one", { "vendor/other/CHANGELOG.md": "## 2.0\nWrong.", NEWS: CHANGELOG }],
  ["a byte order mark", { "CHANGELOG.md": "\uFEFF## 2.0\nNew.\n## 1.5\nBetween." }],
  ["a file for each version", { "docs/releases/2.0.txt": "New.\n", "docs/releases/1.5.txt": "Between.\n" }],
])("the changelog is found despite %s", async (_, others) => {
  expect(textsOf((await withFiles(others)).releaseNotes)).toEqual(["2.0: New.", "1.5: Between."]);
});

test("GitHub's releases stand in for a changelog", async () => {
  const releases = { "v2.1": "Later.", "v2.0": "New.\r\n", "other-1.7": "Wrong.", "v1.5": "Between.", "v1.0": "Old." };
  const { releaseNotes } = await withFiles({}, { repository: { releases } });
  expect(textsOf(releaseNotes)).toEqual(["2.0: New.", "1.5: Between."]);
  expect(releaseNotes[0].url).toBe("https://github.com/acme/demo/releases/tag/v2.0");
});

test("the description stands in for both, and the changelog is named, with no source service", async () => {
  const metadata = [LINK, "Project-URL: Release Notes, https://demo.example/changes", "", CHANGELOG];
  const files = [wheelOf("1.0", OLD), wheelOf("2.0", NEW, metadata)];
  const review = await compare({ files, env: { WHEELWATCH_SOURCE_URL: "off" } });
  expect(textsOf(review.releaseNotes)).toEqual(["2.0: New.", "1.5: Between."]);
  expect(review.changelogUrl).toBe("https://demo.example/changes");
});

test.each([
  ["https://demo.example/changes", "https://demo.example/changes", true],
  ["https://demo.example/1.0/changes", "https://demo.example/2.0/changes", true],
  ["https://demo.example/changes", "https://other.example/changes", false],
])("after a changelog at %s, the comment gives %s, as a link: %s", async (before, after, isLinked) => {
  const naming = (url: string) => [`Project-URL: Changelog, ${url}`];
  for (const description of [[], ["", CHANGELOG]]) {
    const files = [wheelOf("1.0", OLD, naming(before)), wheelOf("2.0", NEW, [...naming(after), ...description])];
    const comment = renderMarkdown(reviewOfOne(await compare({ files, env: { WHEELWATCH_SOURCE_URL: "off" } })));
    expect(comment).toContain(after);
    expect(comment.includes(`[release notes](${after}`)).toBe(isLinked);
    expect(comment.includes(`](${after}`)).toBe(isLinked);
  }
});

test.each([
  ["Project-URL: Funding, https://github.com/sponsors/a\nHome-page: https://github.com/A/Demo.git", ["a/demo"]],
  [
    "Project-URL: Docs, https://b.github.io/site\nProject-URL: Code, git+https://github.com/a/demo",
    ["a/demo", "b/site"],
  ],
  ["\nLike https://github.com/b/other. See https://github.com/a/demo.", ["a/demo"]],
  ["Home-page: https://github.com.example/a/demo\nProject-URL: Source, https://github.com/a/..%2f..%2fuser", []],
])("the repositories that %j names", (lines, repositories) => {
  expect(linksOf(`Name: demo\n${lines}\n`).repositories).toEqual(repositories);
});

test("a changelog that is no web address is not linked", () => {
  expect(linksOf("Name: demo\nProject-URL: Changelog, javascript:alert(1)\n").changelog).toBeUndefined();
});
