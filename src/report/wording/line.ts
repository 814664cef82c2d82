import type { Sentence } from "../../model/text.js";

/** Words with an address. A format without links, or a link without an address, shows the words alone. */
interface Link {
  readonly text: Sentence;
  readonly href: string | undefined;
}

/** Something that a report says, in no format yet. */
export type Line = readonly (Sentence | Link)[];

export function joinLines(lines: readonly Line[], separator: string): Line {
  return lines.flatMap((line, index) => (index === 0 ? line : [separator, ...line]));
}

export function capitalise(sentence: Sentence): Sentence {
  return sentence.charAt(0).toUpperCase() + sentence.slice(1);
}
