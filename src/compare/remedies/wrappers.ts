// Recognizes definitions that only delegate to another one:
//
//     def soft_unicode(s):
//         warn("Renamed.", DeprecationWarning)
//         return soft_str(s)
import type { Model } from "../../python/semantic/model.js";
import { declaredParameters } from "../../python/semantic/parameters.js";
import type { Step } from "../../python/semantic/scope.js";
import { type ClassValue, external, type FunctionValue, nameOf, type Values } from "../../python/semantic/values.js";
import { lastName } from "../../python/syntax/imports.js";
import type { Argument, Parameter } from "../../python/syntax/tree.js";
import { dottedName } from "../../python/syntax/walk.js";
import { type ClassOrFunction, soleValue } from "../definitions.js";
import { normalizedCode } from "./code.js";
import { NOTICE_WORDS, noticesOf } from "./notices.js";

export interface Wrapped {
  readonly target: Values;
  /** Every call of the wrapper gives the same result when it is made on the target. */
  readonly isEquivalent: boolean;
}

export function wrappedBy(value: ClassOrFunction, model: Model): Wrapped | null {
  return value.kind === "class" ? baseOfDeprecatedSubclass(value, model) : targetOfWrapper(value, model);
}

function targetOfWrapper(wrapper: FunctionValue, model: Model): Wrapped | null {
  const frame = model.bodyOf(wrapper);
  const [step, ...others] = frame.scope.steps.filter((one) => !onlyWarns(one));
  const returned = step?.statement.kind === "return" ? step.statement.values[0] : undefined;
  if (!step || !returned || others.length > 0) return null;
  const place = { frame, at: step.at };
  if (wrapper.role === "property") return null;
  const call = returned.kind === "operation" && returned.operator === "await" ? returned.operands[0] : returned;
  if (call?.kind !== "call" || dottedName(call.callee) === null) return null;
  const target = model.evaluate(call.callee, place);
  const parameters = frame.scope.parameters.slice(
    Number(wrapper.place.frame.definition?.kind === "class" && wrapper.role !== "static"),
  );
  if (
    parameters.length !== call.arguments.length ||
    !call.arguments.every((one, index) => forwards(one, parameters[index]))
  )
    return null;

  const only = soleValue(target);
  const targetParameters = only && model.signatures.of(only)?.parameters.all;
  const matchesTarget = (parameter: Parameter, index: number) => {
    if (parameter.kind.startsWith("*")) return true;
    const counterpart = targetParameters?.[index];
    // When the target's signature is unknown, only a single required argument is known to be passed the same way.
    return counterpart
      ? counterpart.name === parameter.name &&
          normalizedCode(counterpart.default ?? null) === normalizedCode(parameter.default)
      : !targetParameters && parameters.length === 1 && !parameter.default;
  };
  const isPlain = model.decorators.wrappers(wrapper).every((name) => /deprecat/i.test(name));
  return { target, isEquivalent: isPlain && parameters.every(matchesTarget) };
}

/**
 * The base of a subclass that only adds a warning. The base may be just an interface, so it must have the subclass's
 * name or be named in the warning.
 */
function baseOfDeprecatedSubclass(subclass: ClassValue, model: Model): Wrapped | null {
  const [base, ...others] = model.classes.bases(subclass);
  const notices = noticesOf(subclass, model);
  if (!base || others.length > 0 || notices.length === 0) return null;
  const name = typeof base === "string" ? lastName(base) : nameOf(base);
  if (name !== nameOf(subclass) && !notices.some(({ text }) => text?.split(/\W+/).includes(name))) return null;
  const members = model.classes.ownNames(subclass).flatMap((name) => model.classes.member(subclass, name).values());
  const onlyDelegates = members.every((member) => {
    if (member.kind !== "function" || !declaredParameters(member)) return false;
    const rest = model.bodyOf(member).scope.steps.filter((step) => !onlyWarns(step));
    return (
      rest.length === 1 &&
      rest.every(({ statement }) => {
        const value =
          statement.kind === "return" ? statement.values[0] : statement.kind === "expression" ? statement.value : null;
        const receiver = value?.kind === "call" && value.callee.kind === "attribute" ? value.callee.object : null;
        return receiver?.kind === "call" && dottedName(receiver.callee) === "super";
      })
    );
  });
  // An `isinstance` or `except` with the base would match more, so the base is suggested but is not equivalent.
  return onlyDelegates ? { target: typeof base === "string" ? external(base) : [base], isEquivalent: false } : null;
}

function onlyWarns({ statement }: Step): boolean {
  if (statement.kind === "import" || statement.kind === "from") return true;
  return (
    statement.kind === "expression" &&
    statement.value.kind === "call" &&
    NOTICE_WORDS.test(dottedName(statement.value.callee) ?? "")
  );
}

function forwards({ keyword, unpack, value }: Argument, parameter: Parameter | undefined): boolean {
  const stars = parameter?.kind.startsWith("*") ? parameter.kind : null;
  return dottedName(value) === parameter?.name && unpack === stars && (keyword === null || keyword === parameter.name);
}
