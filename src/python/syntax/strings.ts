const ESCAPE = /\\(?:[0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[\n\\'"abfnrtv])/g;
const SIMPLE_ESCAPES = new Map(
  Object.entries({ "\n": "", a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" }),
);

/** The value of a literal's text between its quotes. `\N{…}` stays as it is written. */
export function stringValue(content: string, prefix: string): string {
  const text = /[ft]/.test(prefix) ? content.replaceAll("{{", "{").replaceAll("}}", "}") : content;
  if (prefix.includes("r")) return text;
  return text.replaceAll(ESCAPE, (escape) => {
    const letter = escape.charAt(1);
    if (/\d/.test(letter)) return String.fromCharCode(Number.parseInt(escape.slice(1), 8));
    if (escape.length === 2) return SIMPLE_ESCAPES.get(letter) ?? letter;
    const code = Number.parseInt(escape.slice(2), 16);
    return code > 0x10ffff || (letter !== "x" && prefix.includes("b")) ? escape : String.fromCodePoint(code);
  });
}
