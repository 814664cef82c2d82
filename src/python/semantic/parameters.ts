// Python's rules for binding arguments to parameters.
//
//     def get(url, /, params=None, *, timeout, **more): ...
//     get("a", {}, url="b")      # `url` goes into `more`, and `timeout` is missing
import type { Expression, ParameterKind } from "../syntax/tree.js";
import type { Arguments, FunctionValue, PassedArgument } from "./values.js";

export interface CallParameter {
  readonly name: string;
  readonly kind: ParameterKind;
  readonly optional: boolean;
  readonly default?: Expression | null;
}

/** A list of parameters, as a caller sees it. */
export class Parameters {
  readonly all: readonly CallParameter[];
  readonly positional: readonly CallParameter[];
  readonly #named = new Map<string, { parameter: CallParameter; index: number }>();
  readonly #variadic = new Map<ParameterKind, CallParameter>();

  constructor(all: readonly CallParameter[]) {
    this.all = all;
    this.positional = all.filter(isPositional);
    all.forEach((parameter, index) => {
      if (isVariadic(parameter)) this.#variadic.set(parameter.kind, parameter);
      else this.#named.set(parameter.name, { parameter, index });
    });
  }

  named(name: string): CallParameter | undefined {
    return this.#named.get(name)?.parameter;
  }

  position(name: string): number | undefined {
    return this.#named.get(name)?.index;
  }

  variadic(kind: "*" | "**"): CallParameter | undefined {
    return this.#variadic.get(kind);
  }

  takesKeyword(name: string): boolean {
    return this.#variadic.has("**") || (this.named(name)?.kind ?? "positional-only") !== "positional-only";
  }
}

export function isPositional({ kind }: CallParameter): boolean {
  return kind === "positional-only" || kind === "ordinary";
}

export function isVariadic({ kind }: CallParameter): boolean {
  return kind === "*" || kind === "**";
}

/** `*args` and `**kwargs` keep their stars. */
export function displayName(parameter: CallParameter): string {
  return isVariadic(parameter) ? parameter.kind + parameter.name : parameter.name;
}

/** Leaves out the first parameter of a bound method. Null when the signature does not parse. */
export function declaredParameters({ node, self }: FunctionValue): Parameters | null {
  const parameters = node.kind === "lambda" ? node.parameters : node.signature.parse()?.parameters;
  if (!parameters) return null;
  const skipsFirst = self !== undefined && parameters[0]?.kind !== "*";
  return new Parameters(
    parameters.slice(Number(skipsFirst)).map(({ name, kind, default: value }) => ({
      name,
      // Before `/` existed, two leading underscores marked a positional-only parameter (PEP 484).
      kind: kind === "ordinary" && name.startsWith("__") && !name.endsWith("__") ? "positional-only" : kind,
      optional: value !== null || kind === "*" || kind === "**",
      default: value,
    })),
  );
}

/** Why Python refuses a call. */
export type ArgumentMismatch =
  | { readonly kind: "missing"; readonly parameter: string }
  | { readonly kind: "unknown-keyword" | "twice"; readonly parameter: string; readonly argument: PassedArgument }
  | { readonly kind: "too-many"; readonly argument: PassedArgument };

export interface BoundArguments {
  readonly named: ReadonlyMap<string, PassedArgument>;
  /** What `*args` and `**kwargs` take. */
  readonly extraPositional: readonly PassedArgument[];
  readonly extraKeywords: ReadonlyMap<string, PassedArgument>;
  readonly misfits: readonly ArgumentMismatch[];
}

export function bindArguments(parameters: Parameters, passed: Arguments): BoundArguments {
  const named = new Map<string, PassedArgument>();
  const extraPositional: PassedArgument[] = [];
  const extraKeywords = new Map<string, PassedArgument>();
  const misfits: ArgumentMismatch[] = [];
  passed.positional.forEach((argument, index) => {
    const parameter = parameters.positional[index];
    if (parameter) named.set(parameter.name, argument);
    else if (parameters.variadic("*")) extraPositional.push(argument);
    else misfits.push({ kind: "too-many", argument });
  });
  for (const [keyword, argument] of passed.keywords) {
    const kind = parameters.named(keyword)?.kind ?? "positional-only";
    if (kind !== "positional-only" && named.has(keyword)) misfits.push({ kind: "twice", parameter: keyword, argument });
    else if (kind !== "positional-only") named.set(keyword, argument);
    else if (parameters.variadic("**")) extraKeywords.set(keyword, argument);
    else misfits.push({ kind: "unknown-keyword", parameter: keyword, argument });
  }
  for (const parameter of parameters.all) {
    const mayBeUnpacked =
      (passed.hasMorePositional && isPositional(parameter)) ||
      (passed.hasMoreKeywords && parameter.kind !== "positional-only");
    if (!parameter.optional && !named.has(parameter.name) && !mayBeUnpacked)
      misfits.push({ kind: "missing", parameter: parameter.name });
  }
  return { named, extraPositional, extraKeywords, misfits };
}
