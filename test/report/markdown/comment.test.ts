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
   ### Nothing stands out in \`demo\` 1.0 → 1.1

   Minor

   **RECORD:** 1 file changed (±0 B).

   \`\`\`diff
   ~ demo/a.py  +1 −1
   \`\`\`

   <details><summary>Source diff</summary>

   \`demo/a.py\`

   \`\`\`diff
   @@ -1,1 +1,1 @@
   -a = 1
   +a = 2
   \`\`\`

   Every line: \`wheelwatch diff demo 1.0 1.1 --format diff\`

   </details>

   <sub>Read: the \`py3-none-any\` wheels of 1.0 and 1.1, sha256 verified. RECORD lists a wheel's files: \`+\` added, \`-\` removed, \`~\` changed.</sub>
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
  expect(page.open).toMatch(/\(breaks-usage\)\s+app\.py:4 uses demo\.old, which is gone\.[^]*Changes its licence\./);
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
  const api = times(84, (index) => ({ kind: "removed" as const, name: `demo.m${index % 28}.f${index}` }));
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

test("a routine update stays under 15 visible lines, with everything that there is to tell", () => {
  const comment = renderMarkdown(
    one({
      ...broken,
      ...changesOf([...times(60, edit), ...times(9, (index) => ({ path: `demo/s${index}/new.py`, new: "x\n" }))]),
      metadata: [{ field: "Requires-Python", from: ">=3.8", to: ">=3.9" }],
      releaseNotes: [{ version: "1.1", text: "Faster.", url: null }],
      notChecked: [{ what: "advisories", why: "they are off", byChoice: true }],
    }),
    { links },
  );
  expect(parse(comment).open.split("\n").filter(Boolean).length).toBeLessThan(15);
});

test.each([1, 2, 3])("the files of %d updates are in the open, with no table", (count) => {
  const page = parse(
    renderMarkdown(reviewOf(times(count, (index) => packageOf({ name: `p${index}`, ...changesOf([edit(index)]) })))),
  );
  expect([page.open.match(/module\d\.py/g)?.length, page.count("table")]).toEqual([count, 0]);
});

test.each([4, 25, 132])("in a group of %d, each package's files are one click away", (count) => {
  const packages = times(count, (index) => packageOf({ name: `p${index}`, ...changesOf([edit(index)]) }));
  const page = parse(renderMarkdown(reviewOf(packages)));
  expect(page.paths.filter((path) => /^details (?:blockquote )?pre$/.test(path))).toHaveLength(count);
  expect(page.text).toContain("+ added, − removed, ~ changed");
});

test("a group's table tells what matters to this repository, and tooling comes last", () => {
  const python = [{ field: "Requires-Python", from: ">=3.8", to: ">=3.10" }];
  const search = (importers: number) => ({ files: 9, importers, modules: [] });
  const comment = renderMarkdown(
    reviewOf([
      packageOf({ name: "a-tool", development: true, search: search(4), to: releaseOf("a", "2.0") }),
      packageOf({ name: "b-unused", ...broken, search: search(0), metadata: python, requiredBy: ["c-used"] }),
      packageOf({ name: "c-used", search: search(14) }),
      packageOf({ name: "d-new", outcome: "added", from: null, role: "transitive" }),
    ]),
  );
  expect(comment.split("\n").filter((line) => line.startsWith("| "))).toEqual([
    "| Package | Update | In this repository | Files |",
    "| `c-used` | 1.0 → 1.1 | imported in 14 files | none |",
    "| `d-new` | added 1.1 | transitive | none |",
    "| `b-unused` | 1.0 → 1.1 | never imported, required by `c-used` | none |",
    "| `a-tool` | 1.0 → 2.0 **major** | imported in 4 files, development only | none |",
  ]);
});

test("a gap is unfolded only when it could hide a problem here", () => {
  const api = (name: string) =>
    ({ what: `the API of \`${name}\``, why: "it is compiled", names: [name], apiOnly: true }) as const;
  const notChecked = [
    api("demo.used"),
    api("demo.other"),
    { what: "advisories", why: "they are off", byChoice: true } as const,
  ];
  const comment = renderMarkdown(one({ notChecked, search: { files: 1, modules: ["demo.used"] } }));
  const [body = "", smallPrint] = comment.split("<sub>");
  expect(parse(body).open.match(/demo\.\w+|advisories/gi)).toEqual(["demo.used"]);
  expect(parse(body).text).toContain("The API of demo.other: it is compiled.");
  expect(smallPrint).toContain("Not checked: advisories (they are off); parts of the API");
});

test("a failing gate shows the settings that would accept it, and a passing one does not", () => {
  const review = one({ findings: [finding("yanked", "medium", "Is yanked.")] });
  const at = (level: "high" | "medium") => renderMarkdown(review, { gate: { level, path: ".github/wheelwatch.yaml" } });
  expect(at("medium")).toMatch(/wheelwatch\.yaml[^]*```yaml\nignore:\n {2}findings:\n {4}- rule: yanked\n/);
  expect(at("high")).not.toContain("ignore:");
});

test("the edits of fix are a folded patch", () => {
  const edits = [{ file: "app.py", line: 2, before: ["from demo import old"], after: ["from demo import new"] }];
  const { open, text } = parse(renderMarkdown(one({ edits })));
  expect([open.includes("1 edit that wheelwatch fix makes"), open.includes("import new")]).toEqual([true, false]);
  expect(text).toContain("+++ b/app.py\n@@ -2 +2 @@\n-from demo import old\n+from demo import new\n");
});

test("release notes keep their items and lose their markup", () => {
  const text =
    "Fixes\n-----\n\n* Thanks @someone, see [the docs](https://x.example)\n  and :issue:`12`.\n* Use ``new``.";
  const page = parse(
    renderMarkdown(one({ releaseNotes: [{ version: "1.1", text, url: "https://ours.example/1.1" }] })),
  );
  expect(page.html).toContain("<li>Thanks <code>@someone,</code> see the docs and <code>#12.</code></li>");
  expect(page.html).toContain("<strong>Fixes</strong>");
  expect(new Set(page.links)).toEqual(new Set(["https://ours.example/1.1"]));
});

describe.each([
  ["the comment", (review: Review) => parse(renderMarkdown(review)).text],
  ["the terminal", (review: Review) => renderText(review, { width: 300, colour: false }).replaceAll("`", "")],
])("%s", (_, render) => {
  const profile = { files: 7, size: 2_000, importNames: ["yaml"], dependencies: ["six"], license: "MIT" };
  const advisory = { id: "GHSA-1", aliases: ["CVE-1"], summary: "A leak", effect: "fixed", malware: false } as const;
  const git = { name: "lib", why: "git", from: "git+https://x.example/lib@v1", locations: [] } as const;
  const optional = (name: string) => ({ field: "Requires-Dist", from: null, to: `${name}; extra == "x"` });
  const source = { status: "same", repository: "a/demo", ref: "v1.1", differing: [] } as const;
  const differing = [{ path: "demo/fast.so", why: "it is compiled" }];
  const certificates = (labels: string) =>
    labels.replaceAll(/./g, (label) => {
      return `# Label: "${label}"\n-----BEGIN CERTIFICATE-----\n${label.repeat(64)}\n-----END CERTIFICATE-----\n\n`;
    });
  const bundle = { path: "ca.pem", old: certificates("ABC"), new: certificates("DB") };
  const range = { name: "demo", from: ">=1.0", to: ">=1.1", note: "compared the two floors", locations: [] };

  test.each<[string, Review]>([
    ["Provides yaml. Requires six. Licence: MIT.", one({ outcome: "added", from: null, profile })],
    ["7 files, 2 kB unpacked", one({ outcome: "added", from: null, profile })],
    ["demo 1.0 is removed", one({ outcome: "removed", to: null })],
    ["downgrade", one({ downgrade: true })],
    ["transitive", one({ role: "transitive" })],
    ["demo >=1.0 → >=1.1: compared the two floors.", reviewOf([packageOf()], { ranges: [range] })],
    ["…@v1 → …@v2", reviewOf([], { other: [{ ...git, to: "git+https://x.example/lib@v2" }] })],
    ["demo.a and b are gone.", one({ api: ["demo.a", "demo.b"].map((name) => ({ kind: "removed", name })) })],
    ["2 API changes that you do not use", one(broken)],
    ["demo.run no longer takes a and now requires b.", one(broken)],
    ["No use of these was found in this repository's Python files.", one(broken)],
    [
      "Requirement: wheel → wheel<0.46.",
      one({ metadata: [{ field: "Requires-Dist", from: "wheel", to: "wheel<0.46" }] }),
    ],
    [
      "Drops the import names a and b.",
      one({ metadata: ["a", "b"].map((from) => ({ field: "Import-Name", from, to: null })) }),
    ],
    ["its extras require of a, b and c.", one({ metadata: ["a", "b", "c"].map(optional) })],
    ["Every file is in a/demo@v1.1, attested.", one({ source: { ...source, attested: true } })],
    ["Every file but 1 compiled or generated is in a/demo@v1.1.", one({ source: { ...source, differing } })],
    ["1 file is not as in a/demo@v1.1.", one({ source: { ...source, status: "differs", differing } })],
    [
      "the source repository (it names none)",
      one({ source: { status: "unknown", why: "it names none", differing: [] } }),
    ],
    ["ca.pem loses 2 certificates (A and C) and gains 1 (D).", one(changesOf([bundle]))],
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
      .split("<details><summary><code>")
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
