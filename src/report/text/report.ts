import type { Review } from "../../model/review.js";
import { headline } from "../headline.js";
import { findingNotices } from "../wording/findings.js";
import { gapsOf, ignoredText } from "../wording/gaps.js";
import type { Line } from "../wording/line.js";
import { otherRow, packageRow, rangeLine, type Row } from "../wording/overview.js";
import { rankPackages } from "../wording/rank.js";
import { MARKS, noticeLines, packageSections } from "./package.js";
import { textTable } from "./table.js";
import { joinSections, plain, Terminal, type TextOptions, unmarked } from "./terminal.js";

/** Past so many lines the start has scrolled away, so the answer is given again at the end. */
const SCREEN_LINES = 40;
const FORMATS_HINT = "`--format diff` shows every changed line, and `--format json` every list in full.";

export function renderText(review: Review, options: TextOptions): string {
  const terminal = new Terminal(options);
  const packages = rankPackages(review.packages);
  const rows = [...packages.map(packageRow), ...review.other.map(otherRow)];
  const alone = packages.length === 1 && rows.length === 1;
  const answer = terminal.wrap([headline(review)], { style: "bold" });
  const ignored = ignoredText(review, Infinity);
  const gaps = gapsOf(review, Infinity).map(({ line }) => line);

  const sections = [
    answer,
    findingNotices(review.findings).flatMap((notice) => noticeLines(terminal, notice)),
    alone ? [] : overview(terminal, rows),
    ...packages.flatMap((pkg) => packageSections(terminal, pkg, alone)),
    terminal.list("Changed ranges", review.ranges.map(rangeLine)),
    terminal.list("Not checked", gaps),
    ignored === undefined ? [] : terminal.wrap([ignored]),
    packages.some(({ files }) => files.length > 0) ? terminal.wrap([FORMATS_HINT], { style: "dim" }) : [],
  ];
  const length = sections.reduce((sum, lines) => sum + lines.length, 0);
  return joinSections(length > SCREEN_LINES ? [...sections, answer] : sections);
}

function overview(terminal: Terminal, rows: readonly Row[]): string[] {
  const textRows = rows.map(({ alert, name, transitive, update, files, size, notes }) => {
    const [mark, style] = alert ? MARKS[alert] : [""];
    const cells = [mark, plain(name) + (transitive ? " (transitive)" : ""), unmarked(update), files, size];
    return { cells, notes: withAddresses(notes), style };
  });
  return textTable(terminal, textRows, ["right", "left", "left", "left", "right"]);
}

function withAddresses(line: Line): Line {
  return line.map((piece) => (typeof piece === "string" ? piece : `${piece.text} at ${piece.href}`));
}
