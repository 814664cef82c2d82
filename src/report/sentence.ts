import type { Sentence } from "../model/text.js";
import { visible } from "./visible.js";

export interface SentencePart {
  /** Invisible characters are already escaped, but the text is not yet escaped for any output format. */
  readonly text: string;
  readonly code: boolean;
}

/** Splits a sentence into prose and quoted text. A backtick without a partner is prose. */
export function splitSentence(sentence: Sentence): SentencePart[] {
  const pieces = visible(sentence).split("`");
  if (pieces.length % 2 === 0) pieces.push(pieces.splice(-2).join("`"));
  return pieces.map((text, index) => ({ text, code: index % 2 === 1 })).filter(({ text }) => text !== "");
}
