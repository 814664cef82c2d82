import type { Expression } from "../../../python/syntax/tree.js";
import { dottedName } from "../../../python/syntax/walk.js";
import type { Scope } from "./scope.js";

/** What a condition comes to while its module is imported; undefined when that is not plain from its text. */
export function truthAtImport(test: Expression, scope: Scope): boolean | undefined {
  if (test.kind === "constant") return ["False", "None", "0"].includes(test.text) ? false : undefined;
  if (/(^|\.)TYPE_CHECKING$/.test(dottedName(test) ?? "")) return isRedefined(test, scope) ? undefined : false;
  if (test.kind !== "operation") return undefined;

  const { operator, operands } = test;
  if (operator === "not" || operator === "and" || operator === "or") {
    const truths = operands.map((operand) => truthAtImport(operand, scope));
    if (operator === "not") return truths[0] === undefined ? undefined : !truths[0];
    const decisive = operator === "or";
    return truths.includes(decisive) ? decisive : truths.includes(undefined) ? undefined : !decisive;
  }
  // A build runs `setup.py` as the main program.
  if (scope.module.runsOn === "build" || !comparesWithMain(operands)) return undefined;
  if (operator === "==" || operator === "is" || operator === "in") return false;
  return operator === "!=" || operator === "not in" || undefined;
}

/** A module may set its own `TYPE_CHECKING`, to spare the import of `typing`. */
function isRedefined(name: Expression, { bindings }: Scope): boolean {
  const last = bindings.get(dottedName(name) ?? "")?.at(-1);
  return last?.kind === "value" && !(last.value.kind === "constant" && last.value.text === "False");
}

function comparesWithMain(operands: readonly Expression[]): boolean {
  const isMain = (one: Expression): boolean =>
    one.kind === "sequence" ? one.items.every(isMain) : one.kind === "string" && /^__(mp_)?main__$/.test(one.value);
  return operands.some((one) => dottedName(one) === "__name__") && operands.some(isMain);
}
