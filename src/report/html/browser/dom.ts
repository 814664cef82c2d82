import { splitSentence } from "../../sentence.js";
import type { Sentence } from "../../../model/text.js";
import { replaceInvisible, visible } from "../../visible.js";

export type Child = Node | string | false | null | undefined;

/** Strings become text nodes. Nothing in the page's script parses HTML. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  children: readonly Child[] = [],
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(fragmentOf(children));
  return made;
}

export function fragmentOf(children: readonly Child[]): DocumentFragment {
  const fragment = document.createDocumentFragment();
  for (const child of children) if (child) fragment.append(child);
  return fragment;
}

export function span(className: string, text: string): HTMLElement {
  return element("span", { className }, [text]);
}

/** Finds an element that the renderer always writes, and throws if it is missing. */
export function byId<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} with the id ${id}`);
  return found;
}

export function closest(target: EventTarget | null, selector: string): HTMLElement | null {
  return target instanceof Element ? target.closest(selector) : null;
}

export function inPieces<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

/** Renders untrusted text. Escapes get their own style, so that they differ from the same characters typed out. */
export function visibleNodes(text: string): Child[] {
  // Line feeds in the text are escaped too, so every one that remains is a separator added here.
  const pieces = replaceInvisible(text, (character) => `\n${visible(character)}\n`).split("\n");
  return pieces.map((piece, index) => (index % 2 === 1 ? span("unseen", piece) : piece));
}

export function sentenceNodes(sentence: Sentence): Child[] {
  return splitSentence(sentence).map(({ text, code }) => (code ? element("code", {}, [text]) : text));
}
