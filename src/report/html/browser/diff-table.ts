import type { Hunk } from "../../../model/files.js";
import { plural } from "../../../model/text.js";
import type { LineNumber } from "../fragment.js";
import { type Child, element, fragmentOf, inPieces } from "./dom.js";
import { type File, hunksOf } from "./files.js";
import { languageOf } from "./languages.js";
import { fill, lazy } from "./lazy.js";
import { type Row, rowsOf, type View } from "./lines.js";
import { rowTable } from "./row-table.js";
import { visibleNodes } from "./text.js";

export const ROW_PIXELS = 20;
const HEADING_PIXELS = 28;
const BLOCK_ROWS = 250;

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
  const blocks = hunks.flatMap((hunk) => blocksOf(file, hunk, view));
  const made = element("div", { className: view }, [lineEndsRemark(blocks.flatMap(({ rows }) => rows))]);
  made.append(fragmentOf(blocks.map(({ box }) => box)));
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

function blocksOf(file: File, hunk: Hunk, view: View): { rows: readonly Row[]; box: HTMLElement }[] {
  return inPieces(rowsOf(hunk, view), BLOCK_ROWS).map((rows, index) => {
    const headed = index === 0 && hunk.oldLines > 0 && hunk.newLines > 0;
    const height = rows.length * ROW_PIXELS + (headed ? HEADING_PIXELS : 0);
    return { rows, box: lazy(height, () => [headed && hunkHeading(hunk), rowTable(file, rows, view)]) };
  });
}

function hunkHeading({ oldStart, oldLines, newStart, newLines, heading }: Hunk): HTMLElement {
  const range = `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@ `;
  return element("div", { className: "hunk" }, [range, ...visibleNodes(heading)]);
}

function lineEndsRemark(rows: readonly Row[]): Child {
  const count = rows.filter(([line]) => line?.reended).length;
  return (
    count > 0 &&
    element("p", { className: "remark" }, [`Shown as unchanged: ${plural(count, "line")} with only another line end.`])
  );
}
