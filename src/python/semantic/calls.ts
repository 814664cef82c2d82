// Evaluates calls, and the parameters inside the function that is called.
//
//     def make(cls, **options): return cls(**options)
//     make(Client, timeout=1)      # the body is evaluated with these arguments, and gives a Client
import type { Call } from "../syntax/tree.js";
import { NEVER, RARE } from "./conditions.js";
import { fold, stringMethod } from "./constants.js";
import { Frame, type Place } from "./frame.js";
import { bindArguments, declaredParameters } from "./parameters.js";
import { ModelPart } from "./part.js";
import type { Binding, Output } from "./scope.js";
import { resultOfMethod } from "./standard-classes.js";
import {
  type Arguments,
  widen,
  collection,
  type Entry,
  external,
  type FunctionValue,
  type Instance,
  instanceOf,
  isKnown,
  isNone,
  hasSource,
  type Lazy,
  literal,
  onlyString,
  ownerOf,
  type PassedArgument,
  positionalArguments,
  partialContents,
  UNKNOWN,
  type Value,
  type Values,
} from "./values.js";

type ParameterBinding = Extract<Binding, { kind: "parameter" }>;

/** How many calls below one call are evaluated with their actual arguments. Later calls get the generic result. */
const MAX_CALLS = 40;
/** A longer `*args` counts as one of unknown length. */
const MAX_UNPACKED_ARGUMENTS = 40;
const DEEPEST_CALL = 6;
/** Counted in statements. */
const LONGEST_WRAPPER = 8;
const TAKES_CLASS = /^__(?:new|init_subclass|class_getitem)__$/;

export class Calls extends ModelPart {
  argumentsOf(call: Call, place: Place): Arguments {
    const read = (): Arguments => {
      const positional: PassedArgument[] = [];
      const keywords = new Map<string, PassedArgument>();
      let [hasMorePositional, hasMoreKeywords] = [false, false];
      for (const { keyword, unpack, value: expression, line } of call.arguments) {
        const values = () => this.model.evaluate(expression, place);
        const spread = ({ value, site, passed, isConditional }: Entry): PassedArgument =>
          passed ?? { values: value, line, site, isConditional };
        const contents = unpack && this.model.collections.merged(values());
        if (keyword !== null) keywords.set(keyword, { values, line, expression });
        else if (!contents) {
          if (!hasMorePositional) positional.push({ values, line, expression });
        } else if (unpack === "*") {
          hasMorePositional ||= !contents.isExact || contents.entries.length > MAX_UNPACKED_ARGUMENTS;
          if (!hasMorePositional) positional.push(...contents.entries.map(spread));
        } else {
          hasMoreKeywords ||= !contents.isComplete;
          for (const entry of contents.entries) {
            const key = entry.key ? onlyString(entry.key()) : null;
            if (key === null) hasMoreKeywords = true;
            else keywords.set(key, { ...spread(entry), isUnsure: !contents.isExact });
          }
        }
      }
      return { positional, keywords, hasMorePositional, hasMoreKeywords };
    };
    return this.model.remember(place.frame, call.arguments, read, ANY_ARGUMENTS);
  }

  result(callee: Value, passed: Lazy<Arguments>, place: Place): Values {
    const { collections, library } = this.model;
    switch (callee.kind) {
      case "class":
        return (
          library.version(callee, passed) ??
          (this.model.classes.inheritsForeign(callee, "type") ? UNKNOWN : [instanceOf(callee, true)])
        );
      case "function":
        return library.version(callee, passed) ?? this.#returned(callee, passed, place);
      case "instance":
        return this.callSpecialMethod(callee, ["__call__"], place, passed());
      case "external":
        return library.call(callee.name, passed, place);
      case "partial":
        return callee.callees.flatMap((one) => this.result(one, () => concatArguments(callee.passed, passed()), place));
      case "callable":
        return callee.result();
      case "type":
        return this.model.annotations.instances(callee.expression, callee.place);
      case "builtin-method": {
        const { of, name } = callee;
        if (of.kind === "collection") return collections.method(of, name, passed(), place);
        const list = passed().positional.map(({ values }) => values());
        if (of.kind === "namespace")
          return name === "get" && list[0] ? [...collections.item(of, list[0], place), ...UNKNOWN] : UNKNOWN;
        const results = fold([[of], ...list], (text, ...rest) =>
          typeof text === "string" ? stringMethod(text, name, rest) : undefined,
        );
        const type = resultOfMethod("str", name);
        return results.flatMap((value) => (isKnown(value) || !type ? value : external(`${type}()`)));
      }
      default:
        return UNKNOWN;
    }
  }

  /** Calls the first of the named special methods that the object has. */
  callSpecialMethod(object: Instance, names: readonly string[], place: Place, passed = positionalArguments()): Values {
    const { attributes, classes } = this.model;
    const method = names.map((name) => classes.member(object.of, name)).find(({ owner }) => owner);
    const callees = method ? attributes.bound(method.values(), object) : UNKNOWN;
    return callees.flatMap((callee) =>
      callee.kind === "function" ? this.#returned(callee, () => passed, place) : UNKNOWN,
    );
  }

  /** What `with value as name` binds. */
  entered(value: Value, place: Place): Values {
    if (value.kind === "context") return value.entered();
    if (value.kind !== "instance") return value.kind === "external" ? [value] : UNKNOWN;
    const entered = this.callSpecialMethod(value, ["__enter__", "__aenter__"], place);
    const isInherited = ["__enter__", "__aenter__"].every((name) => !this.model.classes.member(value.of, name).owner);
    // The standard library's context managers are assumed to return `self`.
    return isInherited || this.model.options.isCautious ? [value, ...entered] : entered;
  }

  /** Creates the frame for one call of a function. Null when the calls are too deep or too many. */
  invoke(callee: FunctionValue, passed: Arguments, from?: Frame): Frame | null {
    let caller = from ?? null;
    while (caller && !caller.invocation) caller = caller.parent;
    const { budget = { calls: MAX_CALLS }, depth = 0 } = caller?.invocation ?? {};
    if (depth >= DEEPEST_CALL || budget.calls-- <= 0) return null;
    return new Frame(callee.place.frame.module, callee, { passed, budget, depth: depth + 1 });
  }

  /** What a body returns or yields. It is empty when the body can only raise. */
  returnedBy(frame: Frame): Values {
    const find = (): Values => {
      const { returns, yields, end, omission } = frame.scope;
      const yielded = () => this.model.rememberValues(frame, "yielded", () => this.#outputs(yields, frame));
      if (yields.length > 0) return collection("list", () => partialContents([{ value: yielded }]));
      const outputs = this.#outputs([...returns, { value: null, at: end }], frame);
      return omission ? [...outputs, ...UNKNOWN] : outputs;
    };
    return this.model.rememberValues(frame, "returned", find);
  }

  parameter(binding: ParameterBinding, frame: Frame): Values {
    const { annotations, decorators, options } = this.model;
    const { definition, invocation } = frame;
    const { parameter, index } = binding;
    if (definition?.kind !== "function") return UNKNOWN;
    const stated = () => {
      const values = parameter.annotation
        ? annotations.instances(parameter.annotation, definition.place, { owner: ownerOf(definition) })
        : UNKNOWN;
      if (!parameter.kind.startsWith("*")) return values;
      return collection(parameter.kind === "*" ? "tuple" : "dict", () =>
        partialContents([{ value: () => values, ...(parameter.kind === "**" && { key: () => UNKNOWN }) }]),
      );
    };
    const fallback = () => (parameter.default ? this.model.evaluate(parameter.default, definition.place) : []);
    if (index === 0 && definition.self && parameter.kind !== "*") return [definition.self];
    const given = invocation && this.#given(binding, definition, invocation.passed, fallback);
    if (given?.some(isKnown)) return given;

    const owner = ownerOf(definition);
    const role = decorators.roleOf(definition.node);
    if (index === 0 && owner && role !== "static" && !parameter.kind.startsWith("*")) {
      const takesClass = role === "class" || (definition.node.kind === "def" && TAKES_CLASS.test(definition.node.name));
      if (this.model.classes.inheritsForeign(owner, "type")) return UNKNOWN;
      return [takesClass ? owner : instanceOf(owner, false)];
    }
    const annotated = stated();
    if (annotated.some((value) => isKnown(value) && !isNone(value)) || parameter.kind.startsWith("*")) return annotated;
    const inferred = invocation ? [] : (options.inferParameter?.(binding, frame, this.model) ?? []);
    return [...widen([...inferred, ...fallback()]), ...UNKNOWN];
  }

  #given({ parameter }: ParameterBinding, callee: FunctionValue, passed: Arguments, fallback: Lazy<Values>): Values {
    const parameters = declaredParameters(callee);
    if (!parameters) return UNKNOWN;
    const { named, extraPositional, extraKeywords } = bindArguments(parameters, passed);
    const entryOf = (one: PassedArgument): Entry => ({ value: one.values, passed: one });
    if (parameter.kind === "*") {
      const isComplete = !passed.hasMorePositional;
      return collection("tuple", () => ({ entries: extraPositional.map(entryOf), isComplete, isExact: isComplete }));
    }
    if (parameter.kind === "**") {
      const entries = [...extraKeywords].map(([key, one]) => ({ ...entryOf(one), key: () => literal(key) }));
      const isComplete = !passed.hasMoreKeywords;
      return collection("dict", () => ({
        entries,
        isComplete,
        isExact: isComplete && !entries.some((one) => one.passed?.isUnsure),
      }));
    }
    const argument = named.get(parameter.name);
    if (argument) return argument.isUnsure ? [...argument.values(), ...UNKNOWN] : argument.values();
    return passed.hasMoreKeywords || passed.hasMorePositional ? UNKNOWN : fallback();
  }

  #returned(callee: FunctionValue, passed: Lazy<Arguments>, place: Place): Values {
    const { annotations } = this.model;
    const inferred = (): Values => {
      const generic = this.model.bodyOf(callee);
      const { returns, yields, parameters } = generic.scope;
      // An abstract method or a stub says nothing of what is returned.
      if (returns.length + yields.length === 0 && (ownerOf(callee) || generic.scope.steps.length === 0)) return UNKNOWN;
      const isFollowed = parameters.length > 0 && this.#isWorthFollowing(generic, place.frame);
      const values = this.returnedBy((isFollowed && this.invoke(callee, passed(), place.frame)) || generic);
      const mayBeOverridden = callee.self && (callee.self.kind === "class" || !callee.self.isExact);
      return mayBeOverridden ? widen(values.length > 0 ? values : UNKNOWN) : values;
    };
    const results = () => annotations.choose(annotations.returned(callee, passed), inferred);
    if (callee.role !== "context") return results();
    return [
      {
        kind: "context",
        entered: () =>
          results().flatMap((value) =>
            value.kind === "context" ? value.entered() : this.model.collections.each(value, place),
          ),
      },
    ];
  }

  /**
   * The result of a long function seldom depends on its arguments, so one result is shared by all its calls. Longer
   * functions are still followed in the distributions under review, and at any length when they are called directly.
   */
  #isWorthFollowing({ module, scope: { steps } }: Frame, from: Frame): boolean {
    const isSubject = this.model.options.subjects?.has(module.origin) ?? true;
    return steps.length <= LONGEST_WRAPPER || (isSubject && (!from.invocation || steps.length <= 3 * LONGEST_WRAPPER));
  }

  #outputs(outputs: readonly Output[], frame: Frame): Values {
    const { collections, conditions, options } = this.model;
    const likelihoods = outputs.map(({ at }) => conditions.of(at.flow, frame));
    const hasCommon = likelihoods.some((likelihood) => likelihood > RARE);
    return outputs.flatMap(({ value, at, isEach }, index) => {
      const likelihood = likelihoods[index];
      if (likelihood === NEVER || (options.isCautious && !value)) return [];
      const place = { frame, at };
      const values = value ? this.model.evaluate(value, place) : literal(null);
      if (likelihood === RARE && hasCommon)
        return values.flatMap((one) => (one.kind === "literal" ? literal(one.value, true) : hasSource(one) ? [] : one));
      return isEach ? values.flatMap((one) => collections.each(one, place)) : values;
    });
  }
}

const ANY_ARGUMENTS: Arguments = {
  positional: [],
  keywords: new Map(),
  hasMorePositional: true,
  hasMoreKeywords: true,
};

/** The arguments of a partial application, followed by those of its call. */
export function concatArguments(first: Arguments, rest: Arguments = ANY_ARGUMENTS): Arguments {
  return {
    positional: first.hasMorePositional ? first.positional : [...first.positional, ...rest.positional],
    keywords: new Map([...first.keywords, ...rest.keywords]),
    hasMorePositional: first.hasMorePositional || rest.hasMorePositional,
    hasMoreKeywords: first.hasMoreKeywords || rest.hasMoreKeywords,
  };
}
