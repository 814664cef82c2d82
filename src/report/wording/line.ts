import { formatCount, quote, type Sentence } from "../../model/text.js";

/** Text with a link or an expansion. A format that supports neither shows only the text. */
export interface Phrase {
  readonly text: Sentence;
  readonly href?: string | undefined;
  /** What words such as "and 2 more" stand for. */
  readonly rest?: Line;
}

/** A line of a report, independent of the output format. */
export type Line = readonly (Sentence | Phrase)[];

export function joinLines(lines: readonly Line[], separator: string): Line {
  return lines.flatMap((line, index) => (index === 0 ? line : [separator, ...line]));
}

/** "a, b and c", or "a, b and 5 more" when there are more than `most`. */
export function listOf(items: readonly Line[], most = Infinity): Line {
  const separated = (some: readonly Line[], start: number) =>
    some.flatMap((item, at) => [start + at === 0 ? "" : start + at === items.length - 1 ? " and " : ", ", ...item]);
  // "And 1 more" would be no shorter than the item.
  if (items.length <= most + 1) return separated(items, 0);
  const more = { text: ` and ${formatCount(items.length - most)} more`, rest: separated(items.slice(most), most) };
  return [...separated(items.slice(0, most), 0), more];
}

export function quoteList(texts: readonly string[], most = Infinity): Line {
  return listOf(
    texts.map((text) => [quote(text)]),
    most,
  );
}

/** Attaches the omitted names to the "and 2 more" in a finished sentence, so that it can be expanded. */
export function withRest(sentence: Sentence, names: readonly string[] = []): Line {
  const found = names.length > 0 ? /` and ([\d,]+) more/.exec(sentence) : null;
  const count = Number(found?.[1]?.replaceAll(",", ""));
  if (!found || count >= names.length) return [sentence];
  const [start, end] = [found.index + 1, found.index + found[0].length];
  const rest = [count > 1 ? ", " : " and ", ...quoteList(names.slice(-count))];
  return [sentence.slice(0, start), { text: sentence.slice(start, end), rest }, sentence.slice(end)];
}

/** The line with every "and 2 more" written out. */
export function inFull(line: Line): Line {
  return line.flatMap((piece) => (typeof piece !== "string" && piece.rest ? inFull(piece.rest) : [piece]));
}

export function isAbridged(line: Line): boolean {
  return line.some((piece) => typeof piece !== "string" && piece.rest !== undefined);
}

export function sentenceOf(line: Line): Sentence {
  return line.map((piece) => (typeof piece === "string" ? piece : piece.text)).join("");
}

export function capitalise(sentence: Sentence): Sentence {
  return sentence.charAt(0).toUpperCase() + sentence.slice(1);
}

export function capitaliseLine([first, ...rest]: Line): Line {
  if (first === undefined) return [];
  return [typeof first === "string" ? capitalise(first) : { ...first, text: capitalise(first.text) }, ...rest];
}
