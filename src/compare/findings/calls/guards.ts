import { assignedValue, type Scope } from "./scope.js";
import type { Arm } from "../../../python/semantic/scope.js";
import type { Expression } from "../../../python/syntax/tree.js";
import { dottedName } from "../../../python/syntax/walk.js";

/** Whether a branch is skipped when its module is imported, as `if __name__ == "__main__":` is. */
export function isDormant(arm: Arm, scope: Scope): boolean {
  const { choice } = arm;
  if (!choice) return false;
  const find = () => {
    const truths = choice.kind === "if" ? choice.tests.map((test) => truthAtImport(test, scope)) : [];
    const settled = truths.indexOf(true);
    const isOuterDormant = isDormant(choice.parent, scope);
    return new Set(
      choice.arms.filter(
        (_, index) => isOuterDormant || truths[index] === false || (settled !== -1 && index > settled),
      ),
    );
  };
  return scope.model.remember(scope.frame, choice.arms, find, new Set()).has(arm);
}

/** The value of a condition while its module is imported, or undefined when its text does not show that. */
function truthAtImport(test: Expression, scope: Scope): boolean | undefined {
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

/** A module may define its own `TYPE_CHECKING`, to avoid importing `typing`. */
function isRedefined(name: Expression, { frame }: Scope): boolean {
  const last = frame.scope.bindings.get(dottedName(name) ?? "")?.at(-1);
  const value = last && assignedValue(last);
  return !!value && !(value.kind === "constant" && value.text === "False");
}

function comparesWithMain(operands: readonly Expression[]): boolean {
  const isMain = (one: Expression): boolean =>
    one.kind === "sequence" ? one.items.every(isMain) : one.kind === "string" && /^__(mp_)?main__$/.test(one.value);
  return operands.some((one) => dottedName(one) === "__name__") && operands.some(isMain);
}
