import { canonical } from "./apis.js";
import type { Values } from "../../../python/semantic/values.js";
import type { Binding } from "../../../python/semantic/scope.js";
import type { Model } from "../../../python/semantic/model.js";
import type { Frame, Place } from "../../../python/semantic/frame.js";
import type { Member } from "../../../model/distribution.js";
import type { Call, ClassDefinition, Expression, FunctionDefinition } from "../../../python/syntax/tree.js";

/** A Python file. */
export interface Module {
  readonly member: Member;
  readonly text: string;
  /** The dotted name that its path gives it. */
  readonly name: string;
  readonly isPackage: boolean;
  /** `import`: its top level runs on import. `build`: when an sdist is installed. `command`: only when someone runs it. */
  readonly runsOn: "import" | "build" | "command";
}

type Lambda = Extract<Expression, { kind: "lambda" }>;

/** A function, lambda or class and the scope that defines it. Its body is not parsed until someone looks inside. */
export interface Definition {
  readonly node: FunctionDefinition | ClassDefinition | Lambda;
  readonly place: Place;
  readonly parent: Scope;
  /** It stands under a main guard or the like. */
  readonly dormant: boolean;
}

/** A call, written or implied by a decorator or `with`. */
export interface Site {
  readonly call: Call;
  readonly scope: Scope;
  /** Importing its module does not run it. */
  readonly dormant: boolean;
}

/** The body of a module, class, function or lambda, without the bodies inside it. */
export interface Scope {
  readonly module: Module;
  /** Null for a module. */
  readonly definition: Definition | null;
  readonly frame: Frame;
  readonly model: Model;
  /** Where each of its expressions is evaluated. */
  readonly places: Map<Expression, Place>;
  /** What was put into a name's object in place, as by `items.append(x)` or `table[key] = x`. */
  readonly additions: Map<string, Expression[]>;
  /** The modules that it may import: `from a import b` names both `a` and `a.b`. */
  readonly imports: { readonly module: string; readonly line: number }[];
  readonly definitions: Map<Definition["node"], Definition>;
  readonly sites: Site[];
  /** It calls some object's `start` or `run`. */
  startsThread: boolean;
}

export function nameOf({ node }: Definition): string {
  return node.kind === "lambda" ? "lambda" : node.name;
}

/** `Class.method`, or "" for a module. */
export function qualifiedName({ definition }: Scope): string {
  return definition ? [qualifiedName(definition.parent), nameOf(definition)].filter(Boolean).join(".") : "";
}

/** For a look before parsing. A lambda is parsed already, and has none. */
export function bodyText({ node }: Definition): string {
  return node.kind === "lambda" ? "" : node.body.text;
}

export function isClass({ definition }: Scope): boolean {
  return definition?.node.kind === "class";
}

/** The function or method, not nested in another, that a scope is or lies in. */
function outermostFunction(scope: Scope): Definition | null {
  const { definition } = scope;
  return definition && (outermostFunction(definition.parent) ?? (isClass(scope) ? null : definition));
}

/** The name of that function, or "" outside all functions. */
export function ownerName(scope: Scope): string {
  const owner = outermostFunction(scope);
  return owner?.node.kind === "def" ? owner.node.name : "";
}

/** The last word before a call's bracket. */
export function calledName({ call: { callee } }: Site): string {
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

/** The calls outside the release that an expression may stand for, by their names in apis.ts. */
export function apisOf(expression: Expression, scope: Scope): string[] {
  return valuesOf(expression, scope).flatMap((value) => (value.kind === "external" ? canonical(value.name) : []));
}

/** The expression that a binding gives its name. Null for a parameter, an import, or one item of many. */
export function assignedValue(binding: Binding): Expression | null {
  if (binding.kind !== "assign") return null;
  return binding.path.reduce((value, access) => {
    if (access === "enter") return value;
    return typeof access === "number" && value?.kind === "sequence" ? (value.items.at(access) ?? null) : null;
  }, binding.source.value);
}

/** The module that an import with `level` leading dots names. */
export function absoluteName({ name, isPackage }: Module, level: number, relative: string): string {
  const base = level === 0 ? [] : [...name.split("."), ...(isPackage ? [""] : [])].slice(0, -level);
  return [...base, relative].filter(Boolean).join(".");
}
