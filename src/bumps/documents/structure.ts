import { WheelwatchError } from "../../model/errors.js";
import { limit, limitError, pastLimit } from "../../model/limits.js";
import { lineAt } from "./lines.js";

export function nestedTooDeeply(line: number): WheelwatchError {
  return new WheelwatchError("limit", `it is ${pastLimit("nestingDepth")}`, { line });
}

/** Refuses TOML or JSON that would exhaust the stack or the memory, before a parser sees it. */
export function checkStructure(text: string): void {
  const marks = /"""|'''|["'#[\]{}=.:]/g;
  let [depth, items, strings] = [0, 0, 0];
  for (let match = marks.exec(text); match !== null; match = marks.exec(text)) {
    const [mark] = match;
    if ("]}".includes(mark)) {
      depth--;
    } else if ("[{=.:".includes(mark)) {
      items++;
      if ("[{".includes(mark)) depth++;
    } else {
      strings++;
      marks.lastIndex = endOf(mark, text, marks.lastIndex);
    }
    if (depth > limit("nestingDepth")) throw nestedTooDeeply(lineAt(text, match.index));
    if (Math.max(items, strings) > limit("dependencyFileItems")) throw limitError("dependencyFileItems", "it");
  }
}

/** The offset just after the string or comment that `opener` began. */
function endOf(opener: string, text: string, start: number): number {
  const closer = opener === "#" ? "\n" : opener;
  let end = text.indexOf(closer, start);
  while (end !== -1 && opener.startsWith('"') && isEscaped(text, end)) end = text.indexOf(closer, end + 1);
  if (end === -1) return text.length;
  // A multi-line string may have extra quotes just before its closing delimiter.
  while (closer.length === 3 && text.startsWith(closer, end + 1)) end++;
  return end + closer.length;
}

function isEscaped(text: string, offset: number): boolean {
  let start = offset;
  while (text[start - 1] === "\\") start--;
  return (offset - start) % 2 === 1;
}
