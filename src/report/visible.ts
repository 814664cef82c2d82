// Controls other than tab, lone surrogates, and whatever draws nothing, reorders text or poses as a space.
// The selector that gives an emoji its colour is left alone.
const UNSEEN =
  /(?![\t -~])(?!(?<=\p{Extended_Pictographic})\uFE0F)[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;
const NOT_PLAIN = /[^\t -~]/;

/** One line of other people's text, with every character that a reader could not see written as Python escapes it. */
export function visible(text: string): string {
  return replaceUnseen(text, pythonEscape);
}

export function replaceUnseen(text: string, replace: (character: string) => string): string {
  return NOT_PLAIN.test(text) ? text.replaceAll(UNSEEN, replace) : text;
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
