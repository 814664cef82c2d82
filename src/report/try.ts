// The report of `wheelwatch try`: the review, and then a table of which updates can be taken as they are.
import type { PackageReview, Review } from "../model/review.js";
import { quote, type Sentence } from "../model/text.js";
import { failsGate, isEmpty, isMajorGap, needsLook } from "../model/verdict.js";
import { effectsOf } from "./headline.js";
import { COMMENT_MARKER, renderMarkdown } from "./markdown/comment.js";
import { paragraph, table, tableRow } from "./markdown/elements.js";
import { cell, inline } from "./markdown/escape.js";
import { textSections } from "./text/report.js";
import { textTable } from "./text/table.js";
import { joinSections, plain, type Style, Terminal, type TextOptions, withoutBackticks } from "./text/terminal.js";
import { counted, updateText } from "./wording/figures.js";
import { rankPackages } from "./wording/rank.js";
import { highlights, bumpLevelOf } from "./wording/traits.js";

/** These are in table order, so that the updates that can be taken come last, next to the shell prompt. */
const ANSWERS = { no: "red", unknown: "yellow", "after a fix": "cyan", yes: "green" } as const satisfies Record<
  string,
  Style
>;
const UP_TO_DATE = "There is nothing to try: no pin is behind";

interface Verdict {
  readonly pkg: PackageReview;
  readonly answer: keyof typeof ANSWERS;
  readonly why: Sentence;
}

export function renderTryText(review: Review, options: TextOptions): string {
  const terminal = new Terminal(options);
  if (isEmpty(review)) return joinSections([terminal.wrap([UP_TO_DATE], { style: "bold" })]);
  const verdicts = verdictsOf(review);
  const rows = verdicts.map(({ pkg, answer, why }) => {
    return {
      cells: [answer, plain(pkg.name), withoutBackticks(updateText(pkg))],
      notes: [why],
      style: ANSWERS[answer],
    };
  });
  const ending = [
    ...terminal.wrap([titleOf(verdicts)], { style: "bold" }),
    ...textTable(terminal, rows, ["left", "left", "left"]),
  ];
  return joinSections([...textSections(terminal, review, undefined, false), rows.length > 0 ? ending : []]);
}

export function renderTryMarkdown(review: Review): string {
  if (isEmpty(review)) return `${COMMENT_MARKER}\n### ${UP_TO_DATE}\n`;
  const verdicts = verdictsOf(review);
  const rows = verdicts.map(({ pkg, answer, why }) => {
    return tableRow([quote(pkg.name), updateText(pkg), answer, why].map((text) => cell(inline([text]))));
  });
  if (rows.length === 0) return renderMarkdown(review);
  const ending =
    paragraph(`#### ${titleOf(verdicts)}`) + table(["Package", "Update", "Take it as it is?", "Notes"], rows);
  return `${renderMarkdown(review)}\n${ending.trimEnd()}\n`;
}

function titleOf(verdicts: readonly Verdict[]): string {
  const takeable = verdicts.filter(({ answer }) => answer === "yes").length;
  if (verdicts.length === 1) return "Can it be taken as it is?";
  const they = takeable === 1 ? "it is" : "they are";
  return `${takeable} of ${counted(verdicts.length, "update")} can be taken as ${they}, when tried together`;
}

function verdictsOf(review: Review): Verdict[] {
  const order = Object.keys(ANSWERS);
  return rankPackages(review.packages)
    .map((pkg) => ({ pkg, ...answerFor(pkg, review) }))
    .sort((a, b) => order.indexOf(a.answer) - order.indexOf(b.answer));
}

function answerFor(pkg: PackageReview, review: Review): Omit<Verdict, "pkg"> {
  const alerts = pkg.findings.filter(({ severity }) => severity !== "info");
  const isFixable = pkg.impact.length > 0 && pkg.impact.every(({ fixable }) => fixable);
  const effects = effectsOf(pkg).join("; ");
  const gap = pkg.notChecked.find(isMajorGap) ?? review.notChecked.find(({ hidesUses }) => hidesUses);
  if (needsLook(pkg)) {
    const fixIsEnough = isFixable && alerts.every(({ rule }) => rule === "breaks-usage") && !(gap && failsGate(gap));
    return fixIsEnough
      ? { answer: "after a fix", why: `${effects}, which \`wheelwatch fix\` mends` }
      : { answer: "no", why: effects };
  }
  if (pkg.outcome === "failed") return { answer: "unknown", why: "not compared" };
  if (gap && !gap.ranged) return { answer: "unknown", why: `not checked: ${gap.what}` };
  if (pkg.api.length > 0 && !pkg.search)
    return { answer: "unknown", why: "its API breaks, and uses were not searched for" };
  const notes = [
    ...(bumpLevelOf(pkg) === "major" ? ["major"] : []),
    ...highlights(pkg),
    ...(gap ? ["read in part"] : []),
  ];
  return { answer: "yes", why: notes.join("; ") };
}
