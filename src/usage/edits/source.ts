// A file's text with its concrete syntax tree, which gives the position of each token.
import { append } from "../../model/group.js";
import type { SyntaxNode } from "../../python/syntax/grammar.js";

/** Puts `text` in place of the characters from `start` up to `end`. */
export interface Splice {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** The splices that fix a use, or a clause that says why it cannot be fixed. */
export type Outcome = readonly Splice[] | string;

export class Source {
  /** The text, with "\n" line endings. */
  readonly text: string;
  readonly #lineStarts = [0];
  readonly #byType = new Map<string, SyntaxNode[]>();
  readonly #parents = new Map<SyntaxNode, SyntaxNode>();

  constructor(text: string, root: SyntaxNode) {
    this.text = text;
    for (const { index } of text.matchAll(/\n/g)) this.#lineStarts.push(index + 1);
    const nodes = [root];
    for (const node of nodes) {
      append(this.#byType, node.type, node);
      for (const child of node.children) {
        this.#parents.set(child, node);
        nodes.push(child);
      }
    }
  }

  all(type: string): readonly SyntaxNode[] {
    return this.#byType.get(type) ?? [];
  }

  parentOf(node: SyntaxNode): SyntaxNode | undefined {
    return this.#parents.get(node);
  }

  /** The functions and classes around a node, the innermost first, and then the module. */
  scopesOf(node: SyntaxNode): SyntaxNode[] {
    const scopes = [];
    for (let outer = this.parentOf(node); outer; outer = this.parentOf(outer))
      if (/^(?:module|function_definition|class_definition)$/.test(outer.type)) scopes.push(outer);
    return scopes;
  }

  textOf({ start, end }: SyntaxNode): string {
    return this.text.slice(start, end);
  }

  /** A dotted name's text, without the spaces and line continuations that may be between its parts. */
  nameOf(node: SyntaxNode): string {
    return this.textOf(node).replaceAll(/[\s\\]/g, "");
  }

  /** The offset at which a line starts. Lines are counted from 1. */
  startOf(line: number): number {
    return this.#lineStarts[line - 1] ?? this.text.length + 1;
  }

  endOf(line: number): number {
    return this.startOf(line + 1) - 1;
  }

  lineAt(offset: number): number {
    let [low, high] = [1, this.#lineStarts.length];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.startOf(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** The text before a node on its first line, and after it on its last. */
  around({ start, end }: SyntaxNode): { before: string; after: string } {
    return {
      before: this.text.slice(this.startOf(this.lineAt(start)), start),
      after: this.text.slice(end, this.endOf(this.lineAt(end))),
    };
  }
}

export function replace({ start, end }: Pick<SyntaxNode, "start" | "end">, text: string): Splice {
  return { start, end, text };
}

/** `splices` are in order, and do not overlap. */
export function spliced(text: string, splices: readonly Splice[], start = 0, end = text.length): string {
  const parts = splices.map(
    (splice, index) => text.slice(splices[index - 1]?.end ?? start, splice.start) + splice.text,
  );
  return parts.join("") + text.slice(splices.at(-1)?.end ?? start, end);
}
