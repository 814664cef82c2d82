import { limit } from "../../model/limits.js";
import type { Piece } from "./line-parser.js";
import { type LogicalLine, logicalLines } from "./lines.js";

/** A logical line and the lines indented below it. */
export interface Clause {
  /** The word that opens a compound statement or continues one, `@` for a decorator, or "" for a simple statement. */
  readonly keyword: string;
  /** The text between the keyword and the colon, or the whole of a simple statement. */
  readonly head: Piece;
  /** What follows the colon on the same line. */
  readonly inline: Piece | null;
  readonly below: Span;
  /** For a simple statement, the number of `=` and `;` outside brackets; infinity if a colon is outside them. */
  readonly separators?: number;
}

/** The logical lines from `first` up to but not including `end`. */
export interface Span {
  readonly first: number;
  readonly end: number;
}

const KEYWORD =
  /(?:async(?:[ \t\f]|\\\n){1,200})?(def|class|if|elif|else|for|while|try|except|finally|with|match|case)(?![\w\x80-\uffff])/y;

/** The block structure of a file, derived from its indentation alone. */
export class Outline {
  readonly #text: string;
  readonly #lines: readonly LogicalLine[];
  /** For each line, the index of the first later line that is not indented deeper. */
  readonly #ends: Uint32Array;
  readonly tooDeep: boolean = false;

  constructor(text: string) {
    this.#text = (text.includes("\r") ? text.replaceAll(/\r\n?/g, "\n") : text).replace(/^\uFEFF/, "");
    this.#lines = logicalLines(this.#text);
    this.#ends = new Uint32Array(this.#lines.length).fill(this.#lines.length);
    const open: number[] = [];
    for (let index = 0; index < this.#lines.length; index++) {
      const { indent } = this.#line(index);
      for (let last = open.at(-1); last !== undefined && this.#line(last).indent >= indent; last = open.at(-1)) {
        this.#ends[last] = index;
        open.pop();
      }
      if (open.push(index) > limit("nestingDepth")) this.tooDeep = true;
    }
  }

  get whole(): Span {
    return { first: 0, end: this.#lines.length };
  }

  clauses(span: Span, inMatch = false): Clause[] {
    const clauses: Clause[] = [];
    for (let index = span.first; index < span.end;) {
      const end = this.#ends[index] ?? span.end;
      clauses.push(this.#clause(this.#line(index), { first: index + 1, end }, inMatch));
      index = end;
    }
    return clauses;
  }

  text(span: Span): string {
    return span.first === span.end ? "" : this.#text.slice(this.#line(span.first).start, this.#line(span.end - 1).end);
  }

  firstLine({ first, end }: Span): string {
    return this.text({ first, end: Math.min(first + 1, end) });
  }

  #line(index: number): LogicalLine {
    const line = this.#lines[index];
    if (!line) throw new RangeError(`no logical line ${index}`);
    return line;
  }

  #clause({ start, end, line, colon, separators }: LogicalLine, below: Span, inMatch: boolean): Clause {
    const text = this.#text;
    if (text[start] === "@")
      return { keyword: "@", head: { text: text.slice(start + 1, end), line }, inline: null, below };
    KEYWORD.lastIndex = start;
    const keyword = colon === -1 ? undefined : KEYWORD.exec(text)?.[1];
    // `match` and `case` are also ordinary names.
    const isName = (keyword === "match" && below.first === below.end) || (keyword === "case" && !inMatch);
    if (!keyword || isName) {
      const head = { text: text.slice(start, end), line };
      return { keyword: "", head, inline: null, below, separators: colon === -1 ? separators : Infinity };
    }
    const head = { text: text.slice(KEYWORD.lastIndex, colon), line };
    const rest = text.slice(colon + 1, end).trim();
    return {
      keyword,
      head,
      inline: rest ? { text: rest, line: line + head.text.split("\n").length - 1 } : null,
      below,
    };
  }
}
