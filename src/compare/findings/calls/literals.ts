import type { Model } from "../../../python/semantic/model.js";
import type { Place } from "../../../python/semantic/frame.js";
import type { Argument, Call, Expression } from "../../../python/syntax/tree.js";
import { childrenOf } from "../../../python/syntax/walk.js";
import { absoluteName, assignedValue, placeOf, type Scope } from "./scope.js";

/** Stands for a part whose value is not known. */
export const UNKNOWN = "\0";
/** The most expressions that one evaluation visits, which cuts off long chains and cycles of names. */
const MAX_STEPS = 200;
const MAX_LENGTH = 2_000;

/** The text of an expression, as far as its literals determine it. The items of a list are joined by spaces. */
export function staticText(expression: Expression, scope: Scope): string {
  return textAt(expression, placeOf(expression, scope), scope.model, { steps: MAX_STEPS });
}

function textAt(expression: Expression, place: Place, model: Model, budget: { steps: number }): string {
  if (budget.steps-- <= 0) return UNKNOWN;
  const join = (parts: readonly Expression[], separator: string) =>
    parts
      .slice(0, MAX_STEPS)
      .map((part) => textAt(part, place, model, budget))
      .join(separator)
      .slice(0, MAX_LENGTH);
  switch (expression.kind) {
    case "string":
      return expression.value.slice(0, MAX_LENGTH);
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
      return textOfCall(expression, join);
    case "name": {
      const first = model.names.lookup(expression.name, place).sources.at(-1);
      const value = first && assignedValue(first.binding);
      return first && value ? textAt(value, { frame: first.frame, at: first.binding.at }, model, budget) : UNKNOWN;
    }
    default:
      return UNKNOWN;
  }
}

function textOfCall({ callee, arguments: list }: Call, join: (parts: readonly Expression[], by: string) => string) {
  const values = list.filter(({ keyword }) => keyword === null).map(({ value }) => value);
  if (callee.kind === "attribute") {
    const { object, name } = callee;
    const [only] = values;
    if (name === "join" && object.kind === "string" && only?.kind === "sequence") return join(only.items, object.value);
    if (values.length === 0 && ["split", "strip", "encode", "decode", "read"].includes(name)) return join([object], "");
    if (name === "format") return join([object, ...values], UNKNOWN);
  }
  // The result of the call is unknown, but its arguments still distinguish it from other calls.
  return UNKNOWN + join(values, UNKNOWN);
}

/** The value of `"literal"[::-1]`. */
export function reversed({ object, index }: Extract<Expression, { kind: "subscript" }>): string | null {
  const [, , step] = index.kind === "operation" && index.operator === ":" ? index.operands : [];
  const isBackwards = step?.kind === "operation" && step.operator === "-";
  return isBackwards && object.kind === "string"
    ? Array.from(object.value.slice(-MAX_LENGTH)).reverse().join("")
    : null;
}

/** The string value of an expression, or null unless all of it is known. */
export function literal(expression: Expression | undefined, scope: Scope): string | null {
  const text = expression && expression.kind !== "sequence" ? staticText(expression, scope) : UNKNOWN;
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
