// Finds the keyword argument that replaces an old one, as `allowed_methods` replaces `method_whitelist` here:
//
//     def __init__(self, allowed_methods=None, method_whitelist=_Default):
//         if method_whitelist is not _Default: allowed_methods = method_whitelist
import type { Model } from "../../python/semantic/model.js";
import type { CallSignature } from "../../python/semantic/signatures.js";
import type { Expression, FunctionDefinition } from "../../python/syntax/tree.js";
import { dottedName, lastWord } from "../../python/syntax/walk.js";
import { normalizedCode } from "./code.js";
import type { Replacement } from "./replacements.js";

/** `model` is the model of the release that `before` belongs to. */
export function keywordFor(
  parameter: string,
  before: CallSignature,
  after: CallSignature,
  model: Model,
): Replacement | undefined {
  const { target } = before;
  if (target.node.kind !== "def") return undefined;
  const isAccepted = (name: string) =>
    name !== parameter && (after.parameters.named(name)?.kind ?? "positional-only") !== "positional-only";
  const assignedFromOld = [...model.bodyOf(target).scope.bindings].flatMap(([name, bindings]) => {
    const isAssignedFromOld =
      before.parameters.named(name) &&
      bindings.some((one) => one.kind === "assign" && one.path.length === 0 && reads(one.source.value, parameter));
    return isAssignedFromOld ? name : [];
  });
  const [name, ...others] = [
    ...new Set([...assignedFromOld, ...target.node.decorators.flatMap((one) => mappedBy(one, parameter))]),
  ].filter(isAccepted);
  if (name !== undefined) return others.length === 0 ? { name, isProved: true } : undefined;

  const successor = after.parameters.all[before.parameters.position(parameter) ?? -1]?.name;
  const isRenamed =
    successor !== undefined &&
    isAccepted(successor) &&
    !before.parameters.named(successor) &&
    !after.parameters.named(parameter);
  if (!isRenamed || after.target.node.kind !== "def") return undefined;
  const isSame = normalizedCode(target.node.body, parameter) === normalizedCode(after.target.node.body, successor);
  if (!isSame || target.node.body.parse().statements.length === 0) return undefined;
  const [was, is] = [typeAndDefault(target.node, parameter), typeAndDefault(after.target.node, successor)];
  const takesSame = was.type && is.type ? was.type === is.type : was.default === is.default;
  return takesSame ? { name: successor, isProved: true } : undefined;
}

/** Whether `value` reads the parameter, as `old`, `kwargs["old"]` or `kwargs.pop("old")`. */
function reads(value: Expression | null, parameter: string): boolean {
  if (!value) return false;
  const key =
    value.kind === "subscript"
      ? value.index
      : value.kind === "call" && /^(?:pop|get)$/.test(lastWord(value.callee))
        ? value.arguments[0]?.value
        : null;
  return dottedName(value) === parameter || (key?.kind === "string" && key.value === parameter);
}

/**
 * The new name in `@renamed("old", "new")`, `@renamed(old="new")` or `@renamed({"old": "new"})`. The first form is
 * ignored if it has a further argument that may convert the value.
 */
function mappedBy(decorator: Expression, parameter: string): string[] {
  if (decorator.kind !== "call" || !/deprecat|renam|alias/i.test(lastWord(decorator.callee))) return [];
  const text = (one: Expression | null | undefined) => (one?.kind === "string" ? one.value : "");
  const [first, second, third] = decorator.arguments;
  if (text(first?.value) === parameter)
    return third && third.value.kind !== "string" && third.keyword !== "stacklevel" ? [] : [text(second?.value)];
  return decorator.arguments.flatMap(({ keyword, value }) => {
    if (value.kind === "dict")
      return value.entries.flatMap((entry) => (text(entry.key) === parameter ? text(entry.value) : []));
    return keyword === parameter ? text(value) : [];
  });
}

/**
 * A parameter's annotation and default. A new parameter that accepts different values is not a rename of the old one.
 */
function typeAndDefault({ signature }: FunctionDefinition, name: string): { type?: string; default: string } {
  const { annotation, default: value } = signature.parse()?.parameters.find((one) => one.name === name) ?? {};
  return { ...(annotation && { type: normalizedCode(annotation) }), default: normalizedCode(value ?? null) };
}
