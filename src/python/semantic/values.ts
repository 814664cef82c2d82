// The values that an expression may have. An empty list of values means that evaluating it raises an exception.
import { limit } from "../../model/limits.js";
import type { ClassDefinition, Expression, FunctionDefinition, Lambda } from "../syntax/tree.js";
import type { Module } from "./environment.js";
import type { Place } from "./frame.js";

export type Value =
  /** Nothing is ever reported on the basis of an unknown value. */
  | { readonly kind: "unknown" }
  | { readonly kind: "module"; readonly module: Module }
  | ClassValue
  | Instance
  | FunctionValue
  | Literal
  | Collection
  /**
   * Something whose source is not available, by dotted name. Builtins have no prefix, and `()` marks the result of a
   * call, as in `socket.socket().send`.
   */
  | { readonly kind: "external"; readonly name: string }
  /** A method of a string, a collection or a namespace. */
  | { readonly kind: "builtin-method"; readonly of: Value; readonly name: string }
  /** `vars(x)`, `x.__dict__` or `globals()` */
  | { readonly kind: "namespace"; readonly of: Value }
  | { readonly kind: "super"; readonly after: ClassValue; readonly self: Instance | ClassValue }
  | { readonly kind: "partial"; readonly callees: Values; readonly passed: Arguments }
  /** An object of the standard library, of which only some attributes are modelled. */
  | { readonly kind: "record"; readonly fields: Readonly<Record<string, Values>> }
  /** What `Callable[…]` describes. */
  | { readonly kind: "callable"; result(): Values }
  /** What a function under `@contextmanager` returns. */
  | { readonly kind: "context"; entered(): Values }
  /** A type that is more than a class, such as `Optional[A]` or `A | B`. */
  | { readonly kind: "type"; readonly expression: Expression; readonly place: Place }
  | { readonly kind: "type-variable"; readonly name: string; readonly bound: Expression | null; readonly place: Place };

export type Values = readonly Value[];
export type Lazy<T> = () => T;

export interface ClassValue {
  readonly kind: "class";
  readonly node: ClassDefinition;
  readonly place: Place;
}

export interface Instance {
  readonly kind: "instance";
  readonly of: ClassValue;
  /** False when it may be an instance of a subclass, as `self` or an annotated parameter may be. */
  readonly isExact: boolean;
  /** `A` and `B` in `Pair[A, B]`. */
  readonly typeArguments?: readonly Lazy<Values>[];
}

export interface FunctionValue {
  readonly kind: "function";
  readonly node: FunctionDefinition | Lambda;
  readonly place: Place;
  readonly role: "plain" | "static" | "class" | "property" | "context";
  /** The object that a bound method receives as its first argument. */
  readonly self?: Instance | ClassValue;
}

/** An array represents a Python tuple. */
export type Constant = string | number | boolean | null | { readonly version: string } | readonly Constant[];

export interface Literal {
  readonly kind: "literal";
  readonly value: Constant;
  /** True when the value occurs only on another platform or Python version than the expected one, or after an error. */
  readonly isRare: boolean;
}

export interface Collection {
  readonly kind: "collection";
  readonly type: "list" | "tuple" | "set" | "dict";
  contents(): Contents;
}

export interface Contents {
  readonly entries: readonly Entry[];
  /** True when the collection has nothing beyond these entries, though some of them may be absent. */
  readonly isComplete: boolean;
  /** True when the collection has exactly these entries, in this order. */
  readonly isExact: boolean;
}

export interface Entry {
  /** Only a dict has keys. */
  readonly key?: Lazy<Values>;
  readonly value: Lazy<Values>;
  /** Where its key, or else its value, is written. */
  readonly site?: Site;
  /** True when the entry was added under a condition. */
  readonly isConditional?: boolean;
  /** For an entry of `*args` or `**kwargs`, the argument that it came from. */
  readonly passed?: PassedArgument;
}

/** A line of code. */
export interface Site extends Place {
  readonly line: number;
}

/** The arguments of a call, with `*` and `**` arguments expanded where their contents are known. */
export interface Arguments {
  /** The positional arguments whose positions are known. */
  readonly positional: readonly PassedArgument[];
  readonly keywords: ReadonlyMap<string, PassedArgument>;
  readonly hasMorePositional: boolean;
  readonly hasMoreKeywords: boolean;
}

export interface PassedArgument {
  readonly values: Lazy<Values>;
  /** The line of the argument, or of the `*` or `**` that brought it. */
  readonly line: number;
  readonly expression?: Expression;
  /** Where the key of a `**` argument is written. */
  readonly site?: Site;
  /** True when its key was added to the `**` argument under a condition. */
  readonly isConditional?: boolean;
  /** True when the argument may be passed on only some paths. */
  readonly isUnsure?: boolean;
}

export const UNKNOWN: Values = [{ kind: "unknown" }];

const LONGEST_EXTERNAL_NAME = 120;

export function external(name: string): Values {
  return name.length > LONGEST_EXTERNAL_NAME ? UNKNOWN : [{ kind: "external", name }];
}

export function literal(value: Constant, isRare = false): Values {
  return [{ kind: "literal", value, isRare }];
}

export const UNKNOWN_CONTENTS = partialContents([{ key: () => UNKNOWN, value: () => UNKNOWN }]);
let nesting = 0;

/** The contents are unknown if the collection is built from itself (`a = a + [b]` in a loop) or nested too deeply. */
export function collection(type: Collection["type"], read: Lazy<Contents>): Values {
  let known: Contents | undefined;
  const contents = () => {
    if (known || nesting >= limit("nestingDepth")) return known ?? UNKNOWN_CONTENTS;
    known = UNKNOWN_CONTENTS;
    nesting++;
    try {
      return (known = read());
    } finally {
      nesting--;
    }
  };
  return [{ kind: "collection", type, contents }];
}

/** Contents that may have more entries than these. */
export function partialContents(entries: readonly Entry[]): Contents {
  return { entries, isComplete: false, isExact: false };
}

export function exactContents(entries: readonly Entry[]): Contents {
  return { entries, isComplete: true, isExact: true };
}

/** Widens values that other code may change or override, so that nothing relies on a constant or a list's length. */
export function widen(values: Values): Values {
  return values.flatMap((value) => {
    if (value.kind === "collection" && value.type !== "tuple") {
      return collection(value.type, () => partialContents(value.contents().entries));
    }
    return value.kind === "literal" || value.kind === "collection" ? [value, ...UNKNOWN] : value;
  });
}

export function instanceOf(of: ClassValue, isExact: boolean): Instance {
  return { kind: "instance", of, isExact };
}

export function positionalArguments(...positional: readonly Values[]): Arguments {
  const passed = positional.map((values) => ({ values: () => values, line: 0 }));
  return { positional: passed, keywords: new Map(), hasMorePositional: false, hasMoreKeywords: false };
}

export function isKnown({ kind }: Value): boolean {
  return kind !== "unknown";
}

/** Whether the value is a module, class, instance or function whose source is available. */
export function hasSource({ kind }: Value): boolean {
  return kind === "module" || kind === "class" || kind === "instance" || kind === "function";
}

export function isNone(value: Value): boolean {
  return value.kind === "literal" && value.value === null;
}

export function isExternal(value: Value, name: string | RegExp): boolean {
  return value.kind === "external" && (typeof name === "string" ? value.name === name : name.test(value.name));
}

/** The strings among some values. */
export function stringsOf(values: Values): string[] {
  return values.flatMap((value) => (value.kind === "literal" && typeof value.value === "string" ? value.value : []));
}

/** The string, if the only possible value is a string literal. Otherwise null. */
export function onlyString(values: Values): string | null {
  return (values.length === 1 ? stringsOf(values)[0] : null) ?? null;
}

/** The class in whose body a function or class is defined. */
export function ownerOf({ place }: ClassValue | FunctionValue): ClassValue | null {
  const { definition } = place.frame;
  return definition?.kind === "class" ? definition : null;
}

export function nameOf({ node }: ClassValue | FunctionValue): string {
  return node.kind === "lambda" ? "lambda" : node.name;
}

/** The dotted name of a class or function in the module that defines it. */
export function qualifiedName(value: ClassValue | FunctionValue): string {
  const { definition, module } = value.place.frame;
  return `${definition ? qualifiedName(definition) : module.name}.${nameOf(value)}`;
}

export function distinct(values: Values): Values {
  if (values.length < 2) return values;
  const kept: Value[] = [];
  const seen = new Set<unknown>();
  for (const value of values) {
    const identity = identityOf(value);
    if (!seen.has(identity)) kept.push(value);
    seen.add(identity);
  }
  return kept;
}

function identityOf(value: Value): unknown {
  switch (value.kind) {
    case "external":
      return value.name;
    case "literal":
      return JSON.stringify([value.value, value.isRare]);
    case "module":
      return value.module;
    case "instance":
      return value.of.place;
    case "function":
      return value.place;
    default:
      return value;
  }
}
