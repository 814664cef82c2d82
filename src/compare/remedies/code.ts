// Normalizes code, so that two definitions can be compared regardless of layout.
import type { Block, Deferred, Statement } from "../../python/syntax/tree.js";
import { expressionsOf } from "../../python/syntax/walk.js";

/**
 * Serializes syntax without line numbers, comments and docstrings. Every occurrence of the name `blanked` is left out,
 * so that code can be compared across a rename.
 */
export function normalizedCode(syntax: unknown, blanked?: string): string {
  return JSON.stringify(syntax, (key, part: unknown) => {
    if (key === "line" || key === "docstring") return undefined;
    if (typeof part !== "object" || part === null) return part === blanked && key !== "kind" ? "" : part;
    if ("parse" in part) {
      const deferred = part as Deferred<Block | null>;
      const parsed = deferred.parse();
      // Code that could not be parsed is compared by its source text.
      if (!parsed || parsed.problem) return deferred.text;
      return "statements" in parsed ? parsed.statements : parsed;
    }
    return partsOf(part as Statement);
  });
}

/** These statements parse their parts lazily, so the parts are not own properties and must be listed here. */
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
