import type { Sentence } from "../../model/text.js";
import { splitSentence } from "../sentence.js";
import { jsonEscape, replaceInvisible, visible } from "../visible.js";

/** Trusted HTML. Only this module can create it, so a plain string can never be mistaken for it. */
class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export type { Markup };

/** Nothing is written for null, undefined and false. */
export type Content = Markup | string | number | false | null | undefined | readonly Content[];

/** A template tag that escapes HTML and invisible characters in its values, for both text and quoted attributes. */
export function html(parts: TemplateStringsArray, ...values: readonly Content[]): Markup {
  return new Markup(parts.map((part, index) => part.replaceAll(/\n +/g, "\n") + sourceOf(values[index])).join(""));
}

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (content === null || content === undefined || content === false) return "";
  if (typeof content === "object") return content.map(sourceOf).join("");
  return visible(String(content)).replaceAll(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

export function code(text: string): Markup {
  return html`<code>${text}</code>`;
}

export function sentence(text: Sentence): Content {
  return splitSentence(text).map((part) => (part.code ? code(part.text) : part.text));
}

export function joined(items: readonly Content[], separator: string): Content {
  return items.map((item, index) => [index > 0 && separator, item]);
}

/** Embeds our own script or styles unchanged, since the Content Security Policy allows them by their hash. */
export function inlineAsset(tag: "script" | "style", source: string): Markup {
  return new Markup(`<${tag}>${source}</${tag}>`);
}

/**
 * Embeds JSON for the page's script. `<` is escaped so that it cannot close the element, and so are invisible
 * characters.
 */
export function dataBlock(id: string, value: unknown): Markup {
  // It is escaped in pieces to bound memory. A surrogate pair that is split is escaped as two halves, which JSON
  // rejoins.
  const escape = (piece: string) => replaceInvisible(piece.replaceAll("<", "\\u003c"), jsonEscape);
  const json = JSON.stringify(value).replaceAll(/[^]{1,20000}/g, escape);
  return new Markup(`<script type="application/json" id="${sourceOf(id)}">${json}</script>\n`);
}
