import type { ClassDefinition, FunctionDefinition } from "../../python/syntax/tree.js";
import type { BrokenObject, CallChange } from "../api/breakage.js";
import type { Scope } from "./scope.js";

/** What an expression of the repository is known to be. Null stands for anything else. */
export type Value =
  /** A module of an updated package. */
  | { readonly kind: "module"; readonly name: string }
  | Reached
  | Broken
  | { readonly kind: "own-module"; readonly stem: string }
  | OwnClass
  | { readonly kind: "own-function"; readonly node: FunctionDefinition; readonly scope: Scope }
  /** Made from a version number or a test for a feature, so code under it allows for more than one release. */
  | typeof PROBE;

export const PROBE = { kind: "probe" } as const;

/** Which updated package something belongs to, and its dotted name as the repository reaches it. */
export interface Subject {
  readonly package: number;
  readonly name: string;
}

/** A class, instance or function of an updated package, from which a break can be reached. */
export interface Reached extends Subject {
  readonly kind: "reached";
  readonly object: BrokenObject;
  readonly as: "itself" | "instance" | "method";
  /** How a call of it changed. */
  readonly call: CallChange | undefined;
  /** It was taken from its class, so a call passes the instance first. */
  readonly unbound: boolean;
}

/** Something that is gone. Only the place that first names it is a use. */
export interface Broken extends Subject {
  readonly kind: "removed";
}

export interface OwnClass {
  readonly kind: "own-class";
  readonly node: ClassDefinition;
  /** The scope in which it is defined. */
  readonly scope: Scope;
  /** `super` looks past the class's own members. */
  readonly as: "itself" | "instance" | "super";
}
