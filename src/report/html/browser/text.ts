import { splitSentence } from "../../sentence.js";
import type { Sentence } from "../../../model/text.js";
import { replaceUnseen, visible } from "../../visible.js";
import { type Child, element, span } from "./dom.js";

/** Other people's text. Escapes are set apart, so that they cannot be taken for the same letters typed out. */
export function visibleNodes(text: string): Child[] {
  // A line feed is itself unseen, so afterwards each one is ours.
  const pieces = replaceUnseen(text, (character) => `\n${visible(character)}\n`).split("\n");
  return pieces.map((piece, index) => (index % 2 === 1 ? span("unseen", piece) : piece));
}

export function sentenceNodes(sentence: Sentence): Child[] {
  return splitSentence(sentence).map(({ text, code }) => (code ? element("code", {}, [text]) : text));
}
