import type { Bumps, Location } from "../model/bumps.js";
import { quote, type Sentence } from "../model/text.js";
import { type DependencyChange, pinChanges, rangeChanges } from "./dependency-changes.js";
import { paragraph, table, tableRow } from "./markdown/elements.js";
import { cell, inline } from "./markdown/escape.js";
import { textTable } from "./text/table.js";
import { joinSections, plain, Terminal, type TextOptions, withoutBackticks } from "./text/terminal.js";
import { changeText, counted, rangeText, versionText } from "./wording/figures.js";
import { gapLine } from "./wording/gaps.js";
import type { Line } from "./wording/line.js";
import { otherRow } from "./wording/overview.js";
import { placesLine } from "./wording/uses.js";

interface BumpRow {
  readonly name: string;
  readonly change: Sentence;
  readonly kind: string;
  readonly where: Line;
}

const MAX_PLACES = 3;

export function renderBumpsText(bumps: Bumps, options: TextOptions): string {
  const terminal = new Terminal(options);
  const rows = rowsOf(bumps);
  const textRows = rows.map(({ name, change, kind, where }) => {
    return { cells: [plain(name), withoutBackticks(change), kind], notes: where };
  });
  return joinSections([
    terminal.wrap([title(bumps, rows)], { style: "bold" }),
    textTable(terminal, textRows, ["left", "left", "left"]),
    ...listsOf(bumps).map(([heading, lines]) => terminal.list(heading, lines)),
  ]);
}

export function renderBumpsMarkdown(bumps: Bumps): string {
  const rows = rowsOf(bumps);
  const tableRows = rows.map(({ name, change, kind, where }) => {
    return tableRow([[quote(name)], [change], [kind], where].map((line) => cell(inline(line))));
  });
  const lists = listsOf(bumps).map(([heading, lines]) => {
    return paragraph(`**${heading}**`) + paragraph(lines.map((line) => `- ${inline(line)}`).join("\n"));
  });
  const overview = rows.length > 0 ? table(["Package", "Change", "Kind", "Where"], tableRows) : "";
  return `${[paragraph(`### ${title(bumps, rows)}`), overview, ...lists].join("").trimEnd()}\n`;
}

function title({ repins, notChecked }: Bumps, rows: readonly BumpRow[]): string {
  const count = rows.length + repins.length;
  const found = count === 0 ? "No dependency changes" : counted(count, "dependency change");
  return notChecked.length > 0 ? `${found} found, but not everything was checked` : found;
}

function rowsOf(bumps: Bumps): BumpRow[] {
  const row = (kind: string, show: (side: string) => Sentence) => (change: DependencyChange) => ({
    name: change.name,
    change: changeText(change.from, change.to, show),
    kind: change.role ? `${change.role} ${kind}` : kind,
    where: where(change.locations),
  });
  const others = bumps.other.map((other) => {
    const { name, update } = otherRow(other);
    return { name, change: update, kind: other.why, where: where(other.locations) };
  });
  return [
    ...pinChanges(bumps).map(row("pin", versionText)),
    ...rangeChanges(bumps).map(row("range", rangeText)),
    ...others,
  ];
}

function listsOf({ repins, notChecked }: Bumps): (readonly [heading: string, lines: Line[]])[] {
  const lists = [
    ["Changed indexes and files", repins.map(({ message }): Line => [message])],
    ["Not checked", notChecked.map((entry) => gapLine(entry))],
  ] as const;
  return lists.filter(([, lines]) => lines.length > 0);
}

function where(locations: readonly Location[]): Line {
  return placesLine(locations, {}, MAX_PLACES);
}
