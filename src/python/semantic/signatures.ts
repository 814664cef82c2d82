// Checks whether a call matches a signature, following arguments that are forwarded by `*args` and `**kwargs`.
//
//     class Api(Client):
//         def __init__(self, key, **options): super().__init__(**options)
//     Api("k", proxies={})      # accepted by `Api`, but rejected by `Client`
import type { Call } from "../syntax/tree.js";
import { dottedName } from "../syntax/walk.js";
import { concatArguments } from "./calls.js";
import { MAYBE, NEVER } from "./conditions.js";
import type { Frame, Place } from "./frame.js";
import { bindArguments, declaredParameters, type ArgumentMismatch, Parameters } from "./parameters.js";
import { ModelPart } from "./part.js";
import { isEmptyBase } from "./standard-classes.js";
import {
  type Arguments,
  type ClassValue,
  type FunctionValue,
  instanceOf,
  isNone,
  type PassedArgument,
  type Value,
} from "./values.js";

/** How a function or class is called. */
export interface CallSignature {
  /** The function that a call runs; a class when its constructor is generated or absent. */
  readonly target: FunctionValue | ClassValue;
  readonly parameters: Parameters;
}

/** Where an argument ends up. One that stays in `**kwargs` is `read` there, `ignored`, or `untold` (unknown). */
export type ArgumentDestination = { readonly signature: CallSignature } & (
  { readonly parameter: string } | { readonly fate: "read" | "ignored" | "untold" }
);

export interface Match {
  readonly signature: CallSignature;
  /** Each problem has the signature that rejects the call, which may be one that the arguments are forwarded to. */
  readonly problems: readonly (ArgumentMismatch & { readonly signature: CallSignature })[];
  /** Keyed by the argument's position or keyword. */
  readonly landings: ReadonlyMap<number | string, ArgumentDestination>;
}

export class Signatures extends ModelPart {
  /** Null when the signature cannot be determined. */
  of(callee: Value): CallSignature | null {
    if (callee.kind === "class")
      return this.model.remember(this.model.bodyOf(callee), "constructor", () => this.#constructorOf(callee), null);
    if (callee.kind === "instance") {
      const [method, ...others] = this.model.attributes.bound(
        this.model.classes.member(callee.of, "__call__").values(),
        callee,
      );
      return method?.kind === "function" && others.length === 0 ? this.of(method) : null;
    }
    const parameters = callee.kind === "function" && callee.role !== "property" ? declaredParameters(callee) : null;
    return parameters && callee.kind === "function" ? { target: callee, parameters } : null;
  }

  match(callee: Value, passed: Arguments, from?: Frame): Match | null {
    if (callee.kind === "partial") {
      const [only, ...others] = callee.callees;
      return only && others.length === 0 ? this.match(only, concatArguments(callee.passed, passed), from) : null;
    }
    const signature = this.of(callee);
    if (!signature) return null;
    const { named, extraPositional, extraKeywords, misfits } = bindArguments(signature.parameters, passed);
    const keys = new Map<PassedArgument["values"], number | string>(
      [...passed.positional.entries(), ...passed.keywords].map(([key, { values }]) => [values, key]),
    );
    const landings = new Map<number | string, ArgumentDestination>();
    const land = ({ values }: PassedArgument, landing: ArgumentDestination) =>
      landings.set(keys.get(values) ?? "", landing);
    for (const [parameter, argument] of named) land(argument, { signature, parameter });
    const problems = misfits.map((misfit) => ({ ...misfit, signature }));
    const { target, parameters } = signature;
    const isOpen = parameters.variadic("*") ?? parameters.variadic("**");
    if (!isOpen || problems.length > 0) return { signature, problems, landings };

    const body = target.kind === "function" ? this.model.calls.invoke(target, passed, from) : null;
    const forwards = body ? this.#forwards(body, parameters) : [];
    for (const argument of [...extraPositional, ...extraKeywords.values()]) {
      const keyword = keys.get(argument.values);
      const isRead = typeof keyword === "string" && target.kind === "function" && this.#reads(target, keyword);
      const further = forwards.flatMap((forward) => forward.landingOf(argument) ?? []);
      const isUsed = !body || typeof keyword !== "string" || this.#usesAll(body, parameters);
      const fate = isRead ? "read" : isUsed ? "untold" : "ignored";
      land(
        argument,
        further.find((one) => "parameter" in one) ?? (isRead ? undefined : further[0]) ?? { signature, fate },
      );
    }
    // Arguments that the body itself adds are checked at the inner call, not blamed on this caller.
    const isCallersProblem = (problem: ArgumentMismatch) =>
      problem.kind === "missing" || keys.has(problem.argument.values);
    const refusals = forwards.map(({ match }) => match?.problems.filter(isCallersProblem) ?? []);
    const refusal = refusals.find(
      (list, index) => list.length > 0 && (forwards[index]?.isSure || refusals.every((other) => other.length > 0)),
    );
    return { signature, problems: refusal ?? [], landings };
  }

  /** The calls to which a body passes its `*args` or `**kwargs`. */
  #forwards(body: Frame, parameters: Parameters) {
    const { calls, conditions, search } = this.model;
    const names = (["*", "**"] as const).flatMap((kind) => parameters.variadic(kind)?.name ?? []);
    const passesOn = ({ arguments: list }: Call) =>
      list.some(({ unpack, value }) => unpack !== null && names.includes(dottedName(value) ?? ""));
    return search.expressions(body, "*").flatMap(({ expression, frame, at }) => {
      const place: Place = { frame, at };
      if (expression.kind !== "call" || !passesOn(expression) || conditions.at(place) === NEVER) return [];
      const [callee, ...others] = this.model.evaluate(expression.callee, place).filter((value) => !isNone(value));
      const passed = calls.argumentsOf(expression, place);
      const isCaught = conditions
        .handlerFor("TypeError", place)
        ?.types.some((type) => dottedName(type) === "TypeError");
      const match = callee && others.length === 0 && !isCaught ? this.#trusted(this.match(callee, passed, body)) : null;
      const landingOf = ({ values }: PassedArgument) => {
        const [key] =
          [...passed.positional.entries(), ...passed.keywords].find(([, one]) => one.values === values) ?? [];
        return key === undefined ? undefined : match?.landings.get(key);
      };
      return { match, landingOf, isSure: conditions.at(place) > MAYBE };
    });
  }

  /** Discards a failed match of a decorated function, since the decorator may accept more than the function does. */
  #trusted(match: Match | null): Match | null {
    return match && (match.problems.length === 0 || this.model.decorators.wrappers(match.signature.target).length === 0)
      ? match
      : null;
  }

  #reads(target: FunctionValue, keyword: string): boolean {
    return (
      this.model.search.mentions(this.model.bodyOf(target), keyword) ||
      this.model.decorators.mentionsParameter(target, keyword)
    );
  }

  /** Whether a body does more with its `**kwargs` than to look up known keys. */
  #usesAll(body: Frame, parameters: Parameters): boolean {
    const name = parameters.variadic("**")?.name ?? "";
    const all = this.model.search.everywhere(body, name).map(({ expression }) => expression);
    const uses = all.filter((one) => one.kind === "name" && one.name === name).length;
    const lookups = all.filter((one) => {
      if (one.kind === "subscript") return dottedName(one.object) === name && one.index.kind === "string";
      if (one.kind === "operation")
        return one.operands[0]?.kind === "string" && one.operands.some((operand) => dottedName(operand) === name);
      const isLookup = one.kind === "call" && [`${name}.get`, `${name}.pop`].includes(dottedName(one.callee) ?? "");
      return isLookup && one.arguments[0]?.value.kind === "string";
    });
    return uses > lookups.length;
  }

  #constructorOf(of: ClassValue): CallSignature | null {
    const { classes, decorators, fields, names } = this.model;
    const order = classes.resolutionOrder(of);
    const metaclass = classes.metaclass(of) ?? "type";
    if (typeof metaclass === "string" ? !isEmptyBase(metaclass) : classes.member(metaclass, "__call__").owner)
      return null;

    for (const name of ["__init__", "__new__"]) {
      for (const owner of order) {
        if (fields.isModel(owner)) return fields.constructorOf(of);
        if (typeof owner === "string") {
          if (isEmptyBase(owner)) continue;
          if (name === "__init__" && this.model.bodyOf(of).scope.bindings.has("__new__")) break;
          return null;
        }
        const body = this.model.bodyOf(owner);
        const methodNamed = (special: string) => names.valuesOf(names.final(special, body), special);
        const [method, ...others] = body.scope.bindings.has(name) ? methodNamed(name) : [];
        const [chosen] = method ? [method] : methodNamed("__new__").filter(hasExplicitParameters);
        if (chosen)
          return chosen.kind === "function" && others.length === 0
            ? this.of({ ...chosen, self: instanceOf(of, true) })
            : null;
        if (fields.generatesConstructor(owner)) return fields.constructorOf(owner);
        if (body.scope.omission || decorators.wrappers(owner).length > 0) return null;
      }
    }
    return { target: of, parameters: new Parameters([]) };
  }
}

/** A `__new__` with explicit parameters is preferred to an inherited `__init__`, which a factory class never runs. */
function hasExplicitParameters(method: Value): boolean {
  const parameters = method.kind === "function" ? declaredParameters(method) : null;
  return parameters !== null && !parameters.variadic("*") && !parameters.variadic("**");
}
