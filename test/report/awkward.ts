// Reviews in which everything that a stranger can write is awkward.
import fc from "fast-check";
import { finding } from "../../src/model/finding.js";
import type { PackageReview, Review } from "../../src/model/review.js";
import { quote } from "../../src/model/text.js";
import { changesOf, packageOf, releaseOf, reviewOf } from "../support/reviews.js";

const PIECES = [
  ["`", "``", "```", "~~~", "~a~", "|", "\\|", "\\", "*a*", "_a_", "**", "$a$", "!", "&amp;", "&#64;", "[^1]"],
  ["<", ">", "<b>", "<img src=x>", "</details>", "</summary>", "</code>", "</sub>", "<!--", "-->", "<a@b.example>"],
  ["[a](b)", "![a](b)", "[a]: b", "[", "]", "(", ")", "[x] ", "https://x.example", "www.x.example", "a@x.example"],
  ["@", "@someone", "@dependabot merge", "#", "#12", "GH-12", "a/b#12", ":smile:", "deadbeef1", "'", '"', ";"],
  ["# ", "- ", "+ ", "1. ", "2) ", "> ", "---", "===", "    ", " ", "\t", "\n", "\n\n", "\r", "\r\n", "/", "."],
  ["\0", "\x07", "\x08", "\x1b[2J", "\x1b]8;;x\x07", "\x7f", "\x85", "\x9b", "\u202e", "\u200b", "\u2028", "\ud800"],
  ["\u{e0041}", "é", "漢字", "😀", "e\u0301", "a", "b.py", "1", "x".repeat(300)],
].flat();

/** Matches what no output may hold raw. */
export const UNSEEN = /(?![\n\t])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/u;

export const awkwardText = fc
  .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 6 })
  .map((pieces) => pieces.join(""));

/** Each field takes the next of a few texts, which keeps generating and shrinking quick. */
function packageFrom(texts: string[], outcome: PackageReview["outcome"]): PackageReview {
  let turn = 0;
  const text = () => texts[turn++ % texts.length]!;
  const sentence = () => `${text()}${quote(text())}${text()}`;
  const release = () => releaseOf("x", text(), { filename: text(), index: text(), uploaded: text() });
  const [path, old, next] = [`${text()}.py`, text(), text()];
  const place = { path, line: 1, evidence: text() };
  return packageOf({
    name: text(),
    outcome,
    from: outcome === "added" ? null : release(),
    to: outcome === "removed" ? null : release(),
    notes: [sentence()],
    ...changesOf([
      { path, old: text(), new: text() },
      { path: `a/${text()}`, new: text() },
      { path: `b/${text()}`, old: text() },
      { path: `c/${text()}`, oldPath: `d/${text()}`, old: text(), new: text() },
      ...[1, 2, 3].map((index) => ({ path: `e/${index}.py`, old, new: next })),
    ]),
    ...(outcome === "added" && {
      profile: { files: 1, size: 1, importNames: [text()], dependencies: [text()], license: text() },
    }),
    metadata: ["Requires-Dist", "Requires-Python", text()].map((field) => ({ field, from: text(), to: text() })),
    api: [{ kind: "parameter-removed", name: text(), parameter: text() }],
    impact: [{ kind: "removed", name: text(), file: text(), line: 1, advice: text(), replacement: text() }],
    possibleImpact: [
      { kind: "parameter-moved", name: text(), file: text(), line: 1, signature: { from: text(), to: text() } },
    ],
    deprecated: [{ name: text(), parameter: text(), advice: text(), uses: [{ file: text(), line: 1 }] }],
    dependents: [true, false].map((reached) => ({
      name: text(),
      version: text(),
      fixedIn: text(),
      uses: [{ kind: "removed", name: text(), file: text(), line: 1, when: "import", reached }],
    })),
    requiredBy: [text()],
    edits: [{ file: text(), line: 1, before: [text()], after: [text()] }],
    search: { files: 1, importers: 1, modules: [text()] },
    source: {
      status: texts.length % 2 === 0 ? "differs" : "unknown",
      why: sentence(),
      repository: text(),
      ref: text(),
      url: `https://ours.example/${text()}`,
      differing: [{ path: text(), why: sentence() }],
    },
    releaseNotes: texts.length % 4 === 0 ? [] : [{ version: text(), text: texts.join("\n"), url: null }],
    changelogUrl: `https://theirs.example/${text()}`,
    findings: [
      finding("startup-file", "high", sentence(), place),
      finding("breaks-usage", "medium", sentence()),
      finding("may-break-usage", "medium", sentence()),
      finding("breaks-dependent", "medium", sentence()),
      finding("new-call", "info", sentence(), place),
    ].slice(texts.length % 3 === 0 ? -1 : 0),
    ignoredFindings: [{ ...finding("yanked", "medium", sentence()), reason: text() }],
    advisories: [{ id: text(), aliases: [`CVE-${text()}`], summary: text(), effect: "fixed", malware: false }],
    notChecked: [{ what: sentence(), why: sentence() }],
  });
}

const texts = fc.array(awkwardText, { minLength: 1, maxLength: 12 });
const outcome = fc.constantFrom("compared", "compared", "added", "removed", "failed");

export const awkwardReview: fc.Arbitrary<Review> = fc
  .tuple(
    fc.array(fc.tuple(texts, outcome), { minLength: 1, maxLength: 5 }),
    fc.tuple(awkwardText, awkwardText, awkwardText),
  )
  .map(([packages, [a, b, c]]) =>
    reviewOf(
      packages.map((args) => packageFrom(...args)),
      {
        ranges: [{ name: a, from: b, to: c, note: a, locations: [] }],
        other: [{ name: b, why: "git", from: c, to: a, compareUrl: `https://ours.example/${b}`, locations: [] }],
        findings: [finding("index-changed", "medium", c)],
        ignored: [a, b],
        notChecked: [{ what: b, why: c }],
      },
    ),
  );

/** Set FUZZ_RUNS for a longer search, from a fresh seed. */
export const RUNS = process.env.FUZZ_RUNS ? { numRuns: Number(process.env.FUZZ_RUNS) } : { seed: 7, numRuns: 60 };
