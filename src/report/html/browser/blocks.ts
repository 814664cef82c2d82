import type { Hunk } from "../../../model/files.js";
import type { LineNumber } from "../fragment.js";
import { inPieces } from "./dom.js";
import type { File } from "./files.js";
import { fill, lazy } from "./lazy.js";
import { type Row, rowsOf } from "./lines.js";
import { type Display, rowTable } from "./row-table.js";

export const ROW_PIXELS = 20;
const BLOCK_ROWS = 250;

/** Consecutive rows, which are drawn when they come near the viewport. */
export interface Block {
  readonly rows: readonly Row[];
  readonly box: HTMLElement;
}

export function blocksOf(file: File, hunk: Hunk, display: Display): Block[] {
  return inPieces(rowsOf(hunk, display.view), BLOCK_ROWS).map((rows) => {
    return { rows, box: lazy(rows.length * ROW_PIXELS, () => [rowTable(file, rows, display)]) };
  });
}

export function blockWith(blocks: readonly Block[], { side, number }: LineNumber): Block | undefined {
  return blocks.find(({ rows }) => rows.some((row) => row.some((line) => line?.[side] === number)));
}

/** The cell with that line's number, drawn if need be. */
export function cellIn(blocks: readonly Block[], line: LineNumber): HTMLElement | null {
  const block = blockWith(blocks, line);
  if (!block) return null;
  fill(block.box);
  return block.box.querySelector(`[data-${line.side}="${line.number}"]`);
}
