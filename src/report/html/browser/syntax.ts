import hljs from "highlight.js/lib/core";
import type { Range } from "./changed-words.js";
import type { Language } from "./languages.js";

/** Grammars backtrack within a line, so a longer one is left plain. */
const COLOURED_LENGTH = 400;
const HIGHLIGHTED_PIECE = /<span class="([^"]*)">|<\/span>|&[^;]+;|\n|[^<&\n]+/g;
const TRIPLE_QUOTE = /"""|'''/;

export interface Token extends Range {
  readonly className: string;
}

/** The tokens of consecutive lines. Where the grammar loses its way there are none: wrong colours would mislead. */
export function tokensOf(lines: readonly string[], language: Language): Token[][] {
  const texts = lines.map((text) => (text.length > COLOURED_LENGTH ? "" : text));
  const opening = language === "python" ? openString(texts) : "";
  const { value } = hljs.highlight([opening, ...texts].join("\n"), { language, ignoreIllegals: false });
  return readTokens(value).slice(1);
}

/** A hunk often begins inside a docstring. Its first triple quote then ends a string, which has to be opened first. */
function openString(lines: readonly string[]): string {
  let previous = ":";
  for (const line of lines) {
    const quote = TRIPLE_QUOTE.exec(line);
    if (quote) {
      const before = line.slice(0, quote.index).trim();
      const after = line.slice(quote.index + quote[0].length).trim();
      const opens =
        /^[^),.%#]/.test(after) || /(?:[=(,:[]|^[rbfu]{1,2}|[ =(][rbfu]{1,2}|^return)$/i.test(before || previous);
      return opens ? "" : quote[0];
    }
    if (line.trim() && !line.trimStart().startsWith("#")) previous = line.trim();
  }
  return "";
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
