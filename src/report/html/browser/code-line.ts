import { plural } from "../../../model/text.js";
import { changedWords, type Range } from "./changed-words.js";
import { type Child, element, fragmentOf, span, visibleNodes } from "./dom.js";
import type { DiffLine } from "./lines.js";
import type { Token } from "./syntax.js";

const SHOWN_LENGTH = 1_000;
const LEAD_IN = 200;
const STEP = 50_000;
const MAX_HITS = 200;

interface Paint {
  readonly tokens: readonly Token[];
  /** The changed words. */
  readonly marks: readonly Range[];
  readonly hits: readonly Range[];
}

/**
 * A line's text with its syntax colours and highlights. A long line shows only the part around its first search hit or
 * change, with buttons that show the rest.
 */
export function codeLine(line: DiffLine, tokens: readonly Token[], phrase: string): Child[] {
  const { text } = line;
  const marks = marksOf(line);
  const hits = hitsOf(text, phrase);
  const paint = (range: Range) => painted(text, range, { tokens, marks, hits });
  const more = (hidden: Range, direction: "back" | "on"): Child => {
    if (hidden.start >= hidden.end) return null;
    const label = `${plural(hidden.end - hidden.start, "more character")}…`;
    const button = element("button", { className: "more" }, [label]);
    button.onclick = () => {
      const cut = boundary(
        text,
        direction === "on" ? Math.min(hidden.start + STEP, hidden.end) : Math.max(hidden.end - STEP, 0),
      );
      const [first, second] = [
        { start: hidden.start, end: cut },
        { start: cut, end: hidden.end },
      ];
      button.replaceWith(
        fragmentOf(direction === "on" ? [paint(first), more(second, "on")] : [more(first, "back"), paint(second)]),
      );
    };
    return button;
  };
  const start =
    text.length > SHOWN_LENGTH ? boundary(text, Math.max(((hits[0] ?? marks[0])?.start ?? 0) - LEAD_IN, 0)) : 0;
  const end = boundary(text, Math.min(start + SHOWN_LENGTH, text.length));
  return [
    more({ start: 0, end: start }, "back"),
    paint({ start, end }),
    more({ start: end, end: text.length }, "on"),
    lineEnd(line),
  ];
}

function marksOf({ kind, text, partner }: DiffLine): readonly Range[] {
  if (!partner) return [];
  return kind === "added" ? changedWords(partner.text, text).added : changedWords(text, partner.text).removed;
}

function hitsOf(text: string, phrase: string): Range[] {
  const hits: Range[] = [];
  const pattern = new RegExp(phrase.replaceAll(/[$()*+.?[\\\]^{|}]/g, "\\$&"), "giu");
  for (const { index, 0: found } of phrase === "" ? [] : text.matchAll(pattern)) {
    if (hits.push({ start: index, end: index + found.length }) === MAX_HITS) break;
  }
  return hits;
}

/** A line ending is shown only when it is missing, or when it is what changed. */
function lineEnd({ end, partner }: DiffLine): Child {
  if (end === "") return span("aside", "no line end");
  return end === "\r\n" && partner?.end === "\n" && span("unseen", "\\r");
}

function painted(text: string, { start, end }: Range, { tokens, marks, hits }: Paint): Node {
  const edges = [...tokens, ...marks, ...hits].flatMap((range) => [
    boundary(text, range.start),
    boundary(text, range.end),
  ]);
  const cuts = [...new Set([...edges.filter((edge) => edge > start && edge < end), end])].toSorted((a, b) => a - b);
  return fragmentOf(
    cuts.map((cut, index) => {
      const from = cuts[index - 1] ?? start;
      const covers = (range: Range) => range.start < cut && range.end > from;
      const className = tokens.find(covers)?.className ?? "";
      const nodes = visibleNodes(text.slice(from, cut));
      if (hits.some(covers)) return element("mark", { className: "hit" }, nodes);
      if (marks.some(covers)) return element("mark", { className }, nodes);
      return className ? element("span", { className }, nodes) : fragmentOf(nodes);
    }),
  );
}

/** Moves an offset forward if it would split a surrogate pair. */
function boundary(text: string, at: number): number {
  return (text.codePointAt(at - 1) ?? 0) > 0xffff ? at + 1 : at;
}
