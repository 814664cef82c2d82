// Tells whether two definitions hold the same code, whatever their layout.
import type { Block, Deferred, Statement } from "../../python/syntax/tree.js";
import { expressionsOf } from "../../python/syntax/walk.js";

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
    return partsOf(part as Statement);
  });
}

/** What these statements parse when it is read is not among their own fields. */
function partsOf(statement: Statement): unknown {
  switch (statement.kind) {
    case "expression":
    case "return":
    case "raise":
      return [statement.kind, expressionsOf(statement)];
    case "assign":
      return [statement.kind, statement.targets, statement.operator, statement.annotation, statement.value];
    case "def":
      return [statement.kind, statement.name, statement.decorators, statement.signature, statement.body];
    case "class":
      return [statement.kind, statement.name, statement.decorators, statement.bases, statement.body];
    default:
      return statement;
  }
}
