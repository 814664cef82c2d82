import type { Clause, Outline } from "../../../python/syntax/outline.js";
import { isDocstring } from "../text/reading.js";

/** A function or method, or a logical line that lies in none. */
export interface Part {
  readonly kind: "function" | "line";
  /** A function's name; "" for a line. */
  readonly name: string;
  readonly line: number;
  /** A function's body, or the line. Of a `def` or `class` line, what follows the name. */
  readonly text: string;
  /** Equal for parts that read the same and stand under the same headers. */
  readonly key: string;
  readonly classes: readonly { readonly name: string; readonly line: number }[];
}

const KEY_CONTEXT = 400;
const DEFINED_NAME = /^[\s\\]*([\w\x80-\uffff]*)/;

/** Cuts a module into parts by indentation alone, which costs far less than parsing it. Null when it nests too deep. */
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
      // An `else` means what its `if` leaves.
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

/** The line numbers that parts cover, with those of the classes around them. A function counts as its first. */
export function linesOf(parts: readonly Part[]): Set<number> {
  const lines = new Set<number>();
  for (const { kind, line, text, classes } of parts) {
    const count = kind === "line" ? text.split("\n").length : 1;
    for (let offset = 0; offset < count; offset++) lines.add(line + offset);
    for (const each of classes) lines.add(each.line);
  }
  return lines;
}

/** The name by which other code runs a function. A constructor or other special method goes by its class's. */
export function nameInCalls({ name, classes }: Part): string {
  return (name.startsWith("__") && classes.at(-1)?.name) || name;
}
