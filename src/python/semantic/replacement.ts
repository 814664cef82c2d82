// A module may replace itself in `sys.modules` with another object, which then provides its names.
//
//     sys.modules[__name__] = Lazy({".http": ["Client"]})
//     install(__name__, {".http": ["Client"]})             # where `install` does the same
import type { Expression, Statement } from "../syntax/tree.js";
import { dottedName } from "../syntax/walk.js";
import { mayContain, statementMayContain } from "./filters.js";
import type { Frame } from "./frame.js";
import type { Model } from "./model.js";
import type { Step } from "./scope.js";

/** The expression that creates the replacement object, or that gives the module a new class. */
export function replacementOf(module: Frame, model: Model): Expression | null {
  for (const step of mayContain(module.module.text(), "__name__") ? module.scope.steps : []) {
    const { statement } = step;
    if (statement.kind === "assign" && replacedModules(statement).includes("__name__")) return statement.value;
    if (statement.kind === "expression" && delegates(step, module, model)) return statement.value;
  }
  return null;
}

/** The `key` of each `sys.modules[key]` that a statement sets, or sets the class of. */
function replacedModules(statement: Statement): (string | null)[] {
  return (statement.kind === "assign" ? statement.targets : []).flatMap((target) => {
    const entry = target.kind === "attribute" && target.name === "__class__" ? target.object : target;
    return entry.kind === "subscript" && dottedName(entry.object) === "sys.modules" ? [dottedName(entry.index)] : [];
  });
}

/** Whether a statement passes `__name__` to a function that sets that entry of `sys.modules`. */
function delegates({ statement, at }: Step, frame: Frame, model: Model): boolean {
  const call = statement.kind === "expression" && statementMayContain(statement, "__name__") ? statement.value : null;
  const [first] = call?.kind === "call" ? call.arguments : [];
  if (call?.kind !== "call" || !first || dottedName(first.value) !== "__name__") return false;
  return model.evaluate(call.callee, { frame, at }).some((callee) => {
    const { target, parameters } = model.signatures.of(callee) ?? {};
    const key = parameters?.positional[0]?.name;
    const steps = target?.kind === "function" ? model.bodyOf(target).scope.steps : [];
    return key !== undefined && steps.some((step) => replacedModules(step.statement).includes(key));
  });
}
