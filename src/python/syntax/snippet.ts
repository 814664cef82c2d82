import type { SyntaxNode } from "./grammar.js";

/** The text that a small tree was parsed from, and its place in the file. */
export class Snippet {
  readonly #text: string;
  readonly #firstLine: number;
  readonly #newlines: number[] = [];

  constructor(text: string, firstLine: number) {
    this.#text = text;
    this.#firstLine = firstLine;
    for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) this.#newlines.push(at);
  }

  text(node: SyntaxNode): string {
    return this.#text.slice(node.start, node.end);
  }

  name(node: SyntaxNode): string {
    return normalizeIdentifier(this.text(node));
  }

  dottedName(node: SyntaxNode): string {
    return node.children.map((part) => this.name(part)).join(".");
  }

  line(node: SyntaxNode): number {
    let low = 0;
    let high = this.#newlines.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#newlines[middle] ?? Infinity) < node.start) low = middle + 1;
      else high = middle;
    }
    return this.#firstLine + low;
  }
}

/** Python reads `ｅｘｅｃ` as `exec` (PEP 3131). */
export function normalizeIdentifier(text: string): string {
  return /[\x80-\uffff]/.test(text) ? text.normalize("NFKC") : text;
}
