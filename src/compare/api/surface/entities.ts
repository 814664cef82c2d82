import type { ClassDefinition, FunctionDefinition } from "../../../python/syntax/tree.js";

/** What a name stands for. */
export type Entity =
  | { readonly kind: "module"; readonly name: string }
  | ClassEntity
  | FunctionEntity
  | { readonly kind: "instance"; readonly of: ClassEntity }
  /** Of another package or the standard library, by dotted name. */
  | { readonly kind: "foreign"; readonly name: string }
  | typeof OPAQUE;

export const OPAQUE = { kind: "opaque" } as const;

/** The scope in which a name is read. */
export interface Place {
  readonly module: string;
  /** Set in the body of a class. */
  readonly owner: ClassEntity | null;
}

export interface ClassEntity {
  readonly kind: "class";
  readonly node: ClassDefinition;
  readonly place: Place;
}

export interface FunctionEntity {
  readonly kind: "function";
  readonly node: FunctionDefinition;
  readonly place: Place;
  /** `self`: an instance fills the first parameter, and a call on the class must. `bound`: it is already filled. */
  readonly receiver: "none" | "self" | "bound";
}

/** Unique within a release. */
export function keyOf({ node, place }: ClassEntity | FunctionEntity): string {
  return `${place.module}:${node.line}`;
}
