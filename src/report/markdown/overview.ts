import { quote } from "../../model/text.js";
import { FILES_LEGEND, type Row } from "../wording/overview.js";
import type { Alert } from "../wording/rank.js";
import { type Block, firstOf, NOTHING, upTo } from "./budget.js";
import { leftOut, paragraph, small, table, tableRow } from "./elements.js";
import { cell, inline } from "./escape.js";

export const ICONS: Record<Alert, string> = { high: "🛑", medium: "⚠️", failed: "❓" };

const NO_BREAK_SPACE = "\u00A0";

const COLUMNS: readonly (readonly [heading: string, show: (row: Row) => string])[] = [
  ["Package", nameOf],
  ["Update", ({ update, step }) => inline([update]) + (step ? ` **${step}**` : "")],
  ["In this repository", ({ role }) => inline(role)],
  // These figures need no escaping: we wrote them, and a single tilde does not start a strikethrough.
  ["Files", ({ files }) => files.replaceAll(/(?<!,) /g, NO_BREAK_SPACE)],
  ["Notes", ({ notes }) => inline(notes)],
];

/** The table of updates, or only their names and versions when the table does not fit. */
export function overview(rows: readonly Row[], withLegend: boolean): Block {
  if (rows.length === 0) return NOTHING;
  const columns = COLUMNS.map(([heading, show]) => ({ heading, cells: rows.map((row) => cell(show(row))) }));
  const filled = columns.filter(({ cells }) => cells.some((text) => text !== ""));
  const legend = withLegend && rows.some(({ files }) => files !== "") ? small(FILES_LEGEND) : "";
  const whole = table(
    filled.map(({ heading }) => heading),
    rows.map((_, index) => tableRow(filled.map(({ cells }) => cells[index] ?? ""))),
  );

  let entries: string[] | undefined;
  const names = upTo(rows.length, (count) => {
    if (count === 0) return paragraph(leftOut(rows.length, "update"));
    entries ??= rows.map((row) => `${nameOf(row)} ${inline([row.update])}`);
    const rest = count < rows.length ? paragraph(leftOut(rows.length - count, "more update")) : "";
    return paragraph(entries.slice(0, count).join(", ")) + rest;
  });
  return (bytes) => (bytes <= 0 ? names(0) : firstOf(() => whole + legend, names)(bytes));
}

export function iconOf(alert: Alert | undefined): string {
  return alert ? ICONS[alert] + NO_BREAK_SPACE : "";
}

function nameOf({ alert, name }: Row): string {
  return iconOf(alert) + inline([quote(name)]);
}
