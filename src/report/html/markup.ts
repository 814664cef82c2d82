/** HTML that we wrote. Only `html` makes it, so a plain string can never pass for it. */
class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export type { Markup };

/** Nothing is written for null, undefined and false. */
export type Content = Markup | string | number | false | null | undefined | readonly Content[];

/** A template whose values are escaped, for text and for quoted attributes alike. */
export function html(parts: TemplateStringsArray, ...values: readonly Content[]): Markup {
  return new Markup(parts.map((part, index) => part + sourceOf(values[index])).join(""));
}

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (content === null || content === undefined || content === false) return "";
  if (typeof content === "object") return content.map(sourceOf).join("");
  return String(content).replaceAll(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}
