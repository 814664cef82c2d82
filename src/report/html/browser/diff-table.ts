import type { Hunk } from "../../../model/files.js";
import { type LineNumber, type Side, writeFragment } from "../fragment.js";
import { codeLine } from "./code-line.js";
import { type Child, element, inPieces, span } from "./dom.js";
import { type File, hunksOf } from "./files.js";
import { languageOf } from "./languages.js";
import { fill, lazy } from "./lazy.js";
import { type Line, type Row, rowsOf, type View } from "./lines.js";
import { type Token, tokensOf } from "./syntax.js";
import { sentenceNodes, visibleNodes } from "./text.js";

export const ROW_PIXELS = 20;
const BLOCK_ROWS = 250;
const SIDES = ["old", "new"] as const;

export interface DiffTable {
  readonly element: HTMLElement;
  has(line: LineNumber): boolean;
  /** The cell with that line's number, drawn if need be. Null when no hunk has the line. */
  cellOf(line: LineNumber): HTMLElement | null;
}

export function diffTable(file: File, chosen: View): DiffTable {
  // Half of the width would stay empty beside a file that has one side.
  const view = file.status === "added" || file.status === "removed" ? "unified" : chosen;
  const hunks = hunksOf(file);
  const blocks = hunks.flatMap((hunk) =>
    inPieces(rowsOf(hunk, view), BLOCK_ROWS).map((rows, index) => {
      const heading = index === 0 && hunk.oldLines > 0 && hunk.newLines > 0 && hunkHeading(hunk);
      const height = (rows.length + (heading ? 1.4 : 0)) * ROW_PIXELS;
      return { rows, box: lazy(height, () => [heading, table(file, rows, view)]) };
    }),
  );
  const made = element(
    "div",
    { className: view },
    blocks.map(({ box }) => box),
  );
  made.classList.toggle("source", languageOf(file.path) !== undefined);
  const last = hunks.at(-1);
  const highest = last ? Math.max(last.oldStart + last.oldLines, last.newStart + last.newLines) : 0;
  made.style.setProperty("--digits", String(String(highest).length));
  const blockOf = ({ side, number }: LineNumber) =>
    blocks.find(({ rows }) => rows.some((row) => row.some((line) => line?.[side] === number)));
  return {
    element: made,
    has: (line) => blockOf(line) !== undefined,
    cellOf(line) {
      const block = blockOf(line);
      if (!block) return null;
      fill(block.box);
      return block.box.querySelector(`[data-${line.side}="${line.number}"]`);
    },
  };
}

function hunkHeading({ oldStart, oldLines, newStart, newLines, heading }: Hunk): HTMLElement {
  const range = `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@ `;
  return element("div", { className: "hunk" }, [range, ...visibleNodes(heading)]);
}

function table(file: File, rows: readonly Row[], view: View): HTMLElement {
  const tokens = colour(file, rows);
  const code = (line: Line | undefined, side: Side | "both") =>
    element(
      "td",
      { className: `code ${side} ${line?.kind ?? "blank"}` },
      line && codeLine(line, tokens.get(line) ?? []),
    );
  const cells = ([first, second]: Row) =>
    view === "split"
      ? [numberCell(file, first, "old"), code(first, "old"), numberCell(file, second, "new"), code(second, "new")]
      : [numberCell(file, first, "old"), numberCell(file, first, "new"), code(first, "both")];
  const columns = view === "split" ? ["number", "", "number", ""] : ["number", "number", ""];
  const body = rows.flatMap((row, index) => {
    const className = isChange(row) && !isChange(rows[index - 1]) ? "change-start" : "";
    return [element("tr", { className }, cells(row)), ...findingRows(file, row, columns.length)];
  });
  return element("table", { ariaLabel: "Changed lines" }, [
    element(
      "colgroup",
      {},
      columns.map((className) => element("col", { className })),
    ),
    element("tbody", {}, body),
  ]);
}

function isChange(row: Row | undefined): boolean {
  return row !== undefined && row[0]?.kind !== "context";
}

/** Each side is coloured as its own text, since together they are no program. */
function colour(file: File, rows: readonly Row[]): Map<Line, Token[]> {
  const tokens = new Map<Line, Token[]>();
  const language = languageOf(file.path);
  if (!language) return tokens;
  for (const side of SIDES) {
    const lines = rows.flatMap((row) => row.find((line) => line && line[side] !== null) ?? []);
    const found = tokensOf(
      lines.map(({ text }) => text),
      language,
    );
    lines.forEach((line, index) => tokens.set(line, found[index] ?? []));
  }
  return tokens;
}

function numberCell(file: File, line: Line | undefined, side: Side): HTMLElement {
  const cell = element("td", { className: `number ${line?.kind ?? "blank"}` });
  const number = line?.[side];
  if (!number) return cell;
  cell.dataset[side] = String(number);
  const href = writeFragment({ ...file.place, line: { side, number } });
  cell.append(element("a", { href, tabIndex: -1, ariaLabel: `${side} line ${number}` }, [String(number)]));
  return cell;
}

function findingRows(file: File, row: Row, colSpan: number): Child[] {
  const number = row.at(-1)?.new;
  return file.findings
    .filter(({ line }) => line === number)
    .map((finding) => element("tr", {}, [element("td", { colSpan }, [findingNote(finding)])]));
}

export function findingNote({ severity, message }: File["findings"][number]): HTMLElement {
  return element("p", { className: `note ${severity}` }, [
    span(`label ${severity}`, severity),
    " ",
    ...sentenceNodes(message),
  ]);
}
