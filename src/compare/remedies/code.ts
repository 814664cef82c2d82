// Tells whether two definitions hold the same code, whatever their layout.
import type { Block, Deferred, Statement } from "../../python/syntax/tree.js";

/**
 * A piece of syntax as a text without its lines, comments and docstrings. Each word that is `blanked` is left out, so
 * that code can be compared across a rename.
 */
export function codeOf(syntax: unknown, blanked?: string): string {
  return JSON.stringify(syntax, (key, part: unknown) => {
    if (key === "line" || key === "docstring") return undefined;
    if (typeof part !== "object" || part === null) return part === blanked && key !== "kind" ? "" : part;
    if ("parse" in part) {
      const deferred = part as Deferred<Block | null>;
      const parsed = deferred.parse();
      // What could not be parsed is only the same where it is written the same.
      if (!parsed || parsed.problem) return deferred.text;
      return "statements" in parsed ? parsed.statements : parsed;
    }
    // The value of these statements is parsed when it is read, and is not among their own fields.
    const statement = part as Statement;
    if (statement.kind === "expression") return [statement.kind, statement.value];
    if (statement.kind !== "assign") return part;
    return [statement.kind, statement.targets, statement.operator, statement.annotation, statement.value];
  });
}
