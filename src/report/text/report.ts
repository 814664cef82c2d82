import type { OtherChange } from "../../model/bumps.js";
import type { Review } from "../../model/review.js";
import { quote } from "../../model/text.js";
import { headline } from "../headline.js";
import { findingNotices } from "../wording/findings.js";
import { gapsOf, ignoredText } from "../wording/gaps.js";
import type { Line } from "../wording/line.js";
import { otherRow, packageRow, rangeLine, type Row, withShortCommits } from "../wording/overview.js";
import { readText } from "../wording/provenance.js";
import { rankPackages } from "../wording/rank.js";
import { type Detail, MARKS, noticeLines, packageSections } from "./package.js";
import { textTable } from "./table.js";
import { joinSections, plain, Terminal, type TextOptions, unmarked } from "./terminal.js";

/** Past so many lines the start has scrolled away, so the answer is given again at the end. */
const SCREEN_LINES = 40;
const MOST_DETAILED_PACKAGES = 5;
const FORMATS_HINT = "For every change: `--format diff`, `html` or `json`.";

export function renderText(review: Review, options: TextOptions): string {
  const terminal = new Terminal(options);
  const packages = rankPackages(review.packages);
  const rows = [...packages.map(packageRow), ...review.other.map(otherRow)];
  const detail = detailFor(packages.length, rows.length);
  const answer = terminal.wrap([headline(review)], { style: "bold" });
  const gaps = gapsOf(review, Infinity).map(({ line }) => line);

  const sections = [
    answer,
    findingNotices(review.findings).flatMap((notice) => noticeLines(terminal, notice)),
    detail === "full" ? [] : overview(terminal, rows),
    ...packages.flatMap((pkg) => packageSections(terminal, pkg, detail)),
    terminal.list("Commits", review.other.flatMap(commitsLine)),
    terminal.list("Changed ranges", review.ranges.map(rangeLine)),
    terminal.list("Not checked", gaps),
    [ignoredText(review, Infinity), detail === "notes" && readText(packages)].flatMap((text) => {
      return text ? terminal.wrap([text]) : [];
    }),
    packages.some(({ files }) => files.length > 0) ? terminal.wrap([FORMATS_HINT], { style: "dim" }) : [],
  ];
  const length = sections.reduce((sum, lines) => sum + lines.length, 0);
  return joinSections(length > SCREEN_LINES ? [...sections, answer] : sections);
}

function detailFor(packages: number, rows: number): Detail {
  if (packages === 1 && rows === 1) return "full";
  return packages <= MOST_DETAILED_PACKAGES ? "brief" : "notes";
}

function overview(terminal: Terminal, rows: readonly Row[]): string[] {
  const textRows = rows.map(({ alert, name, transitive, update, files, size, notes }) => {
    const [mark, style] = alert ? MARKS[alert] : [""];
    const cells = [mark, plain(name) + (transitive ? " (transitive)" : ""), unmarked(update), files, size];
    return { cells, notes: notes.filter((piece) => typeof piece === "string"), style };
  });
  return textTable(terminal, textRows, ["right", "left", "left", "left", "right"]);
}

function commitsLine({ name, compareUrl }: OtherChange): Line[] {
  return compareUrl === undefined ? [] : [[name === null ? "" : `${quote(name)}: `, withShortCommits(compareUrl)]];
}
