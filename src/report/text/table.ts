import { alignColumns, columnsOf } from "../columns.js";
import type { Line } from "../wording/line.js";
import type { Style, Terminal } from "./terminal.js";

interface TextRow {
  /** Plain text. */
  readonly cells: readonly string[];
  readonly notes: Line;
  readonly style?: Style | undefined;
}

const MIN_NOTE_COLUMNS = 30;
const BELOW = "     ";

/** Aligned cells with their notes beside them, or below them when the terminal is too narrow. */
export function textTable(
  terminal: Terminal,
  rows: readonly TextRow[],
  sides: readonly ("left" | "right")[],
): string[] {
  const aligned = alignColumns(
    rows.map(({ cells }) => cells),
    sides,
  );
  const widest = aligned.reduce((most, line) => Math.max(most, columnsOf(line)), 0);

  return rows.flatMap(({ cells, notes, style }, index) => {
    const line = aligned[index] ?? "";
    const hasNotes = notes.some((piece) => piece !== "");
    if (hasNotes && widest + 2 + MIN_NOTE_COLUMNS <= terminal.width) {
      return terminal.wrap(notes, { lead: line + " ".repeat(widest + 2 - columnsOf(line)), leadStyle: style });
    }
    const first =
      widest <= terminal.width ? [terminal.paint(line, style)] : terminal.wrap([cells.join(" ")], { style });
    return hasNotes ? [...first, ...terminal.wrap(notes, { lead: BELOW })] : first;
  });
}
