import type { Model } from "../../../python/semantic/model.js";
import type { Place } from "../../../python/semantic/frame.js";
import type { Argument, Call, Expression } from "../../../python/syntax/tree.js";
import { childrenOf } from "../../../python/syntax/walk.js";
import { absoluteName, assignedValue, placeOf, type Scope } from "./scope.js";

/** Stands for a part whose value is not known. */
export const UNKNOWN = "\0";
/** The expressions looked at for one answer, which keeps chains and cycles of names short. */
const MOST_STEPS = 200;
const MOST_LENGTH = 2_000;

/** The text that an expression spells, as far as its literals tell. The items of a list are joined by spaces. */
export function spell(expression: Expression, scope: Scope): string {
  return spellAt(expression, placeOf(expression, scope), scope.model, { steps: MOST_STEPS });
}

function spellAt(expression: Expression, place: Place, model: Model, budget: { steps: number }): string {
  if (budget.steps-- <= 0) return UNKNOWN;
  const join = (parts: readonly Expression[], separator: string) =>
    parts
      .slice(0, MOST_STEPS)
      .map((part) => spellAt(part, place, model, budget))
      .join(separator)
      .slice(0, MOST_LENGTH);
  switch (expression.kind) {
    case "string":
      return expression.value.slice(0, MOST_LENGTH);
    case "template":
      return join(expression.parts, "");
    case "sequence":
      return join(expression.items, " ");
    case "starred":
      return join(childrenOf(expression), "");
    case "operation":
      return ["+", "%", "/"].includes(expression.operator) ? join(expression.operands, "") : UNKNOWN;
    case "subscript":
      return reversed(expression) ?? UNKNOWN;
    case "call":
      return spellCall(expression, join);
    case "name": {
      const first = model.names.lookup(expression.name, place).sources.at(-1);
      const value = first && assignedValue(first.binding);
      return first && value ? spellAt(value, { frame: first.frame, at: first.binding.at }, model, budget) : UNKNOWN;
    }
    default:
      return UNKNOWN;
  }
}

function spellCall({ callee, arguments: list }: Call, join: (parts: readonly Expression[], by: string) => string) {
  const values = list.filter(({ keyword }) => keyword === null).map(({ value }) => value);
  if (callee.kind === "attribute") {
    const { object, name } = callee;
    const [only] = values;
    if (name === "join" && object.kind === "string" && only?.kind === "sequence") return join(only.items, object.value);
    if (values.length === 0 && ["split", "strip", "encode", "decode", "read"].includes(name)) return join([object], "");
    if (name === "format") return join([object, ...values], UNKNOWN);
  }
  // What a call makes of its arguments is not known, but they still tell one call from another.
  return UNKNOWN + join(values, UNKNOWN);
}

/** The value of `"literal"[::-1]`. */
export function reversed({ object, index }: Extract<Expression, { kind: "subscript" }>): string | null {
  const [, , step] = index.kind === "operation" && index.operator === ":" ? index.operands : [];
  const isBackwards = step?.kind === "operation" && step.operator === "-";
  return isBackwards && object.kind === "string"
    ? Array.from(object.value.slice(-MOST_LENGTH)).reverse().join("")
    : null;
}

/** The string that an expression is, when all of it is known. */
export function literal(expression: Expression | undefined, scope: Scope): string | null {
  const text = expression && expression.kind !== "sequence" ? spell(expression, scope) : UNKNOWN;
  return text.includes(UNKNOWN) ? null : text;
}

/** The module that `__import__`, `import_module` or the like gives for these arguments. */
export function importedBy(api: string, list: readonly Argument[], scope: Scope): string | null {
  const name = literal(list[0]?.value, scope);
  if (name === null) return null;
  if (api.endsWith("__import__")) {
    const hasFromList = list.length > 3 || list.some(({ keyword }) => keyword === "fromlist");
    return hasFromList ? name : (name.split(".", 1)[0] ?? name);
  }
  const relative = name.replace(/^\.+/, "");
  return absoluteName(scope.module, name.length - relative.length, relative);
}
