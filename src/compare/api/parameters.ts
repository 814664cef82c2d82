import type { ApiChangeKind } from "../../model/api.js";
import type { ParameterKind } from "../../python/syntax/tree.js";
import type { CallParameter } from "./breakage.js";

export interface ParameterChange {
  readonly kind: ApiChangeKind;
  readonly parameter: string;
}

/** A list of parameters, as a caller meets it. */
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

function isPositional({ kind }: CallParameter): boolean {
  return kind === "positional-only" || kind === "ordinary";
}

function isVariadic({ kind }: CallParameter): boolean {
  return kind === "*" || kind === "**";
}

/** `*args` and `**kwargs` keep their stars. */
export function displayName(parameter: CallParameter): string {
  return isVariadic(parameter) ? parameter.kind + parameter.name : parameter.name;
}

export function parameterChanges(old: Parameters, next: Parameters): ParameterChange[] {
  const changes = old.all.flatMap((parameter, index) => {
    const kinds = new Set([byPosition(index, old, next), byKeyword(parameter, next)]);
    // `**kwargs` takes it by name, which is how nearly all optional parameters are passed.
    if (parameter.kind === "ordinary" && next.variadic("**")) kinds.delete("parameter-removed");
    return [...kinds].flatMap((kind) => (kind ? { kind, parameter: displayName(parameter) } : []));
  });
  for (const [index, parameter] of next.all.entries()) {
    const atPosition = isPositional(parameter) ? old.positional[index] : undefined;
    const isRenamed = atPosition?.kind === "positional-only" || parameter.kind === "positional-only";
    const before = old.named(parameter.name) ?? (isRenamed ? atPosition : undefined);
    // A wrapper that now spells out what it used to pass along needed it all the same.
    const wasPassedAlong = !before && (["*", "**"] as const).some((kind) => old.variadic(kind) && !next.variadic(kind));
    if (!parameter.optional && before?.optional !== false && !wasPassedAlong)
      changes.push({ kind: "parameter-required", parameter: parameter.name });
  }
  return changes;
}

/** What happens to an argument that is passed at a position. */
export function byPosition(index: number, old: Parameters, next: Parameters): ApiChangeKind | null {
  const before = old.positional[index];
  const taker = next.positional[index];
  if (!before) {
    const wasTaken = old.all[index]?.kind === "*";
    return wasTaken && !taker && !next.variadic("*") ? "parameter-removed" : null;
  }
  const after = next.named(before.name);
  if (after && isPositional(after)) return next.position(before.name) === index ? null : "parameter-moved";
  if (!taker && next.variadic("*")) return null;
  if (after) return "parameter-keyword-only";
  const isRenamed = taker !== undefined && !old.named(taker.name);
  return isRenamed ? null : "parameter-removed";
}

function byKeyword(parameter: CallParameter, next: Parameters): ApiChangeKind | null {
  if (parameter.kind === "**") return next.variadic("**") ? null : "parameter-removed";
  if (parameter.kind === "*" || parameter.kind === "positional-only" || next.takesKeyword(parameter.name)) return null;
  return next.named(parameter.name) ? "parameter-positional-only" : "parameter-removed";
}
