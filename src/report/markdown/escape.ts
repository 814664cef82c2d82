// Escapes untrusted text, so that none of it becomes markup, a mention or a link.
import { shorten } from "../../model/text.js";
import { withoutCr } from "../fold/changed-lines.js";
import { type SentencePart, splitSentence } from "../sentence.js";
import { visible } from "../visible.js";
import type { Line } from "../wording/line.js";

// GitHub finds mentions, references, addresses, emoji and maths after parsing, so only a code span stops them.
const LINKABLE = /[@$`]|#\w|:\S|www\.|gh-\d|\b[\da-f]{7,40}\b/i;
const MARKUP = /[\\*_[\]<>&~#]/g;
const BLOCK_START = /^(?:[-+=]|\d{1,9}[.)](?= |$))/;
const MAX_SENTENCE_LENGTH = 1_000;
const MAX_LINE_LENGTH = 200;

export function inline(line: Line): string {
  const parts = line.flatMap((piece): (SentencePart | string)[] => {
    if (typeof piece === "string") return partsOf(piece);
    const { text, href } = piece;
    return href !== undefined && /^https?:\/\//.test(href) ? [link(join(partsOf(text)), href)] : partsOf(text);
  });
  return join(parts)
    .trim()
    .replace(BLOCK_START, (start) => `${start.slice(0, -1)}\\${start.slice(-1)}`);
}

/** A `|` splits a cell even in a code span, and parsers disagree about one that follows a backslash. */
export function cell(markdown: string): string {
  return markdown.replaceAll("\\|", "\\\\x7c").replaceAll("|", "\\|");
}

export function code(text: string): string {
  const content = escapeDependabot(visible(text)) || " ";
  const ticks = backticksAround(content, 1);
  const padding = /^[` ]|[` ]$/.test(content) && content.trim() !== "" ? " " : "";
  return ticks + padding + content + padding + ticks;
}

/** Inline code for a `<summary>`, where Markdown is not rendered. */
export function htmlCode(text: string): string {
  return `<code>${escapeDependabot(visible(text)).replaceAll(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`)}</code>`;
}

export function diffFence(lines: readonly string[], lineLength = MAX_LINE_LENGTH): string {
  return fence(
    "diff",
    lines.map((line) => shorten(withoutCr(line), lineLength)),
  );
}

export function fence(language: "diff" | "yaml", lines: readonly string[]): string {
  const content = escapeDependabot(lines.map(visible).join("\n"));
  const ticks = backticksAround(content, 3);
  return `${ticks}${language}\n${content}\n${ticks}\n\n`;
}

function link(markdown: string, href: string): string {
  const address = href.replaceAll(/[^\w.~:/?#@&=+,;%-]/g, (mark) => {
    return [...Buffer.from(mark)].map((byte) => `%${byte.toString(16).padStart(2, "0")}`).join("");
  });
  return `[${markdown}](${escapeDependabot(address, "%40")})`;
}

function partsOf(sentence: string): SentencePart[] {
  return splitSentence(shorten(sentence, MAX_SENTENCE_LENGTH));
}

/**
 * A plain string here is Markdown that is already escaped. Adjacent parts of one kind are merged first, so that no
 * markup forms where they join.
 */
function join(parts: readonly (SentencePart | string)[]): string {
  const words = merge(parts).flatMap((part): (SentencePart | string)[] => {
    if (typeof part === "string" || part.code || !LINKABLE.test(part.text)) return [part];
    return part.text.split(/([ \t])/).map((text) => ({ text, code: LINKABLE.test(text) }));
  });
  return merge(words)
    .map((part) => {
      if (typeof part === "string") return part;
      return part.code ? code(part.text) : part.text.replaceAll(MARKUP, "\\$&").replace(/!$/, "\\!");
    })
    .join("");
}

function merge(parts: readonly (SentencePart | string)[]): (SentencePart | string)[] {
  const merged: (SentencePart | string)[] = [];
  for (const part of parts) {
    const last = merged.at(-1);
    if (typeof part === "object" && part.text === "") continue;
    if (typeof part === "object" && typeof last === "object" && part.code === last.code) {
      merged[merged.length - 1] = { text: last.text + part.text, code: part.code };
    } else merged.push(part);
  }
  return merged;
}

function backticksAround(content: string, least: number): string {
  const longest = (content.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return "`".repeat(Math.max(least, longest + 1));
}

/** Dependabot obeys commands in a comment posted with a person's token, perhaps even inside a code span. */
function escapeDependabot(text: string, sign = "\\x40"): string {
  return text.replaceAll(/@(?=dependabot)/gi, sign);
}
