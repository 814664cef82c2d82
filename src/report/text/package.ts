import type { PackageReview } from "../../model/review.js";
import { quote, type Sentence } from "../../model/text.js";
import { excerptsOf } from "../fold/excerpts.js";
import { fileSummary } from "../fold/file-summary.js";
import { fold, type Folded } from "../fold/fold.js";
import { repeatedListing } from "../fold/repeated-edits.js";
import { apiSentences, countBrokenNames, searchText } from "../wording/api.js";
import { factsOf } from "../wording/facts.js";
import { counted, fullCounts, updateText } from "../wording/figures.js";
import { alertNotices, type Notice } from "../wording/findings.js";
import type { Line } from "../wording/line.js";
import { metadataSentences } from "../wording/metadata.js";
import { releasesText } from "../wording/provenance.js";
import { plain, type Terminal } from "./terminal.js";

export const MARKS = {
  high: ["!!", "red"],
  medium: ["!", "yellow"],
  failed: ["?", "yellow"],
  info: ["-", undefined],
} as const;

/** How much is told of a package. Findings and notes are never cut. */
export type Detail = "full" | "brief" | "notes";

const MOST_LINES = { full: { files: 40, api: 20, repeated: 5 }, brief: { files: 12, api: 4, repeated: 1 } };
const INDENT = "  ";

export function noticeLines(terminal: Terminal, { rule, severity, line, evidence }: Notice): string[] {
  const [mark, leadStyle] = MARKS[severity];
  return [
    ...terminal.wrap([...line, ` [${rule}]`], { lead: `${mark.padStart(3)} `, leadStyle }),
    ...(evidence ? terminal.wrap([quote(evidence)], { lead: "      ", style: "dim", bare: true }) : []),
  ];
}

/** A package's sections; none when its row says everything. */
export function packageSections(terminal: Terminal, pkg: PackageReview, detail: Detail): string[][] {
  const title = terminal.wrap([titleOf(pkg)], { style: "bold", bare: true });
  const notices = [
    ...alertNotices(pkg, {}, Infinity).flatMap((notice) => noticeLines(terminal, notice)),
    ...factsOf(pkg).flatMap((line) => bullet(terminal, line)),
  ];
  if (detail === "notes" || pkg.outcome === "failed" || pkg.outcome === "removed") {
    return notices.length > 0 || detail === "full" ? [[...title, ...notices]] : [];
  }

  const most = MOST_LINES[detail];
  const folding = fold(pkg);
  const releases = releasesText(pkg);
  const { rows, others } = fileSummary(pkg, folding.files)(most.files, terminal.width - INDENT.length);
  const prose = (sentence?: Sentence) => (sentence === undefined ? [] : terminal.wrap([sentence], { lead: INDENT }));
  return [
    [...title, ...notices, ...metadataSentences(pkg).flatMap((sentence) => bullet(terminal, [sentence]))],
    [...prose(fullCounts(pkg)), ...terminal.listing(rows, INDENT), ...prose(others)],
    terminal.listing(repeatedListing(folding.repeated, most.repeated), INDENT),
    apiChanges(terminal, pkg, most.api),
    ...(detail === "full" ? smallDiff(terminal, folding) : []),
    releases === undefined ? [] : terminal.wrap([releases], { lead: INDENT, style: "dim", bare: true }),
  ];
}

function bullet(terminal: Terminal, line: Line): string[] {
  return terminal.wrap(line, { lead: `${INDENT}- ` });
}

function titleOf(pkg: PackageReview): Sentence {
  const remarks = [pkg.downgrade && "downgrade", pkg.role === "transitive" && "transitive"].filter(Boolean).join(", ");
  return `${quote(pkg.name)} ${updateText(pkg)}${remarks && ` (${remarks})`}`;
}

function apiChanges(terminal: Terminal, pkg: PackageReview, most: number): string[] {
  const count = countBrokenNames(pkg);
  if (count === 0) return [];
  const shown = apiSentences(pkg).slice(0, most);
  const left = shown.reduce((rest, { names }) => rest - names, count);
  return [
    ...terminal.wrap([`${counted(count, "breaking API change")}. ${searchText(pkg) ?? ""}`], { lead: INDENT }),
    ...shown.flatMap(({ text }) => bullet(terminal, [text])),
    ...(left > 0 ? bullet(terminal, [`${counted(left, "more change")}.`]) : []),
  ];
}

/** A sample of a larger diff would only scroll the findings away. */
function smallDiff(terminal: Terminal, { files }: Folded): string[][] {
  const { shown, small } = excerptsOf(files);
  return (small ? shown : []).map(({ file, lines }) => [
    ...terminal.wrap([quote(plain(file.change.path))], { lead: INDENT, style: "bold", bare: true }),
    ...terminal.listing(lines, INDENT),
  ]);
}
