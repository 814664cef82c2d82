// Matches control characters other than tab, lone surrogates, and characters that are invisible, reorder text or look
// like a space. The variation selector that gives an emoji its colour is not matched.
const INVISIBLE =
  /(?![\t -~])(?!(?<=\p{Extended_Pictographic})\uFE0F)[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;
const NOT_PLAIN = /[^\t -~]/;

/** Makes untrusted text safe to show on one line, by writing each invisible character as a Python escape. */
export function visible(text: string): string {
  return replaceInvisible(text, pythonEscape);
}

export function replaceInvisible(text: string, replace: (character: string) => string): string {
  return NOT_PLAIN.test(text) ? text.replaceAll(INVISIBLE, replace) : text;
}

function pythonEscape(character: string): string {
  if (character === "\n") return "\\n";
  if (character === "\r") return "\\r";
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  if (hex.length <= 2) return `\\x${hex.padStart(2, "0")}`;
  return hex.length <= 4 ? `\\u${hex.padStart(4, "0")}` : `\\U${hex.padStart(8, "0")}`;
}

export function jsonEscape(character: string): string {
  return character.replaceAll(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
