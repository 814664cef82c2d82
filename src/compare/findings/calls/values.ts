import type { Expression } from "../../../python/syntax/tree.js";
import { dottedName } from "../../../python/syntax/walk.js";
import { canonical, effectOf, libraryName } from "./apis.js";
import { type Definition, isClass, nameOf, qualifiedName, type Scope } from "./scope.js";

/** Something that an expression may stand for. */
export type Value =
  /** Something outside the release, by its name in apis.ts. */
  | { readonly kind: "api"; readonly name: string }
  | { readonly kind: "module"; readonly name: string }
  /** A function or class. A `bound` method already has its first argument. */
  | { readonly kind: "definition"; readonly definition: Definition; readonly bound?: boolean }
  | { readonly kind: "instance"; readonly definition: Definition }
  /** A list, tuple, set, dict or comprehension, as written. */
  | { readonly kind: "collection"; readonly expression: Expression; readonly scope: Scope }
  /** `vars(x)` or `x.__dict__` */
  | { readonly kind: "namespace"; readonly of: Value };

export type Values = readonly Value[];

const MOST_VALUES = 12;
const LONGEST_API = 120;

export function api(name: string): Values {
  return name.length > LONGEST_API ? [] : [{ kind: "api", name: canonical(name) }];
}

/** What calling a class, or something outside the release, gives. */
export function instancesOf(value: Value): Values {
  if (value.kind === "api") return api(`${value.name}()`);
  return value.kind === "definition" ? [{ kind: "instance", definition: value.definition }] : [];
}

/** A network client's own functions are still the calls that we know, inside the client or a copy of it. */
export function asLibrary(definition: Definition): Values {
  const { parent } = definition;
  const library = libraryName(parent.module.name);
  if (!library || (parent.definition && !isClass(parent))) return [];
  return api(`${library}.${parent.definition ? `${qualifiedName(parent)}().` : ""}${nameOf(definition)}`);
}

/** Whether a method that is taken from `owner` has its first argument. */
export function isBound({ node }: Definition, owner: Value): boolean {
  const decorators = node.kind === "def" ? node.decorators.map(dottedName) : [];
  return decorators.includes("classmethod") || (owner.kind === "instance" && !decorators.includes("staticmethod"));
}

/** Without repeats, and few. Calls that we know come first, so that a crowd of other values cannot push them out. */
export function distinct(values: Values): Values {
  if (values.length < 2) return values;
  const unique = [...new Map(values.map((value) => [identityOf(value), value])).values()];
  if (unique.length <= MOST_VALUES) return unique;
  const rank = (value: Value) => Number(value.kind !== "api" || !effectOf(value.name));
  return unique.sort((a, b) => rank(a) - rank(b)).slice(0, MOST_VALUES);
}

function identityOf(value: Value): unknown {
  switch (value.kind) {
    case "api":
    case "module":
      return `${value.kind} ${value.name}`;
    case "definition":
      return value.definition;
    case "instance":
      return value.definition.node;
    case "collection":
      return value.expression;
    case "namespace":
      return value;
  }
}
