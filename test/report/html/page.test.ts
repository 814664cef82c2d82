import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { Parser } from "htmlparser2";
import { createHash } from "node:crypto";
import { renderPage } from "../../../src/report/html/page.js";
import { finding } from "../../../src/model/finding.js";
import { quote } from "../../../src/model/text.js";
import { changesOf, type Edit, packageOf, releaseOf, reviewOf } from "../../support/reviews.js";

function read(review: any) {
  const { html, contentSecurityPolicy } = renderPage(review);
  const elements: { tag: string; attributes: Record<string, string>; text: string }[] = [];
  let text = "";
  new Parser({
    onopentag: (tag, attributes) => void elements.push({ tag, attributes, text: "" }),
    ontext(piece) {
      const last = elements.at(-1);
      if (last && ["script", "style"].includes(last.tag)) last.text += piece;
      else text += piece;
    },
    onclosetag: (tag) => void elements.push({ tag: `/${tag}`, attributes: {}, text: "" }),
    oncomment: () => void elements.push({ tag: "comment", attributes: {}, text: "" }),
  }).end(html);
  const json = (id: string) => JSON.parse(elements.find(({ attributes }) => attributes.id === id)!.text);
  const hrefs = elements.filter(({ tag }) => tag === "a").map(({ attributes }) => attributes.href!);
  return { html, contentSecurityPolicy, elements, json, hrefs, text: text.replaceAll(/\s+/g, " ") };
}

/** A review with this text wherever a stranger can write. */
function reviewHolding(text: string) {
  const path = `pkg/f${text.replaceAll("/", "")}.py`;
  const message = `Says ${quote(`m${text}`)}.`;
  const found = finding("new-call", "medium", message, { path, line: 1, evidence: text });
  const notChecked = [{ what: quote(`w${text}`), why: message }];
  const pkg = packageOf({
    ...changesOf([
      { path, new: `line ${text}\n` },
      { path: `${path}x`, oldPath: `old${text}`, old: "a\n", new: "bb\n" },
    ]),
    name: `n${text}`,
    to: releaseOf("n", `v${text}`, { index: text }),
    locations: [{ file: `l${text}` }],
    notes: [message],
    metadata: [{ field: text, from: text, to: text }],
    api: [{ kind: "parameter-removed", name: `a${text}`, parameter: `p${text}` }],
    impact: [{ kind: "removed", name: `a${text}`, file: `u${text}`, line: 1 }],
    possibleImpact: [
      { kind: "removed", name: `b${text}`, file: `u${text}`, line: 2, advice: `a${text.replaceAll("`", "")}` },
    ],
    deprecated: [{ name: `d${text}`, replacement: `r${text}`, uses: [{ file: `u${text}`, line: 3 }] }],
    requiredBy: [`q${text}`],
    edits: [{ file: `u${text}`, line: 1, before: [text], after: [text] }],
    source: { status: "same", repository: `s${text}`, url: `javascript:${text}`, differing: [{ path, why: message }] },
    releaseNotes: [{ version: `v${text}`, text: `n${text.replaceAll(/[`\n]/g, "")}`, url: `javascript:${text}` }],
    findings: [found, finding("breaks-usage", "medium", message), finding("may-break-usage", "medium", message)],
    ignoredFindings: [{ ...found, reason: `r${text}` }],
    advisories: [{ id: `i${text}`, aliases: [], summary: message, effect: "fixed", malware: false }],
    notChecked,
  });
  return reviewOf([pkg, packageOf()], {
    ranges: [{ name: `r${text}`, from: `<${text}`, to: `>${text}`, note: message, locations: [] }],
    other: [
      { name: text, why: "git", from: `a${text}`, to: `b${text}`, compareUrl: `javascript:${text}`, locations: [] },
    ],
    findings: [found],
    ignored: [`g${text}`],
    notChecked,
  });
}

test("no text becomes markup, a link or a control character, and lines arrive unchanged", () => {
  const pieces = [
    "</script>",
    "<script>",
    "<!--",
    "-->",
    "</title>",
    "</style>",
    "<img src=x onerror=a()>",
    '" onclick="',
    "'",
    "&lt;",
    "&",
    "`",
    "\\",
    "\n",
    "\r",
    "\0",
    "\x1b[2J",
    "\x9b",
    "\u202e",
    "\u2028",
    "\ud800",
    "$&",
    "#",
    "%",
  ];
  const awkward = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: "binary", maxLength: 3 })), {
    maxLength: 6,
  });
  const shape = ({ elements }: ReturnType<typeof read>) =>
    elements.map(({ tag, attributes }) => [tag, ...Object.keys(attributes)].join(" "));
  const harmless = shape(read(reviewHolding("x")));
  fc.assert(
    fc.property(awkward, (parts) => {
      const review = reviewHolding(parts.join(""));
      const page = read(review);
      expect(shape(page)).toEqual(harmless);
      expect(page.hrefs.filter((href) => !/^(?:#|https:\/\/osv\.dev\/)/.test(href))).toEqual([]);
      expect(page.html.match(/(?![\t\n])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}]/gu)).toBeNull();
      expect(page.json(page.json("data")[0].groups[0].files[0].hunksId)).toEqual(review.packages[0]!.patches[0]!.hunks);
    }),
    { seed: 7, numRuns: 100 },
  );
});

test("the policy admits the page's own script and styles by hash, and the page holds it", () => {
  const { elements, contentSecurityPolicy, html } = read(reviewOf([packageOf()]));
  const inline = elements.filter(({ tag, attributes }) => ["script", "style"].includes(tag) && !attributes.type);
  expect(inline.map(({ tag }) => tag)).toEqual(["style", "script"]);
  for (const { tag, text } of inline) {
    expect(contentSecurityPolicy).toContain(
      `${tag}-src 'sha256-${createHash("sha256").update(text).digest("base64")}';`,
    );
  }
  expect(contentSecurityPolicy).not.toMatch(/unsafe|http|\*/);
  expect(elements.find(({ attributes }) => attributes["http-equiv"])?.attributes.content).toBe(contentSecurityPolicy);
  expect(html).toMatch(/\/\*! highlight\.js\s+BSD 3-Clause/);
  expect(html).toMatch(/\/\*! diff\s+BSD 3-Clause/);
});

test("tells findings, impact, API and metadata changes, and what was not checked", () => {
  const pkg = packageOf({
    findings: [
      finding("breaks-usage", "medium", "Breaks."),
      finding("record-mismatch", "high", "Differs.", { path: "same.py" }),
    ],
    impact: [{ kind: "removed", name: "demo.run", file: "app.py", line: 12 }],
    api: [{ kind: "parameter-required", name: "demo.load", parameter: "mode" }],
    metadata: [{ field: "Requires-Python", from: ">=3.8", to: ">=3.10" }],
    notChecked: [{ what: "advisories", why: "the service is off" }],
  });
  const failed = packageOf({
    name: "lost",
    outcome: "failed",
    notChecked: [{ what: "`lost`", why: "it is not listed" }],
  });
  const { text, hrefs } = read(
    reviewOf([pkg, failed, pkg], { notChecked: [{ what: "`uv.lock`", why: "it is broken" }] }),
  );
  for (const words of [
    "Of 3 updates, each of demo and demo has files at odds with RECORD; 1 could not be compared",
    "app.py:12 uses demo.run, which is gone.",
    "demo.load now requires mode.",
    "Requires-Python >=3.8 → >=3.10",
    "Advisories: the service is off.",
    "lost: it is not listed.",
    "uv.lock: it is broken.",
  ]) {
    expect(text).toContain(words);
  }
  // The finding's file did not change, so there is nothing to link it to.
  expect(hrefs.filter((href) => href !== "#main")).toEqual(["#package=demo", "#package=demo~2", "#package=lost"]);
});

function groupsOf(edits: Edit[], fields = {}) {
  return read(reviewOf([packageOf({ ...changesOf(edits), ...fields })])).json("data")[0].groups;
}

test("noise starts closed, and a file with a finding leads whatever it is", () => {
  const tests = Array.from({ length: 12 }, (_, index) => ({ path: `demo/tests/test_${index}.py`, new: "pass\n" }));
  const groups = groupsOf(
    [
      ...tests,
      { path: "demo/core.py", old: "a\n", new: "b\n" },
      { path: "demo/about.py", old: "v = '1.0'\n", new: "v = '1.1'\n" },
      { path: "demo/new/x.py", oldPath: "demo/x.py", old: "x\n", new: "x\n" },
    ],
    { findings: [finding("new-call", "medium", "Calls.", { path: tests[3]!.path })] },
  );
  expect(groups.map(({ label, folded, files }: any) => [label, folded, files.length])).toEqual([
    ["With findings", false, 1],
    ["Code", false, 1],
    ["Tests", true, 11],
    ["Only the version", true, 1],
    ["Only moved", true, 1],
  ]);
});

test.each(["", "x"])("a long line of astral characters arrives whole, after %j", (start) => {
  const pkg = packageOf(changesOf([{ path: "a.txt", new: `${start}${"😀".repeat(30_000)}\n` }]));
  const { html, json } = read(reviewOf([pkg]));
  expect(html).not.toMatch(/\p{Cs}/u);
  expect(json("hunks-0")).toEqual(pkg.patches[0]!.hunks);
});

test("a long list is folded, and what even that cannot hold is counted", () => {
  const api = Array.from({ length: 5_010 }, (_, index) => ({ kind: "removed" as const, name: `demo.f${index}` }));
  const { text } = read(reviewOf([packageOf({ api })]));
  expect(text).toContain("demo.f3 is gone. 5,006 more demo.f4 is gone.");
  expect(text).toContain("demo.f4999 is gone. And 10 more");
});

test("RECORD is shown, closed, though it is no file change", () => {
  const { patches } = changesOf([{ path: "demo-1.1.dist-info/RECORD", old: "a\n", new: "b\n" }]);
  expect(groupsOf([], { patches })).toMatchObject([{ counted: false, files: [{ folded: true, lines: 2 }] }]);
});

test("a file too large for a browser is listed without its lines", () => {
  const [{ files }] = groupsOf([
    { path: "demo/a.py", new: `${"x".repeat(16_000_001)}\n` },
    { path: "demo/b.py", new: "y\n" },
  ]);
  expect(files).toMatchObject([
    { content: "omitted", additions: 1 },
    { content: "text", lines: 1 },
  ]);
});
