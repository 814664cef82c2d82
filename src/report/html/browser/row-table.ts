import { type Side, writeFragment } from "../fragment.js";
import { codeLine } from "./code-line.js";
import { type Child, element, sentenceNodes, span } from "./dom.js";
import type { File } from "./files.js";
import { languageOf } from "./languages.js";
import type { DiffLine, Row, View } from "./lines.js";
import { wordsToMark } from "./search.js";
import { type Token, tokensOf } from "./syntax.js";

const SIDES = ["old", "new"] as const;

export interface Display {
  readonly view: View;
  /** What a search marks in the lines, in lower case; "" for nothing. */
  readonly phrase: string;
}

/** Draws some consecutive rows of a hunk, each with its findings under it. */
export function rowTable(file: File, rows: readonly Row[], { view, phrase }: Display): HTMLElement {
  const tokens = colour(file, rows);
  const code = (line: DiffLine | undefined, side: Side | "both") => {
    const className = `code ${side} ${line?.kind ?? "blank"}`;
    return element(
      "td",
      { className },
      line && codeLine(line, tokens.get(line) ?? [], wordsToMark(file, line, phrase)),
    );
  };
  const cells = ([first, second]: Row) =>
    view === "split"
      ? [numberCell(file, first, "old"), code(first, "old"), numberCell(file, second, "new"), code(second, "new")]
      : [numberCell(file, first, "old"), numberCell(file, first, "new"), code(first, "both")];
  const widths = view === "split" ? ["number", "", "number", ""] : ["number", "number", ""];
  const columns = widths.map((className) => element("col", { className }));
  const body = rows.flatMap((row, index) => {
    const className = isChange(row) && !isChange(rows[index - 1]) ? "change-start" : "";
    return [element("tr", { className }, cells(row)), ...findingRows(file, row, columns.length)];
  });
  return element("table", { ariaLabel: "Changed lines" }, [
    element("colgroup", {}, columns),
    element("tbody", {}, body),
  ]);
}

function isChange(row: Row | undefined): boolean {
  return row !== undefined && row[0]?.kind !== "context";
}

/** The old and new sides are highlighted separately, since their interleaved lines are not valid source code. */
function colour(file: File, rows: readonly Row[]): Map<DiffLine, Token[]> {
  const tokens = new Map<DiffLine, Token[]>();
  const language = languageOf(file.path);
  if (!language) return tokens;
  for (const side of SIDES) {
    const lines = rows.flatMap((row) => row.find((line) => line && line[side] !== null) ?? []);
    const texts = lines.map(({ text }) => text);
    const found = tokensOf(texts, language);
    lines.forEach((line, index) => tokens.set(line, found[index] ?? []));
  }
  return tokens;
}

function numberCell(file: File, line: DiffLine | undefined, side: Side): HTMLElement {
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
