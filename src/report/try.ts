import type { PackageReview, Review } from "../model/review.js";
import { quote } from "../model/text.js";
import { renderMarkdown } from "./markdown/comment.js";
import { paragraph, table, tableRow } from "./markdown/elements.js";
import { cell, inline } from "./markdown/escape.js";
import { renderText } from "./text/report.js";
import { textTable } from "./text/table.js";
import { joinSections, plain, Terminal, type TextOptions, unmarked } from "./text/terminal.js";
import { updateText } from "./wording/figures.js";
import { alertOf, rankPackages } from "./wording/rank.js";

const TITLE = "Can be taken as it is";

export function renderTryText(review: Review, options: TextOptions): string {
  const terminal = new Terminal(options);
  const rows = rankPackages(review.packages).map((pkg) => {
    return { cells: [plain(pkg.name), unmarked(updateText(pkg)), answerOf(pkg)], notes: [] };
  });
  const ending = [terminal.wrap([TITLE], { style: "bold" }), textTable(terminal, rows, ["left", "left", "left"])];
  return `${renderText(review, options)}\n${joinSections(ending)}`;
}

export function renderTryMarkdown(review: Review): string {
  const rows = rankPackages(review.packages).map((pkg) => {
    return tableRow([quote(pkg.name), updateText(pkg), answerOf(pkg)].map((text) => cell(inline([text]))));
  });
  return paragraph(renderMarkdown(review).trimEnd()) + table(["Package", "Update", TITLE], rows);
}

function answerOf(pkg: PackageReview): string {
  return alertOf(pkg) ? "no" : "yes";
}
