import { describe, expect, test } from "@jest/globals";
import { finding } from "../../../src/model/finding.js";
import type { PackageReview, Review } from "../../../src/model/review.js";
import { COMMENT_MARKER, renderMarkdown } from "../../../src/report/markdown/comment.js";
import { renderText } from "../../../src/report/text/report.js";
import { DEFAULT_TARGET } from "../../../src/model/settings.js";
import { diffCommand } from "../../../src/report/wording/command.js";
import { changesOf, packageOf, releaseOf, reviewOf } from "../../support/reviews.js";
import { parse } from "./parse.js";

const links = {
  source: (file: string, line?: number) => `https://ours.example/blob/${file}#L${line}`,
  fullDiff: ({ name }: PackageReview) => `https://ours.example/diff/${name}`,
};
const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));
const one = (fields: Partial<PackageReview>) => reviewOf([packageOf(fields)]);
const edit = (index: number) => ({
  path: `demo/part${index % 7}/module${index}.py`,
  old: "",
  new: times(9, (line) => `call_${index}(${line})\n`).join(""),
});
const pth = finding("startup-file", "high", "Adds `x.pth`, which runs.", {
  path: "x.pth",
  line: 1,
  evidence: "import x",
});
const broken: Partial<PackageReview> = {
  api: [
    { kind: "removed", name: "demo.old" },
    { kind: "removed", name: "demo.core.old", aliasOf: "demo.old" },
    { kind: "parameter-removed", name: "demo.run", parameter: "a" },
    { kind: "parameter-required", name: "demo.run", parameter: "b" },
  ],
  search: { files: 12, modules: ["demo"] },
};

test("a routine update takes a few lines, with its whole diff folded", () => {
  const comment = renderMarkdown(one(changesOf([{ path: "demo/a.py", old: "a = 1\n", new: "a = 2\n" }], 9)));
  expect(comment).toMatchInlineSnapshot(`
   "<!-- wheelwatch -->
   ### Nothing stands out in this update

   | Package | Update | Files | Size |
   |---|---|---|---|
   | \`demo\` | 1.0 → 1.1 | ~1 | ±0 B |

   <details><summary><code>demo</code>: 1 file changed, 9 the same</summary>

   \`\`\`diff
   ~ demo/a.py  +1 −1
   \`\`\`

   \`demo/a.py\`

   \`\`\`diff
   @@ -1,1 +1,1 @@
   -a = 1
   +a = 2
   \`\`\`

   Full diff: \`wheelwatch diff demo 1.0 1.1 --format diff\`

   </details>

   <sub>Read: the \`py3-none-any\` wheels of 1.0 and 1.1, sha256 verified.</sub>
   "
  `);
});

test("an empty review says so and no more", () => {
  expect(renderMarkdown(reviewOf())).toBe(`${COMMENT_MARKER}\n### No dependency changes to review\n`);
});

test("a broken use leads, unfolded, with a link to its line", () => {
  const review = one({
    ...broken,
    impact: [{ kind: "removed", name: "demo.old", file: "app.py", line: 4 }],
    findings: [
      finding("license-changed", "medium", "Changes its licence."),
      finding("breaks-usage", "medium", "Breaks."),
    ],
  });
  const page = parse(renderMarkdown(review, { links }));
  expect(page.open).toMatch(/demo\.old is gone\. Used at app\.py:4\.\s+Changes its licence\./);
  expect(page.links).toContain("https://ours.example/blob/app.py#L4");
  expect(page.open).not.toContain("demo.run");
});

test("a finding links to its line in the full diff", () => {
  const page = parse(renderMarkdown(one({ findings: [pth] }), { links }));
  expect(page.links).toContain("https://ours.example/diff/demo#file=x.pth&new=1");
  expect(page.open).toContain("import x");
});

test("a flood of one rule hides no other", () => {
  const flood = times(500, (index) => finding("record-unlisted", "high", `Hides ${index}.`));
  const { open } = parse(renderMarkdown(one({ findings: [...flood, pth] })));
  expect(open).toContain("which runs");
  expect(open).toContain("491 more findings not shown");
});

test("API changes that are left out are counted by name", () => {
  const api = times(60, (index) => ({ kind: "removed" as const, name: `demo.m${index % 20}.f${index}` }));
  expect(renderMarkdown(one({ api }))).toContain("24 more changes not shown here; see `wheelwatch diff demo 1.0 1.1");
});

test("many small gaps are folded under their count, and a failed package never is", () => {
  const notChecked = times(9, (index) => ({ what: `corner ${index}`, why: "it is dark" }));
  const failed = packageOf({ name: "b", outcome: "failed", notChecked: [{ what: "`b`", why: "it is missing" }] });
  const { open, text } = parse(renderMarkdown(reviewOf([packageOf({ notChecked }), failed])));
  expect(open).toMatch(/b: it is missing[^]*Not checked: 9 things/);
  expect([open, text].map((part) => part.includes("Corner 8 (demo)"))).toEqual([false, true]);
});

test("a withheld package gets no command, and its index is not named", () => {
  const to = releaseOf("demo", "1.1", { index: "https://private.example/simple/" });
  expect(renderMarkdown(one({ to, private: true, withheld: true }))).not.toMatch(/private\.example|wheelwatch diff/);
});

test("one cause is told once", () => {
  const notChecked = [{ what: "advisories", why: "the service is down", retryable: true as const }];
  const review = reviewOf(times(30, (index) => packageOf({ name: `p${index}`, notChecked })));
  expect(parse(renderMarkdown(review)).open.match(/Advisories \(.* and 25 more\): the service is down/g)).toHaveLength(
    1,
  );
});

describe.each([
  ["the comment", (review: Review) => parse(renderMarkdown(review)).text],
  ["the terminal", (review: Review) => renderText(review, { width: 300, colour: false }).replaceAll("`", "")],
])("%s", (_, render) => {
  const profile = { files: 7, size: 2_000, importNames: ["yaml"], dependencies: ["six"], license: "MIT" };
  const advisory = { id: "GHSA-1", aliases: ["CVE-1"], summary: "A leak", effect: "fixed", malware: false } as const;
  const git = { name: "lib", why: "git", from: "git+https://x.example/lib@v1", locations: [] } as const;
  const optional = (name: string) => ({ field: "Requires-Dist", from: null, to: `${name}; extra == "x"` });
  const range = { name: "demo", from: ">=1.0", to: ">=1.1", note: "compared the two floors", locations: [] };

  test.each<[string, Review]>([
    ["Provides yaml. Requires six. Licence: MIT.", one({ outcome: "added", from: null, profile })],
    ["7 files, 2 kB unpacked", one({ outcome: "added", from: null, profile })],
    ["removed 1.0", one({ outcome: "removed", to: null })],
    ["downgrade", one({ downgrade: true })],
    ["transitive", one({ role: "transitive" })],
    ["demo >=1.0 → >=1.1: compared the two floors.", reviewOf([packageOf()], { ranges: [range] })],
    ["…@v1 → …@v2", reviewOf([], { other: [{ ...git, to: "git+https://x.example/lib@v2" }] })],
    ["Gone from demo: a and b.", one({ api: ["demo.a", "demo.b"].map((name) => ({ kind: "removed", name })) })],
    ["2 breaking API changes", one(broken)],
    ["demo.run no longer takes a and now requires b.", one(broken)],
    ["No use found in this repository's Python files.", one(broken)],
    [
      "Requirement: wheel → wheel<0.46.",
      one({ metadata: [{ field: "Requires-Dist", from: "wheel", to: "wheel<0.46" }] }),
    ],
    [
      "Drops the import names a and b.",
      one({ metadata: ["a", "b"].map((from) => ({ field: "Import-Name", from, to: null })) }),
    ],
    ["its extras require of a, b and c.", one({ metadata: ["a", "b", "c"].map(optional) })],
    ["Fixes GHSA-1 (CVE-1): A leak", one({ advisories: [advisory] })],
    ["(2025-01-15)", one({ to: releaseOf("demo", "1.1", { uploaded: "2025-01-15T12:00:00Z" }) })],
    ["read in part", one({ to: releaseOf("demo", "1.1", { trust: "declared" }) })],
    ["Ignored, because we know: Adds", one({ ignoredFindings: [{ ...pth, reason: "we know" }] })],
    ["settings: boto3.", reviewOf([], { ignored: ["boto3"] })],
    ["the package is private", one({ withheld: true, private: true })],
    ["A module: it does not parse.", one({ notChecked: [{ what: "a module", why: "it does not parse" }] })],
    ["uv.lock: it is cut short.", reviewOf([], { notChecked: [{ what: "`uv.lock`", why: "it is cut short" }] })],
  ])("says %s", (words, review) => {
    expect(render(review)).toContain(words);
    expect(render(review)).not.toMatch(/\bsafe/i);
  });
});

describe("the budget", () => {
  const changes = changesOf(times(60, edit));
  const bumps = (count: number, fields: (index: number) => Partial<PackageReview> = () => ({})) =>
    reviewOf(times(count, (index) => packageOf({ name: `package-${index}`, ...changes, ...fields(index) })));

  test.each([1, 30, 500, 1_000])("%d bumps give one comment that names each, and leads with the finding", (count) => {
    const review = bumps(count, (index) => ({ findings: index === count - 1 ? [pth] : [] }));
    const comment = renderMarkdown(review, { links });
    expect(Buffer.byteLength(comment)).toBeLessThanOrEqual(65_535);
    expect(new Set(comment.match(/package-\d+/g)).size).toBe(count);
    expect(/package-\d+/.exec(comment)?.[0]).toBe(`package-${count - 1}`);
    expect(comment.slice(0, 1_000)).toContain("which runs");
  });

  test("no number of broken imports pushes out a grave security finding", () => {
    const impact = [{ kind: "removed", name: "demo.old", file: "app.py", line: 4 }] as const;
    const breaks = { impact, findings: [finding("breaks-usage", "high", "Breaks.")] };
    expect(renderMarkdown(bumps(1_000, (index) => (index === 999 ? { findings: [pth] } : breaks)))).toContain(
      "which runs",
    );
  });

  test("findings that do not fit are counted", () => {
    const comment = renderMarkdown(
      bumps(1_000, () => ({ findings: [pth] })),
      { links },
    );
    const left = Number(/The findings of (\d+) packages not shown/.exec(comment)?.[1]);
    expect(Buffer.byteLength(comment)).toBeLessThanOrEqual(65_535);
    expect(comment.match(/which runs/g)).toHaveLength(1_000 - left);
  });

  test("detail is shared fairly", () => {
    const sizes = renderMarkdown(bumps(5), { maxBytes: 10_000 })
      .split("<details>")
      .slice(1)
      .map(({ length }) => length);
    expect(sizes).toHaveLength(5);
    expect(Math.max(...sizes) / Math.min(...sizes)).toBeLessThan(1.3);
  });

  test("a huge update does not fill the comment, and its count has plain digits", () => {
    const comment = renderMarkdown(one(changesOf(times(1_200, edit))));
    expect(comment.length).toBeLessThan(4_000);
    expect(comment).toContain("1200 files changed");
  });
});

const ELSEWHERE = { index: "https://x.example/simple/" };

test.each([
  [{}, "wheelwatch diff demo 1.0 1.1 --format diff"],
  [{ to: releaseOf("demo", "1!2.0") }, "wheelwatch diff demo 1.0 '1!2.0' --format diff"],
  [
    { from: releaseOf("demo", "1.0", ELSEWHERE), to: releaseOf("demo", "1.1", ELSEWHERE) },
    "wheelwatch diff demo 1.0 1.1 --index-url https://x.example/simple/ --format diff",
  ],
  [{ private: true }, "wheelwatch diff demo 1.0 1.1 --index-url YOUR_INDEX --format diff"],
  [{ target: DEFAULT_TARGET }, "wheelwatch diff demo 1.0 1.1 --format diff"],
  [
    { target: { python: "3.9", platform: "win_amd64" } },
    "wheelwatch diff demo 1.0 1.1 --python 3.9 --platform win_amd64 --format diff",
  ],
  [{ from: releaseOf("demo", "1.0", ELSEWHERE) }, undefined],
  [{ from: releaseOf("demo", "1.0", { lockedUrl: "https://x.example/demo.whl" }) }, undefined],
  [{ to: releaseOf("demo", "1'; id #") }, undefined],
  [{ to: releaseOf("demo", "$(id)") }, undefined],
  [{ to: releaseOf("demo", "--post") }, undefined],
  [{ withheld: true }, undefined],
])("the command for %j is %s", (fields, command) => expect(diffCommand(packageOf(fields), "diff")).toBe(command));

test("no command is offered that would send a private name to the advisory service", () => {
  expect(diffCommand(packageOf({ private: true }), "json")).toBeUndefined();
});
