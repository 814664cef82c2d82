import hljs from "highlight.js/lib/core";
import type { Range } from "./changed-words.js";
import type { Language } from "./languages.js";

/** Grammars backtrack within a line, so a longer one is left plain. */
const COLOURED_LENGTH = 240;
const HIGHLIGHTED_PIECE = /<span class="([^"]*)">|<\/span>|&[^;]+;|\n|[^<&\n]+/g;
const TRIPLE_QUOTE = /"""|'''/;
const BEFORE_STRING = /(?:[=(,:[]|(?:^|[ =(])[rbfu]{1,2}|^return)$/i;
const AFTER_STRING = /^(?:[),.%#]|$)/;
const PROSE = /^\s*(?:[A-Z][\w'-]*(?: \w|\.?$)|[:`~=])/;

export interface Token extends Range {
  readonly className: string;
}

/** The tokens of consecutive lines. There are none if the grammar fails, since wrong colours would mislead. */
export function tokensOf(lines: readonly string[], language: Language): Token[][] {
  const texts = lines.map((text) => (text.length > COLOURED_LENGTH ? "" : text));
  const opening = language === "python" ? openString(texts) : "";
  const { value } = hljs.highlight([opening, ...texts].join("\n"), { language, ignoreIllegals: false });
  return readTokens(value).slice(1);
}

/**
 * A hunk often begins inside a docstring, so that its first triple quote closes a string. This returns the opening
 * quote to put before such a hunk, or "" otherwise.
 */
function openString(lines: readonly string[]): string {
  const at = lines.findIndex((line) => TRIPLE_QUOTE.test(line));
  const quote = TRIPLE_QUOTE.exec(lines[at] ?? "");
  if (!quote) return "";
  if (!AFTER_STRING.test(quote.input.slice(quote.index + quote[0].length).trim())) return "";
  const earlier = [...lines.slice(0, at), quote.input.slice(0, quote.index)].map((line) => line.trim());
  const before = earlier.findLast((line) => line !== "" && !line.startsWith("#"));
  const opens = before === undefined ? PROSE.test(lines[at + 1] ?? "") : BEFORE_STRING.test(before);
  return opens ? "" : quote[0];
}

/** Only positions and class names are taken from the library's HTML. The text shown is always the line's own. */
function readTokens(highlighted: string): Token[][] {
  let tokens: Token[] = [];
  const lines = [tokens];
  const open: string[] = [];
  let start = 0;
  for (const [piece, opened] of highlighted.matchAll(HIGHLIGHTED_PIECE)) {
    if (opened !== undefined) open.push(opened);
    else if (piece === "</span>") open.pop();
    else if (piece === "\n") {
      lines.push((tokens = []));
      start = 0;
    } else {
      const end = start + (piece.startsWith("&") ? 1 : piece.length);
      const className = open.at(-1);
      if (className) tokens.push({ start, end, className });
      start = end;
    }
  }
  return lines;
}
