// Splits source into logical lines, as Python's tokenizer does. This is a hundred times cheaper than parsing,
// and shows where every block begins and ends, so that only the lines that are needed have to be parsed.
import { limit } from "../../model/limits.js";

export interface LogicalLine {
  /** Offsets in the source, without the indentation and a final comment. */
  readonly start: number;
  readonly end: number;
  readonly line: number;
  readonly indent: number;
  /** The offset of the first colon outside brackets, strings and lambdas, or -1. */
  readonly colon: number;
  /** The number of `=` and `;` before that colon, outside brackets and strings. */
  readonly separators: number;
}

const [TAB, NEWLINE, FORM_FEED, SPACE, QUOTE, HASH, APOSTROPHE, COLON, EQUALS, BACKSLASH] = [
  9, 10, 12, 32, 34, 35, 39, 58, 61, 92,
];
const [OPEN_ROUND, CLOSE_ROUND, OPEN_SQUARE, CLOSE_SQUARE, OPEN_CURLY, CLOSE_CURLY] = [40, 41, 91, 93, 123, 125];
const [SEMICOLON, LETTER_L] = [59, 108];
const MAX_DEPTH = limit("nestingDepth");
const LAMBDA = /(?<![\w\x80-\uffff])lambda(?![\w\x80-\uffff])/y;
const AFTER_TEMPLATE_PREFIX = /(?<=(?<![\w\x80-\uffff])(?:[ft]r?|r[ft]))/iy;
const INDENTATION = /(?:[ \t\f]|\\\n)*/y;
/** Matches a string's content up to the next character that may end it, start an escape or open an f-string field. */
const PLAIN_TEXT = /[^"'\\{}\n]*/y;

function matchesAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}

/** The text must use "\n" for line ends. After an unclosed bracket, the rest of the text is one logical line. */
export function logicalLines(text: string): LogicalLine[] {
  const lines: LogicalLine[] = [];
  let line = 1;
  let nextNewline = text.indexOf("\n");
  for (let at = 0; at < text.length; at++) {
    const start = skipIndentation(text, at);
    const first = text.charCodeAt(start);
    if (first === HASH || first === NEWLINE || start === text.length) {
      at = endOfLine(text, start);
      continue;
    }
    for (; nextNewline !== -1 && nextNewline < start; line++) nextNewline = text.indexOf("\n", nextNewline + 1);
    const { end, colon, separators } = scanLine(text, start);
    lines.push({ start, end, line, indent: widthOf(text, at, start), colon, separators });
    at = endOfLine(text, end);
  }
  return lines;
}

function skipIndentation(text: string, at: number): number {
  INDENTATION.lastIndex = at;
  INDENTATION.test(text);
  return INDENTATION.lastIndex;
}

function widthOf(text: string, start: number, end: number): number {
  let width = 0;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code === SPACE) width++;
    else if (code === TAB) width += 8 - (width % 8);
    else if (code === FORM_FEED) width = 0;
    else if (width > 0) break;
  }
  return width;
}

function endOfLine(text: string, at: number): number {
  const end = text.indexOf("\n", at);
  return end === -1 ? text.length : end;
}

function scanLine(text: string, start: number): Pick<LogicalLine, "end" | "colon" | "separators"> {
  let depth = 0;
  let lambdas = 0;
  let colon = -1;
  let separators = 0;
  let at = start;
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === NEWLINE || code === HASH) {
      if (depth <= 0) break;
      at = endOfLine(text, at);
    } else if (code === QUOTE || code === APOSTROPHE) at = skipString(text, at, 0) - 1;
    else if (code === OPEN_ROUND || code === OPEN_SQUARE || code === OPEN_CURLY) depth++;
    else if (code === CLOSE_ROUND || code === CLOSE_SQUARE || code === CLOSE_CURLY) depth--;
    else if (code === BACKSLASH) at++;
    else if (depth > 0 || colon !== -1) continue;
    else if (code === EQUALS || code === SEMICOLON) separators++;
    else if (code === LETTER_L && text[at + 2] === "m" && matchesAt(LAMBDA, text, at)) lambdas++;
    else if (code === COLON && text.charCodeAt(at + 1) !== EQUALS && lambdas-- === 0) colon = at;
  }
  // The text after an unclosed bracket or string must not be mistaken for one simple statement.
  return {
    end: Math.min(at, text.length),
    colon,
    separators: depth === 0 && at <= text.length ? separators : Infinity,
  };
}

/**
 * The offset after the string whose opening quote is at `start`. An unclosed string ends at the end of its line, or
 * past the end of the text if no line end closes it.
 */
function skipString(text: string, start: number, nesting: number): number {
  const mark = text.charAt(start);
  const closing = text[start + 1] === mark && text[start + 2] === mark ? mark.repeat(3) : mark;
  const hasFields = nesting < MAX_DEPTH && matchesAt(AFTER_TEMPLATE_PREFIX, text, start);
  let at = start + closing.length;
  while (at < text.length) {
    matchesAt(PLAIN_TEXT, text, at);
    at = PLAIN_TEXT.lastIndex;
    const code = text.charCodeAt(at);
    const next = text.charCodeAt(at + 1);
    if (code === NEWLINE && closing === mark) return at;
    if (code === BACKSLASH) at += next === OPEN_CURLY ? 1 : 2;
    else if (code === OPEN_CURLY && hasFields) at = next === OPEN_CURLY ? at + 2 : skipField(text, at + 1, nesting + 1);
    else if (text.startsWith(closing, at)) return at + closing.length;
    else at++;
  }
  return text.length + 1;
}

/** The offset after an f-string's replacement field, which may contain strings in the same quotes (PEP 701). */
function skipField(text: string, start: number, nesting: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE || code === APOSTROPHE) at = skipString(text, at, nesting) - 1;
    else if (code === HASH) at = endOfLine(text, at);
    else if (code === OPEN_ROUND || code === OPEN_SQUARE || code === OPEN_CURLY) depth++;
    else if (code === CLOSE_ROUND || code === CLOSE_SQUARE || code === CLOSE_CURLY) {
      if (depth-- === 0) return at + 1;
    } else if (code === COLON && depth === 0) return skipFormat(text, at + 1, nesting);
  }
  return text.length;
}

function skipFormat(text: string, start: number, nesting: number): number {
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === CLOSE_CURLY) return at + 1;
    if (code === OPEN_CURLY && nesting < MAX_DEPTH) at = skipField(text, at + 1, nesting + 1) - 1;
  }
  return text.length;
}
