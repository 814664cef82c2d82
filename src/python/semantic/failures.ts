// Finds what a statement raises for a missing name or a mismatched call. This decides whether a `try` import succeeds.
import { importedModule } from "../syntax/imports.js";
import type { Expression, Handler } from "../syntax/tree.js";
import { lastWord } from "../syntax/walk.js";
import type { Frame, Place } from "./frame.js";
import type { Lookup } from "./lookup.js";
import type { Model } from "./model.js";
import { expressionsIn, type Step } from "./scope.js";
import { isExternal, onlyString } from "./values.js";

export interface Failure {
  /** The name of a builtin exception. */
  readonly error: string;
  /** False for an import whose source is not available, and which therefore may or may not fail. */
  readonly isSure: boolean;
}

const PARENTS = new Map([
  ["ModuleNotFoundError", "ImportError"],
  ["KeyError", "LookupError"],
]);

export function catches({ types }: Handler, error: string): boolean {
  const names = [error, PARENTS.get(error), "Exception", "BaseException"];
  return types.length === 0 || types.some((type) => names.includes(lastWord(type)));
}

export function failureOf(step: Step, frame: Frame, model: Model): Failure | null {
  const { statement, at } = step;
  const failing = (error: string) => (lookup: Lookup) => {
    return lookup.status === "found" ? [] : { error, isSure: lookup.status === "missing" };
  };
  let failures: Failure[];
  if (statement.kind === "import") {
    const modules = statement.names.map(({ name }) => model.modules.import(name, frame.module));
    failures = modules.flatMap(failing("ModuleNotFoundError"));
  } else if (statement.kind === "from") {
    const module = model.modules.import(importedModule(statement, frame.module), frame.module);
    const names = statement.names.filter(({ name }) => name !== "*" && module.status === "found");
    const imported = names.map(({ name }) => model.modules.importName(statement, name, frame.module));
    failures = [...[module].flatMap(failing("ModuleNotFoundError")), ...imported.flatMap(failing("ImportError"))];
  } else {
    const read = statement.kind === "assign" ? (statement.value ? [statement.value] : []) : expressionsIn(step);
    const error = firstError(read, { frame, at }, model);
    failures = error ? [{ error, isSure: true }] : [];
  }
  return failures.find(({ isSure }) => isSure) ?? failures[0] ?? null;
}

function firstError(expressions: readonly Expression[], place: Place, model: Model): string | null {
  for (const expression of expressions) {
    const always = model.expressions.children(expression, place).filter(([, inner]) => inner === place);
    const error =
      firstError(
        always.map(([child]) => child),
        place,
        model,
      ) ?? errorOf(expression, place, model);
    if (error) return error;
  }
  return null;
}

function errorOf(expression: Expression, place: Place, model: Model): string | null {
  if (expression.kind === "name")
    return PYTHON_2_NAMES.has(expression.name) && isBuiltin(expression, place, model) ? "NameError" : null;
  if (expression.kind !== "attribute" && expression.kind !== "subscript" && expression.kind !== "call") return null;
  const objects = model.evaluate(expression.kind === "call" ? expression.callee : expression.object, place);
  if (objects.length === 0) return null;
  if (expression.kind === "attribute") {
    const isMissing = objects.every((object) => model.attributes.get(object, expression.name).status === "missing");
    return isMissing ? "AttributeError" : null;
  }
  if (expression.kind === "subscript") return model.evaluate(expression, place).length === 0 ? "KeyError" : null;
  const passed = model.calls.argumentsOf(expression, place);
  if (objects.every((callee) => isExternal(callee, /^(?:getattr|__import__|importlib\.import_module)$/))) {
    const isNamed = passed.positional.some(({ values }) => onlyString(values()) !== null);
    if (!isNamed || model.evaluate(expression, place).length > 0) return null;
    return objects.some((callee) => isExternal(callee, "getattr")) ? "AttributeError" : "ModuleNotFoundError";
  }
  // Checking the arguments parses the callee, so it is done only where a handler names `TypeError`.
  const catchesTypeError = model.conditions
    .handlerFor("TypeError", place)
    ?.types.some((type) => lastWord(type) === "TypeError");
  const isRefused =
    catchesTypeError && objects.every((callee) => model.signatures.match(callee, passed)?.problems.length);
  return isRefused ? "TypeError" : null;
}

const PYTHON_2_NAMES = new Set("basestring unicode unichr long xrange raw_input file buffer cmp reduce".split(" "));

function isBuiltin(name: Expression, place: Place, model: Model): boolean {
  return model.evaluate(name, place).every((value) => isExternal(value, lastWord(name)));
}
