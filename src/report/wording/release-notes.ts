// Release notes come as Markdown, reStructuredText or plain text. They are shown as text in every format, so all that
// is kept of their markup is the division into headings, items and paragraphs.
import type { PackageReview } from "../../model/review.js";
import type { ReleaseNote } from "../../model/source.js";
import type { Sentence } from "../../model/text.js";
import { counted } from "./figures.js";

export interface NoteBlock {
  readonly kind: "heading" | "item" | "paragraph";
  /** The package's own words. */
  readonly text: Sentence;
}

const ITEM = /^\s*[-*+•]\s+/;
const HEADING = /^(?:#{1,6}\s+(.*)|\*\*([^*]+)\*\*:?)$/;
const UNDERLINE = /^([-=~^+*"'`#_])\1{2,}$/;
/** Link targets, comments and fences, which say nothing without their markup. */
const NO_TEXT = /^(?:\.\. _|\[[^\]]+\]:\s|<!--.*-->$|```)/;
/** Bounds the patterns below. No format shows more of one block. */
const BLOCK_LENGTH = 1_000;

export function notesTitle({ releaseNotes }: PackageReview): string {
  return releaseNotes.length > 1 ? `Release notes, ${counted(releaseNotes.length, "version")}` : "Release notes";
}

export function blocksOf({ text }: ReleaseNote): NoteBlock[] {
  const blocks: { kind: NoteBlock["kind"]; text: string }[] = [];
  let open: (typeof blocks)[number] | undefined;
  for (const raw of text.split(/\r?\n/)) {
    const line = raw.trim();
    const heading = HEADING.exec(line);
    if (UNDERLINE.test(line) && open?.kind === "paragraph") open.kind = "heading";
    if (heading) blocks.push({ kind: "heading", text: heading[1] ?? heading[2] ?? "" });
    if (line === "" || heading || UNDERLINE.test(line) || NO_TEXT.test(line)) open = undefined;
    else if (ITEM.test(line)) blocks.push((open = { kind: "item", text: line.replace(ITEM, "") }));
    else if (open) open.text += ` ${line}`;
    else blocks.push((open = { kind: "paragraph", text: line }));
  }
  return blocks
    .map((block) => ({ kind: block.kind, text: withoutMarkup(block.text) }))
    .filter((block) => block.text !== "");
}

function withoutMarkup(text: string): Sentence {
  return (text.length > BLOCK_LENGTH ? `${text.slice(0, BLOCK_LENGTH)}…` : text)
    .replaceAll(/!?\[([^\]]*)\]\([^)]*\)/g, "$1")
    .replaceAll(/`([^`<]+?) *<[^`>]*>`_{1,2}/g, "$1")
    .replaceAll(/:(?:issue|pr|pull|gh):`#?([^`]+)`/g, "#$1")
    .replaceAll(/(?::\w+){1,2}:`~?/g, "`")
    .replaceAll("``", "`")
    .replaceAll(/\*\*([^*`]+)\*\*/g, "$1")
    .trim();
}
