// Measures and aligns text in a fixed-width font. The text must have gone through `visible`, and contain no tab.
const WIDE =
  /[\p{Emoji_Presentation}\u1100-\u115F\u2E80-\uA4CF\uAC00-\uD7A3\uF900-\uFAFF\uFE30-\uFE6F\uFF00-\uFF60\uFFE0-\uFFE6\u{20000}-\u{3FFFD}]/u;
const COMBINING = /[\p{Mn}\p{Me}]/u;
const NOT_NARROW = /[^ -~−→…]/;
const GAP = "  ";

export function columnsOf(text: string): number {
  if (!NOT_NARROW.test(text)) return text.length;
  let columns = 0;
  for (const character of text) columns += columnsOfCharacter(character);
  return columns;
}

function columnsOfCharacter(character: string): number {
  if (COMBINING.test(character)) return 0;
  return WIDE.test(character) ? 2 : 1;
}

/** The leading characters that fit in the given number of columns. */
function fitting(characters: Iterable<string>, columns: number): string[] {
  const kept: string[] = [];
  let left = columns;
  for (const character of characters) {
    left -= columnsOfCharacter(character);
    if (left < 0) break;
    kept.push(character);
  }
  return kept;
}

export function startOf(text: string, columns: number): string {
  return fitting(text, columns).join("");
}

/** Cuts off the end of text that is too wide. */
export function clip(text: string, columns: number): string {
  return columnsOf(text) <= columns ? text : `${startOf(text, columns - 1)}…`;
}

/** Cuts out the middle of text that is too wide, since the end of a path is its most useful part. */
export function elide(text: string, columns: number): string {
  if (columnsOf(text) <= columns) return text;
  const start = Math.floor(columns / 3);
  const end = fitting(Array.from(text).reverse(), columns - start - 1).reverse();
  return `${startOf(text, start)}…${end.join("")}`;
}

/** Pads cells to their column's width. A column that is empty in every row takes no space. */
export function alignColumns(rows: readonly (readonly string[])[], sides: readonly ("left" | "right")[]): string[] {
  const widths = sides.map((_, column) => rows.reduce((most, row) => Math.max(most, columnsOf(row[column] ?? "")), 0));
  return rows.map((row) => {
    const cells = widths.flatMap((width, column) => {
      const cell = row[column] ?? "";
      const padding = " ".repeat(width - columnsOf(cell));
      return width === 0 ? [] : [sides[column] === "left" ? cell + padding : padding + cell];
    });
    return cells.join(GAP).trimEnd();
  });
}
