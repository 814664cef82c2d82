/**
 * A sentence in which `backticks` mark names and other people's text. It is not Markdown: a renderer
 * shows the marked parts as code and escapes all the rest.
 */
export type Sentence = string;

const QUOTE_LENGTH = 200;

/** Marks text as code inside a sentence, shortened and on one line. */
export function quote(text: string): Sentence {
  const line = shorten(text, QUOTE_LENGTH).replaceAll("`", "\\x60");
  return `\`${line.replaceAll(/[\r\n]+/g, " ") || " "}\``;
}

export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

/** "`a`, `b` and 3 more" */
export function quoteSome(texts: readonly string[], most = 3): Sentence {
  const shown = texts.slice(0, most).map(quote);
  if (texts.length > most) shown.push(`${formatCount(texts.length - most)} more`);
  return joinWords(shown);
}

export function joinWords(words: readonly string[]): string {
  return words.length < 2 ? words.join("") : `${words.slice(0, -1).join(", ")} and ${words.at(-1)}`;
}

/** Adds the thousands separators by hand, since loading `Intl` takes longer than a small comparison. */
export function formatCount(count: number): string {
  return String(count).replaceAll(/\B(?=(\d{3})+$)/g, ",");
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

export function formatBytes(bytes: number): string {
  const units = ["B", "kB", "MB", "GB", "TB"];
  let value = bytes;
  while (Math.abs(value) >= 999.5 && units.length > 1) {
    value /= 1000;
    units.shift();
  }
  return `${Number(value.toFixed(Math.abs(value) < 10 ? 1 : 0))} ${units[0]}`;
}

/** Orders by code unit, so that no result depends on the locale. */
export function byText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
