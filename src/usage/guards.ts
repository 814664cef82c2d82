// Decides whether a broken line is guarded: it does not run with the new release, or its error is handled.
import { hasSource } from "../python/semantic/values.js";
import { MAYBE, NEVER, RARE } from "../python/semantic/conditions.js";
import type { Place } from "../python/semantic/frame.js";
import type { Model } from "../python/semantic/model.js";
import { type Flow, flowsTo, isForTyping } from "../python/semantic/scope.js";
import type { Call, Expression, Handler } from "../python/syntax/tree.js";
import { descendants, dottedName, lastWord } from "../python/syntax/walk.js";

export type Reachability = "never" | "rarely" | "plainly";

/** A condition that cannot be evaluated is taken for a version check if it mentions one of these names. */
const VERSION_CHECK_NAMES = /version|^signature$|^getfullargspec$/i;
const EXITS = /^(?:exit|_exit|quit|abort)$/;
/** How many assignments are followed from a boolean flag back to the condition that set it. */
const MAX_FLAG_DEPTH = 3;

/** `error` is what the line raises, if it does. */
export function reachabilityOf(place: Place, error: string | undefined, model: Model): Reachability {
  let reach: Reachability = "plainly";
  let canCatch = true;
  for (let current: Place | undefined = place; current; current = current.frame.definition?.place) {
    const likelihood = model.conditions.at(current);
    const flows = flowsTo(current.at);
    if (
      likelihood === NEVER ||
      isForTyping(current.at) ||
      flows.some((flow) => isVersionGuard(flow, current as Place, model))
    )
      return "never";
    if (canCatch && error !== undefined && isCaught(error, current, model)) return "never";
    const isFallback = flows.some(
      (flow) => flow.kind === "caught" && model.conditions.of(flow, (current as Place).frame) === RARE,
    );
    if (isFallback) reach = "rarely";
    const { definition } = current.frame;
    if (
      definition &&
      definition.node.kind !== "lambda" &&
      definition.node.decorators.some((one) => skips(one, definition.place, model))
    )
      return "never";
    canCatch &&= definition?.kind !== "function";
  }
  return isModuleSkipped(place, model) ? "never" : reach;
}

function isVersionGuard(flow: Flow, { frame }: Place, model: Model): boolean {
  if (flow.kind !== "test") return false;
  const place = { frame, at: flow.at };
  return model.conditions.truth(flow.test, place) === MAYBE && checksVersion(flow.test, place, model, MAX_FLAG_DEPTH);
}

function checksVersion(test: Expression, place: Place, model: Model, flags: number): boolean {
  // `if args.version:` tests a command-line option, not a package's version.
  if (test.kind === "attribute" && test.name === "version") return false;
  return descendants(test).some((part) => {
    if (part.kind === "call" && lastWord(part.callee) === "hasattr") return isFeatureCheck(part, place, model);
    if (part.kind !== "name" && part.kind !== "attribute") return false;
    if (VERSION_CHECK_NAMES.test(part.name)) return true;
    const sources = part.kind === "name" && flags > 0 ? model.names.lookup(part.name, place).sources : [];
    return sources.some(({ binding, frame }) => {
      const [source] =
        binding.kind === "from"
          ? model.modules.importName(binding.statement, binding.imported, frame.module).sources
          : [{ binding, frame }];
      if (source?.binding.kind !== "assign" || source.frame.module.origin !== place.frame.module.origin) return false;
      const { value } = source.binding.source;
      const isTest = value?.kind === "operation" || (value?.kind === "call" && lastWord(value.callee) === "hasattr");
      return isTest && checksVersion(value, { frame: source.frame, at: source.binding.from }, model, flags - 1);
    });
  });
}

function isFeatureCheck({ arguments: [object] }: Call, place: Place, model: Model): boolean {
  return object !== undefined && model.evaluate(object.value, place).some(hasSource);
}

function isCaught(error: string, place: Place, model: Model): boolean {
  const handler = model.conditions.handlerFor(error, place);
  if (!handler) return isExpected(error, place);
  // `except Exception` around a call only hides the failure, so it does not count as a fallback.
  const isNamed = handler.types.some((type) => !/^(?:Base)?Exception$/.test(lastWord(type)));
  const isAvailabilityCheck =
    error.endsWith("ImportError") ||
    error === "ModuleNotFoundError" ||
    (!place.frame.isInFunction && error !== "TypeError");
  return (isNamed || isAvailabilityCheck) && !givesUp(handler, place, model);
}

/** Whether a handler raises, exits, or has a fallback that is itself sure to fail. */
function givesUp(handler: Handler, { frame }: Place, model: Model): boolean {
  return frame.scope.steps.some((step) => {
    const { statement } = step;
    if (!handler.body.includes(statement)) return false;
    if (statement.kind === "raise") return true;
    if (
      statement.kind === "expression" &&
      statement.value.kind === "call" &&
      EXITS.test(lastWord(statement.value.callee))
    )
      return true;
    return model.conditions.failure(step, frame)?.isSure === true;
  });
}

/** Whether the statement is inside `with pytest.raises(AttributeError):` or the like. */
function isExpected(error: string, { frame, at }: Place): boolean {
  const { steps } = frame.scope;
  const own = steps.find((step) => step.at.order === at.order)?.statement;
  return steps.some(({ statement }) => {
    if (statement.kind !== "with" || !own || !statement.body.includes(own)) return false;
    return statement.items.some(({ value }) => {
      const isAssertion = value.kind === "call" && /^(?:raises|assertRaises\w*)$/.test(lastWord(value.callee));
      return isAssertion && descendants(value).some((part) => dottedName(part) === error);
    });
  });
}

function skips(decorator: Expression, place: Place, model: Model): boolean {
  const call = decorator.kind === "call" ? decorator : resolveMark(decorator, place, model);
  const kind = lastWord(call?.callee ?? decorator).toLowerCase();
  if (kind === "skip") return true;
  const test = call?.arguments[0]?.value;
  if (!test || (kind !== "skipif" && kind !== "skipunless" && kind !== "xfail")) return false;
  const truth = model.conditions.truth(test, place);
  if (truth === MAYBE) return checksVersion(test, place, model, MAX_FLAG_DEPTH);
  return truth > MAYBE === (kind !== "skipunless");
}

/** Resolves a decorator such as `needs_old` to the call in `needs_old = pytest.mark.skipif(…)`. */
function resolveMark(decorator: Expression, place: Place, model: Model): Call | null {
  const [source] = decorator.kind === "name" ? model.names.lookup(decorator.name, place).sources : [];
  const value = source?.binding.kind === "assign" ? source.binding.source.value : null;
  return value?.kind === "call" ? value : null;
}

/** `pytestmark` skips a module's tests, and not its imports. */
function isModuleSkipped({ frame }: Place, model: Model): boolean {
  const top = model.topLevel(frame.module);
  return (
    frame.isInFunction &&
    (top.scope.bindings.get("pytestmark") ?? []).some((binding) => {
      const value = binding.kind === "assign" ? binding.source.value : null;
      const marks = value?.kind === "sequence" ? value.items : value ? [value] : [];
      return marks.some((mark) => skips(mark, { frame: top, at: binding.at }, model));
    })
  );
}
