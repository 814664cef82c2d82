import { plural } from "../../../model/text.js";
import type { LineNumber } from "../fragment.js";
import { blocksOf, blockWith, cellIn } from "./blocks.js";
import { contextsOf } from "./context.js";
import { type Child, element } from "./dom.js";
import { type File, hasOneSide, hunksOf } from "./files.js";
import { languageOf } from "./languages.js";
import type { Row } from "./lines.js";
import type { Display } from "./row-table.js";

export interface DiffTable {
  readonly element: HTMLElement;
  /** Whether a hunk has the line. */
  has(line: LineNumber): boolean;
  /** The cell with that line's number, drawn if need be. Null when the line is not embedded in the page. */
  cellOf(line: LineNumber): HTMLElement | null;
  showWholeFile(): void;
}

export function diffTable(file: File, chosen: Display): DiffTable {
  // An added or removed file has only one side, so the split view would leave half of the width empty.
  const display: Display = hasOneSide(file) ? { ...chosen, view: "unified" } : chosen;
  const hunks = hunksOf(file);
  const blocksByHunk = hunks.map((hunk) => blocksOf(file, hunk, display));
  const blocks = blocksByHunk.flat();
  const contexts = contextsOf(file, hunks, display);
  const made = element("div", { className: display.view }, [
    lineEndsRemark(blocks.flatMap(({ rows }) => rows)),
    ...contexts.flatMap((context, index) => [context.element, ...(blocksByHunk[index] ?? []).map(({ box }) => box)]),
    file.contextOmitted && remark("This page does not hold the file's other lines."),
  ]);
  made.classList.toggle("source", languageOf(file.path) !== undefined);
  made.style.setProperty("--digits", String(String(contexts.at(-1)?.lastLine).length));
  return {
    element: made,
    has: (line) => blockWith(blocks, line) !== undefined,
    cellOf: (line) => contexts.reduce((cell, context) => cell ?? context.cellOf(line), cellIn(blocks, line)),
    showWholeFile: () => contexts.forEach((context) => context.showAll()),
  };
}

export function remark(text: string): HTMLElement {
  return element("p", { className: "remark" }, [text]);
}

function lineEndsRemark(rows: readonly Row[]): Child {
  const count = rows.filter(([line]) => line?.reended).length;
  return count > 0 && remark(`Shown as unchanged: ${plural(count, "line")} with only another line end.`);
}
