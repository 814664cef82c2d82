import { clip, columnsOf, startOf } from "../columns.js";
import { withoutCr } from "../fold/changed-lines.js";
import { type SentencePart, splitSentence } from "../sentence.js";
import { visible } from "../visible.js";
import type { Line } from "../wording/line.js";

export interface TextOptions {
  /** The width in columns. */
  readonly width: number;
  readonly colour: boolean;
}

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, blue: 34, cyan: 36 } as const;

export type Style = keyof typeof STYLES;

interface Layout {
  /** The prefix of the first line. Later lines are indented by its width. */
  readonly lead?: string;
  readonly leadStyle?: Style | undefined;
  readonly style?: Style | undefined;
  /** Leaves out the backticks around quoted text, for places such as headings where it already stands out. */
  readonly bare?: boolean;
}

const SIGN_STYLES = new Map<string, Style>([
  ["+", "green"],
  ["-", "red"],
  ["!", "yellow"],
  ["#", "blue"],
  ["@", "cyan"],
]);
const MIN_WIDTH = 20;

/** Lays out text for a terminal. No line is too wide, and the only control characters are its own colour codes. */
export class Terminal {
  readonly width: number;
  readonly #colour: boolean;

  constructor({ width, colour }: TextOptions) {
    this.width = Math.max(width, MIN_WIDTH);
    this.#colour = colour;
  }

  paint(text: string, style: Style | undefined): string {
    return this.#colour && style && text.trim() !== "" ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;
  }

  /** Wraps at spaces, and inside a word only when it is wider than a whole line. */
  wrap(line: Line, { lead = "", leadStyle, style, bare = false }: Layout = {}): string[] {
    const indent = columnsOf(lead);
    return fill(wordsOf(line, !bare && !this.#colour), this.width - indent).map((pieces, index) => {
      const text = pieces.map(({ text, code }) => this.paint(text, code && !style ? "cyan" : style)).join("");
      return (index === 0 ? this.paint(lead, leadStyle) : " ".repeat(indent)) + text;
    });
  }

  /** A heading and its items, or nothing when there are none. */
  list(heading: string, lines: readonly Line[]): string[] {
    if (lines.length === 0) return [];
    return [...this.wrap([heading], { style: "bold" }), ...lines.flatMap((line) => this.wrap(line, { lead: "  - " }))];
  }

  /** Raw lines of a diff, coloured by their signs. */
  listing(lines: readonly string[], indent: string): string[] {
    return lines.map((line) => {
      const columns = this.width - indent.length;
      const text = clip(plain(withoutCr(line).slice(0, 4 * columns)), columns);
      return (indent + this.paint(text, SIGN_STYLES.get(line.charAt(0)))).trimEnd();
    });
  }
}

function wordsOf(line: Line, backticks: boolean): SentencePart[][] {
  const words: SentencePart[][] = [[]];
  for (const part of line.flatMap((piece) => splitSentence(typeof piece === "string" ? piece : piece.text))) {
    const marked = part.code && backticks ? `\`${part.text}\`` : part.text;
    for (const [index, text] of marked.split(/[ \t]/).entries()) {
      if (index > 0) words.push([]);
      if (text !== "") words.at(-1)?.push({ text, code: part.code });
    }
  }
  return words.filter((word) => word.length > 0);
}

/** Prepares untrusted text for a column, by escaping invisible characters and replacing tabs with spaces. */
export function plain(text: string): string {
  return visible(text).replaceAll("\t", "    ");
}

/** A sentence without its backticks, for a table cell. */
export function withoutBackticks(sentence: string): string {
  return plain(
    splitSentence(sentence)
      .map(({ text }) => text)
      .join(""),
  );
}

function fill(words: readonly SentencePart[][], width: number): SentencePart[][] {
  let line: SentencePart[] = [];
  const lines = [line];
  let left = width;
  const startLine = () => {
    lines.push((line = []));
    left = width;
  };
  const put = (piece: SentencePart) => {
    const last = line.at(-1);
    if (last?.code === piece.code) line[line.length - 1] = { text: last.text + piece.text, code: piece.code };
    else line.push(piece);
    left -= columnsOf(piece.text);
  };

  for (const word of words) {
    const columns = word.reduce((sum, { text }) => sum + columnsOf(text), 0);
    if (line.length > 0 && columns >= left) startLine();
    if (line.length > 0) put({ text: " ", code: false });
    for (const { text, code } of word) {
      let rest = text;
      for (let start = startOf(rest, left); start !== rest; start = startOf(rest, left)) {
        put({ text: start, code });
        rest = rest.slice(start.length);
        startLine();
      }
      put({ text: rest, code });
    }
  }
  return lines;
}

/** Sections with a blank line between them. */
export function joinSections(sections: readonly (readonly string[])[]): string {
  const filled = sections.filter((lines) => lines.length > 0);
  return `${filled.map((lines) => lines.join("\n")).join("\n\n")}\n`;
}
