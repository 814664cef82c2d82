import type { PackageReview } from "../../model/review.js";
import { quote } from "../../model/text.js";
import { excerptsOf } from "../fold/excerpts.js";
import { recordSummary } from "../fold/file-summary.js";
import { fold } from "../fold/fold.js";
import { repeatedListing } from "../fold/repeated-edits.js";
import { packageHeading } from "../headline.js";
import { apiGroups, apiLine, searchText, unusedBreaks } from "../wording/api.js";
import { counted, versionText } from "../wording/figures.js";
import { alertSections, type Notice } from "../wording/findings.js";
import { capitaliseLine, inFull, joinLines, type Line } from "../wording/line.js";
import { metadataSentences } from "../wording/metadata.js";
import { caveatsOf, notesOf, introLinesOf } from "../wording/notes.js";
import { certificateLines, defaultRowBudget, recordCounts, sourceLine } from "../wording/record.js";
import { blocksOf, notesTitle } from "../wording/release-notes.js";
import { traitsOf } from "../wording/traits.js";
import { deprecationLine } from "../wording/uses.js";
import { plain, type Terminal } from "./terminal.js";

export const MARKS = {
  high: ["!!", "red"],
  medium: ["!", "yellow"],
  failed: ["?", "yellow"],
  info: ["-", undefined],
} as const;

/** How much is shown about a package. Findings and uses are never truncated. */
export type Detail = "full" | "brief" | "findings";

const MAX_LINES = {
  full: { api: 20, repeated: 5, releaseNotes: 20 },
  brief: { api: 4, repeated: 0, releaseNotes: 0 },
};
const FULL_ROWS = { rows: 30, named: 20 };
const INDENT = "  ";

export function noticeLines(terminal: Terminal, { rule, severity, line, evidence }: Notice, withRule = true): string[] {
  const [mark, leadStyle] = MARKS[severity];
  return [
    ...terminal.wrap([...inFull(line), withRule ? ` [${rule}]` : ""], { lead: `${mark.padStart(3)} `, leadStyle }),
    ...(evidence ? terminal.wrap([quote(evidence)], { lead: "      ", style: "dim", bare: true }) : []),
  ];
}

/**
 * A package's sections, or none when its table row says everything. A report's only package needs no title, since the
 * report's heading names it.
 */
export function packageSections(terminal: Terminal, pkg: PackageReview, detail: Detail, titled: boolean): string[][] {
  const title = titled ? terminal.wrap(capitaliseLine([packageHeading(pkg)]), { style: "bold", bare: true }) : [];
  const deprecated = pkg.deprecated.filter(({ uses }) => uses.length > 0);
  const findings = [
    ...alertSections(pkg, {}).map(({ title: label, rule, notices }) => [
      ...terminal.wrap([rule ? `${label} [${rule}]` : label], { style: "bold" }),
      ...notices.flatMap((notice) => noticeLines(terminal, notice, rule === undefined)),
    ]),
    terminal.list(
      "Deprecated, and used here",
      deprecated.map((each) => inFull(deprecationLine(pkg, {}, each))),
    ),
  ];
  if (detail === "findings") {
    const notes = [...introLinesOf(pkg), ...notesOf(pkg)].flatMap((line) =>
      terminal.wrap(line, { lead: `${INDENT}- ` }),
    );
    const lines = [...notes, ...findings.flat()];
    return lines.length > 0 ? [[...title, ...lines]] : [];
  }

  const most = MAX_LINES[detail];
  const traits = capitaliseLine(joinLines(traitsOf(pkg), " · "));
  const notes = [...notesOf(pkg), ...metadataSentences(pkg).map((sentence) => [sentence]), ...caveatsOf(pkg)];
  return [
    [...title, ...prose(terminal, [traits, ...introLinesOf(pkg)])],
    record(terminal, pkg, detail),
    ...findings,
    terminal.list("Notes", notes),
    apiChanges(terminal, pkg, most.api),
    releaseNotes(terminal, pkg, most.releaseNotes),
    ...(detail === "full" ? source(terminal, pkg, most.repeated) : []),
  ];
}

function prose(terminal: Terminal, lines: readonly Line[]): string[] {
  return lines.filter((line) => line.length > 0).flatMap((line) => terminal.wrap(line));
}

function record(terminal: Terminal, pkg: PackageReview, detail: Detail): string[] {
  if (pkg.outcome === "failed" || pkg.outcome === "removed") return [];
  const { lines } = recordSummary(pkg)(
    detail === "full" ? FULL_ROWS : defaultRowBudget(pkg),
    terminal.width - INDENT.length,
  );
  return [
    ...terminal.wrap([`RECORD: ${recordCounts(pkg)}. `, ...(sourceLine(pkg) ?? [])]),
    ...terminal.listing(lines, INDENT),
    ...prose(terminal, certificateLines(pkg).map(inFull)),
  ];
}

function apiChanges(terminal: Terminal, pkg: PackageReview, most: number): string[] {
  const breaks = unusedBreaks(pkg);
  const deprecated = pkg.deprecated.filter(({ uses }) => uses.length === 0);
  const groups = apiGroups(breaks).slice(0, most);
  const deprecations = deprecated.slice(0, most - groups.length);
  const lines = [
    ...groups.map((group) => apiLine(pkg, undefined, group)),
    ...deprecations.map((each) => deprecationLine(pkg, {}, each)),
  ];
  const total = breaks.length + deprecated.length;
  const left = total - groups.flat().length - deprecations.length;
  const more = left > 0 ? [[`${counted(left, "more change")}, which \`--format json\` lists.`]] : [];
  const searched = searchText(pkg);
  const title = counted(total, "API change") + (pkg.search?.files ? " that you do not use" : "");
  const caveat = searched && total > 0 ? terminal.wrap([searched], { lead: INDENT, style: "dim" }) : [];
  return [...terminal.list(title, [...lines, ...more]), ...caveat];
}

function releaseNotes(terminal: Terminal, pkg: PackageReview, most: number): string[] {
  if (pkg.releaseNotes.length === 0 || most === 0) return [];
  // A vertical bar marks the text as quoted from the package.
  const lines = pkg.releaseNotes.flatMap((note) => [
    terminal.wrap([versionText(note.version)], { lead: INDENT, style: "bold" }),
    ...blocksOf(note).map(({ kind, text }) => {
      const wrapped = terminal.wrap([text], { lead: `${INDENT}${INDENT}${kind === "item" ? "- " : ""}` });
      return wrapped.map((line) => `${INDENT}│${line.slice(INDENT.length + 1)}`);
    }),
  ]);
  const more =
    lines.length > most ? terminal.wrap(["The rest is in `--format html` or `json`."], { lead: INDENT }) : [];
  return [...terminal.wrap([notesTitle(pkg)], { style: "bold" }), ...lines.slice(0, most).flat(), ...more];
}

/** A sample of a large diff is not shown, since it would only push the findings off the screen. */
function source(terminal: Terminal, pkg: PackageReview, mostRepeated: number): string[][] {
  const { files, repeated } = fold(pkg);
  const { shown, choice } = excerptsOf(files);
  const excerpts = (choice === "sample" ? [] : shown).map(({ file, lines, whole }) => [
    ...terminal.wrap([quote(plain(file.change.path)), whole ? "" : " (in part)"], { style: "bold", bare: true }),
    ...terminal.listing(lines, INDENT),
  ]);
  return [...excerpts, terminal.listing(repeatedListing(repeated, mostRepeated), INDENT)];
}
