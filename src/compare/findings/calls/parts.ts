import type { Clause, Outline } from "../../../python/syntax/outline.js";
import { isDocstring } from "../text/reading.js";

/** A function or method, or a logical line outside any function. */
export interface Part {
  readonly kind: "function" | "line";
  /** A function's name; "" for a line. */
  readonly name: string;
  readonly line: number;
  /** A function's body, or the line's text. For a `def` or `class` line, this is the text after the name. */
  readonly text: string;
  /** Equal for parts that have the same text and are nested under the same headers (`if`, `class` and so on). */
  readonly key: string;
  readonly classes: readonly { readonly name: string; readonly line: number }[];
}

const KEY_CONTEXT = 400;
const DEFINED_NAME = /^[\s\\]*([\w\x80-\uffff]*)/;

/** Splits a module into parts by indentation alone, which is much cheaper than parsing. Null if it nests too deeply. */
export function splitIntoParts(outline: Outline): Part[] | null {
  if (outline.tooDeep) return null;
  const parts: Part[] = [];

  function visit(clauses: readonly Clause[], context: string, classes: Part["classes"]): void {
    let opening = "";
    for (const { keyword, head, inline, below } of clauses) {
      const { line } = head;
      const [named = "", name = ""] = (/^(def|class)$/.test(keyword) && DEFINED_NAME.exec(head.text)) || [];
      const text = `${keyword === "@" ? "@" : ""}${head.text.slice(named.length)}`;
      const header = `${keyword} ${head.text.slice(0, KEY_CONTEXT)}`;
      // The meaning of an `elif` or `else` depends on the conditions before it, so its key includes them.
      opening = keyword === "elif" || keyword === "else" ? (opening + header).slice(0, KEY_CONTEXT) : header;
      const inner = (context + opening).slice(0, KEY_CONTEXT);
      if (!isDocstring(text)) parts.push({ kind: "line", name: "", line, text, key: context + name + text, classes });
      if (keyword === "def") {
        const body = inline?.text ?? outline.text(below);
        parts.push({ kind: "function", name, line, text: body, key: inner + body, classes });
        continue;
      }
      const within = keyword === "class" ? [...classes, { name, line }] : classes;
      if (inline) parts.push({ kind: "line", name: "", ...inline, key: inner + inline.text, classes: within });
      if (below.first < below.end) visit(outline.clauses(below, keyword === "match"), inner, within);
    }
  }

  visit(outline.clauses(outline.whole), "", []);
  return parts;
}

/** The line numbers of these parts and of their enclosing `class` lines. A function counts only as its first line. */
export function linesOf(parts: readonly Part[]): Set<number> {
  const lines = new Set<number>();
  for (const { kind, line, text, classes } of parts) {
    const count = kind === "line" ? text.split("\n").length : 1;
    for (let offset = 0; offset < count; offset++) lines.add(line + offset);
    for (const each of classes) lines.add(each.line);
  }
  return lines;
}

/** The name by which other code calls a function. For a constructor or other special method, that is the class name. */
export function nameInCalls({ name, classes }: Part): string {
  return (name.startsWith("__") && classes.at(-1)?.name) || name;
}
