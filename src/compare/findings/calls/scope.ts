import { canonical } from "./apis.js";
import type { Values } from "../../../python/semantic/values.js";
import type { Binding } from "../../../python/semantic/scope.js";
import type { Model } from "../../../python/semantic/model.js";
import type { Frame, Place } from "../../../python/semantic/frame.js";
import type { Member } from "../../../model/distribution.js";
import type { Call, ClassDefinition, Expression, FunctionDefinition } from "../../../python/syntax/tree.js";

/** A Python file. */
export interface ScannedModule {
  readonly member: Member;
  readonly text: string;
  /** The dotted name that its path gives it. */
  readonly name: string;
  readonly isPackage: boolean;
  /** When its top level runs: on `import`, in the `build` of an sdist, or only when run as a `command`. */
  readonly runsOn: "import" | "build" | "command";
}

type Lambda = Extract<Expression, { kind: "lambda" }>;

/** A function, lambda or class, and the scope that defines it. Its body is parsed only when needed. */
export interface Definition {
  readonly node: FunctionDefinition | ClassDefinition | Lambda;
  readonly place: Place;
  readonly parent: Scope;
  /** Whether importing the module skips this definition, as under `if __name__ == "__main__":`. */
  readonly dormant: boolean;
}

/** A call site: an explicit call, or one implied by a decorator or `with`. */
export interface CallSite {
  readonly call: Call;
  readonly scope: Scope;
  /** Whether importing the module skips this call. */
  readonly dormant: boolean;
}

/** The body of a module, class, function or lambda, without the bodies inside it. */
export interface Scope {
  readonly module: ScannedModule;
  /** Null for a module. */
  readonly definition: Definition | null;
  readonly frame: Frame;
  readonly model: Model;
  /** Where each of its expressions is evaluated. */
  readonly places: Map<Expression, Place>;
  /** For each name, the values added to its object in place, as by `items.append(x)` or `table[key] = x`. */
  readonly additions: Map<string, Expression[]>;
  /** The modules that it may import: `from a import b` names both `a` and `a.b`. */
  readonly imports: { readonly module: string; readonly line: number }[];
  readonly definitions: Map<Definition["node"], Definition>;
  readonly sites: CallSite[];
  /** Whether the scope calls a `start` or `run` method. */
  startsThread: boolean;
}

export function nameOf({ node }: Definition): string {
  return node.kind === "lambda" ? "lambda" : node.name;
}

/** `Class.method`, or "" for a module. */
export function qualifiedName({ definition }: Scope): string {
  return definition ? [qualifiedName(definition.parent), nameOf(definition)].filter(Boolean).join(".") : "";
}

export function isClass({ definition }: Scope): boolean {
  return definition?.node.kind === "class";
}

/** The outermost function or method that contains a scope, or is that scope. */
function outermostFunction(scope: Scope): Definition | null {
  const { definition } = scope;
  return definition && (outermostFunction(definition.parent) ?? (isClass(scope) ? null : definition));
}

/** The name of the outermost function around a scope, or "" outside any function. */
export function ownerName(scope: Scope): string {
  const owner = outermostFunction(scope);
  return owner?.node.kind === "def" ? owner.node.name : "";
}

/** The last word before a call's bracket. */
export function calledName({ call: { callee } }: CallSite): string {
  return "name" in callee ? callee.name : "getattr";
}

export function isInFunction(scope: Scope): boolean {
  return outermostFunction(scope) !== null;
}

export function placeOf(expression: Expression, { places, frame }: Scope): Place {
  return places.get(expression) ?? frame.end;
}

export function valuesOf(expression: Expression, scope: Scope): Values {
  return scope.model.evaluate(expression, placeOf(expression, scope));
}

/** The external APIs that an expression may refer to, named as in apis.ts. */
export function apisOf(expression: Expression, scope: Scope): string[] {
  return valuesOf(expression, scope).flatMap((value) => (value.kind === "external" ? canonical(value.name) : []));
}

/** The expression that a binding assigns. Null for a parameter, an import, or an unpacked item that is not known. */
export function assignedValue(binding: Binding): Expression | null {
  if (binding.kind !== "assign") return null;
  return binding.path.reduce((value, access) => {
    if (access === "enter") return value;
    return typeof access === "number" && value?.kind === "sequence" ? (value.items.at(access) ?? null) : null;
  }, binding.source.value);
}

/** The module that an import with `level` leading dots names. */
export function absoluteName({ name, isPackage }: ScannedModule, level: number, relative: string): string {
  const base = level === 0 ? [] : [...name.split("."), ...(isPackage ? [""] : [])].slice(0, -level);
  return [...base, relative].filter(Boolean).join(".");
}
