import type { PackageReview } from "../../model/review.js";
import { quote, type Sentence } from "../../model/text.js";
import { excerptsOf } from "../fold/excerpts.js";
import { fileSummary } from "../fold/file-summary.js";
import { fold, type Folded } from "../fold/fold.js";
import { repeatedListing } from "../fold/repeated-edits.js";
import { breakText, brokenNames, searchText } from "../wording/api.js";
import { factsOf } from "../wording/facts.js";
import { counted, fullCounts, updateText } from "../wording/figures.js";
import { alertNotices, type Notice } from "../wording/findings.js";
import { metadataSentences } from "../wording/metadata.js";
import { releasesText } from "../wording/provenance.js";
import { plain, type Terminal } from "./terminal.js";

export const MARKS = {
  high: ["!!", "red"],
  medium: ["!", "yellow"],
  failed: ["?", "yellow"],
  info: ["-", undefined],
} as const;

/** How many lines a list gets, for a package on its own and for one of many. Findings and notes are never cut. */
const ALONE = { files: 40, api: 20, repeated: 5 };
const AMONG_OTHERS = { files: 10, api: 3, repeated: 1 };
const INDENT = "  ";

export function noticeLines(terminal: Terminal, { rule, severity, line, evidence }: Notice): string[] {
  const [mark, leadStyle] = MARKS[severity];
  return [
    ...terminal.wrap([...line, ` [${rule}]`], { lead: `${mark.padStart(3)} `, leadStyle }),
    ...(evidence ? terminal.wrap([quote(evidence)], { lead: "      ", style: "dim", bare: true }) : []),
  ];
}

/** A package's sections; none when its row says everything. */
export function packageSections(terminal: Terminal, pkg: PackageReview, alone: boolean): string[][] {
  const most = alone ? ALONE : AMONG_OTHERS;
  const notices = [
    ...alertNotices(pkg, {}, Infinity).flatMap((notice) => noticeLines(terminal, notice)),
    ...factsOf(pkg).flatMap((line) => terminal.wrap(line, { lead: `${INDENT}- ` })),
    ...metadataSentences(pkg).flatMap((sentence) => terminal.wrap([sentence], { lead: `${INDENT}- ` })),
  ];
  const title = terminal.wrap([titleOf(pkg)], { style: "bold", bare: true });
  if (pkg.outcome === "failed" || pkg.outcome === "removed") {
    return notices.length > 0 || alone ? [[...title, ...notices]] : [];
  }

  const folding = fold(pkg);
  const releases = releasesText(pkg);
  const read = releases === undefined ? [] : terminal.wrap([releases], { lead: INDENT, style: "dim", bare: true });
  const { rows, others } = fileSummary(pkg, folding.files)(most.files, terminal.width - INDENT.length);
  return [
    [...title, ...read],
    notices,
    apiChanges(terminal, pkg, most.api),
    [
      ...terminal.wrap([fullCounts(pkg)], { lead: INDENT }),
      ...terminal.listing(rows, INDENT),
      ...(others ? terminal.wrap([others], { lead: INDENT }) : []),
    ],
    terminal.listing(repeatedListing(folding.repeated, most.repeated), INDENT),
    ...(alone ? smallDiff(terminal, folding) : []),
  ];
}

function titleOf(pkg: PackageReview): Sentence {
  const remarks = [pkg.downgrade && "downgrade", pkg.role === "transitive" && "transitive"].filter(Boolean).join(", ");
  return `${quote(pkg.name)} ${updateText(pkg)}${remarks && ` (${remarks})`}`;
}

function apiChanges(terminal: Terminal, pkg: PackageReview, most: number): string[] {
  const names = brokenNames(pkg);
  if (names.length === 0) return [];
  return [
    ...terminal.wrap([`${counted(names.length, "breaking API change")}. ${searchText(pkg) ?? ""}`], { lead: INDENT }),
    ...names.slice(0, most).flatMap((changes) => terminal.wrap([breakText(changes)], { lead: `${INDENT}- ` })),
    ...more(terminal, names.length - most, "change"),
  ];
}

function more(terminal: Terminal, count: number, noun: string): string[] {
  return count > 0 ? terminal.wrap([`and ${counted(count, `more ${noun}`)}`], { lead: INDENT, style: "dim" }) : [];
}

/** A sample of a larger diff would only scroll the findings away. */
function smallDiff(terminal: Terminal, { files }: Folded): string[][] {
  const { shown, small } = excerptsOf(files);
  return (small ? shown : []).map(({ file, lines }) => [
    ...terminal.wrap([quote(plain(file.change.path))], { lead: INDENT, style: "bold", bare: true }),
    ...terminal.listing(lines, INDENT),
  ]);
}
