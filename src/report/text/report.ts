import type { OtherChange } from "../../model/bumps.js";
import type { PackageReview, Review } from "../../model/review.js";
import { quote } from "../../model/text.js";
import { acceptanceYaml, type Gate } from "../acceptance.js";
import { namedHeadline, loneUpdate } from "../headline.js";
import { findingNotices } from "../wording/findings.js";
import { gapsOf, ignoredLine, smallGapsLine } from "../wording/gaps.js";
import { inFull, joinLines, type Line } from "../wording/line.js";
import { FILES_LEGEND, otherRow, packageRow, rangeLine, type Row, withShortCommits } from "../wording/overview.js";
import { reviewFilesReadText } from "../wording/files-read.js";
import { packagesToShow } from "../wording/rank.js";
import { type Detail, MARKS, noticeLines, packageSections } from "./package.js";
import { textTable } from "./table.js";
import { joinSections, plain, Terminal, type TextOptions, withoutBackticks } from "./terminal.js";

/** In a report longer than this the heading has scrolled off the screen, so it is repeated at the end. */
const SCREEN_LINES = 40;
const MAX_DETAILED_PACKAGES = 3;
const MAX_NAMES = 5;

export interface ReportTextOptions extends TextOptions {
  readonly gate?: Gate | undefined;
}

export function renderText(review: Review, options: ReportTextOptions): string {
  const terminal = new Terminal(options);
  const sections = textSections(terminal, review, options.gate);
  const length = sections.reduce((sum, lines) => sum + lines.length, 0);
  return joinSections(length > SCREEN_LINES ? [...sections, sections[0] ?? []] : sections);
}

/** The sections of the report. The first is the heading. */
export function textSections(terminal: Terminal, review: Review, gate?: Gate, withTable = true): string[][] {
  const packages = packagesToShow(review);
  const detail = detailFor(packages);
  const rows = [...(detail === "findings" && withTable ? packages.map(packageRow) : []), ...review.other.map(otherRow)];
  const gaps = gapsOf(review, Infinity).map(({ line }) => inFull(line));
  const read = reviewFilesReadText(packages);
  const smallPrint = [
    ignoredLine(review, Infinity),
    smallGapsLine(review, MAX_NAMES),
    read && [read],
    hint(packages, detail),
  ];

  return [
    terminal.wrap([namedHeadline(review)], { style: "bold", bare: true }),
    findingNotices(review.findings).flatMap((notice) => noticeLines(terminal, notice)),
    overview(terminal, rows),
    ...packages.flatMap((pkg) => packageSections(terminal, pkg, detail, pkg !== loneUpdate(review))),
    terminal.list("Commits", review.other.flatMap(commitsLine)),
    terminal.list("Changed ranges", review.ranges.map(rangeLine)),
    terminal.list("Not checked", gaps),
    acceptance(terminal, review, gate),
    smallPrint.flatMap((line) => (line ? terminal.wrap(line, { style: "dim" }) : [])),
  ];
}

function detailFor({ length }: readonly PackageReview[]): Detail {
  if (length === 1) return "full";
  return length <= MAX_DETAILED_PACKAGES ? "brief" : "findings";
}

/** Tells the reader how to see what was only counted or was truncated. */
function hint(packages: readonly PackageReview[], detail: Detail): Line | undefined {
  if (packages.every(({ files }) => files.length === 0)) return undefined;
  const one = detail === "full" ? "" : "For one package in full, give its name to the command. ";
  return [`${one}For every line, use \`--format diff\` or \`html\`; for every list, \`--format json\`.`];
}

function overview(terminal: Terminal, rows: readonly Row[]): string[] {
  const textRows = rows.map(({ alert, name, update, step, role, files, notes }) => {
    const [mark, style] = alert ? MARKS[alert] : [""];
    const words = notes.filter((piece) => piece !== "" && (typeof piece === "string" || !piece.href));
    const parts = [step ? [step] : [], words, role].filter((part) => part.length > 0);
    return { cells: [mark, plain(name), withoutBackticks(update), files], notes: joinLines(parts, "; "), style };
  });
  const legend = rows.some(({ files }) => files !== "") ? terminal.wrap([FILES_LEGEND], { style: "dim" }) : [];
  return [...textTable(terminal, textRows, ["right", "left", "left", "left"]), ...legend];
}

function commitsLine({ name, compareUrl }: OtherChange): Line[] {
  return compareUrl === undefined ? [] : [[name === null ? "" : `${quote(name)}: `, withShortCommits(compareUrl)]];
}

/** The settings are there to be copied, so they are neither wrapped nor indented. */
function acceptance(terminal: Terminal, review: Review, gate: Gate | undefined): string[] {
  const yaml = gate ? acceptanceYaml(review, gate.level) : "";
  if (!gate || yaml === "") return [];
  const lead = `This fails \`--fail-on ${gate.level}\`. To accept it, add this to ${quote(gate.path)} on the base branch:`;
  return [...terminal.wrap([lead], { style: "bold" }), "", ...yaml.trimEnd().split("\n")];
}
