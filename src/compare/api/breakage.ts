import type { ParameterKind } from "../../python/syntax/tree.js";

/**
 * All that broke between two releases, private names included, as a graph that a repository's imports and attribute
 * chains are walked along. It holds only the objects from which a break can be reached, and survives JSON.
 */
export interface Breakage {
  /** The old release's top-level modules, where a namespace package is replaced by the modules in it. */
  readonly importNames: readonly string[];
  /** Dotted names, each with its place in `objects`. */
  readonly modules: readonly (readonly [string, number])[];
  /** Modules that `import` no longer finds. Each covers its submodules. */
  readonly removedModules: readonly string[];
  readonly objects: readonly BrokenObject[];
}

export interface BrokenObject {
  readonly kind: "module" | "class" | "function";
  readonly removed: readonly string[];
  readonly members: readonly BrokenMember[];
  /** Set when some call that worked may now fail. For a class, this is its constructor. */
  readonly call?: CallChange;
  /** For a module: which of the names above `import *` took, and those that it no longer gives. */
  readonly star?: { readonly kept: readonly string[]; readonly lost: readonly string[] };
}

interface BrokenMember {
  readonly name: string;
  /** A place in `objects`. */
  readonly object: number;
  /** The member is an instance of that class. */
  readonly instance?: true;
}

export interface CallChange {
  readonly old: readonly CallParameter[];
  readonly new: readonly CallParameter[];
  /** The parameters that are known to have broken. A decorator may make up for the others. */
  readonly broken: readonly string[];
  /** Called on its class, it takes the instance first. */
  readonly takesSelf: boolean;
}

export interface CallParameter {
  readonly name: string;
  readonly kind: ParameterKind;
  readonly optional: boolean;
}

export const UNBROKEN: Breakage = { importNames: [], modules: [], removedModules: [], objects: [] };

/** No repository can be affected, so none needs to be searched. */
export function isUnbroken(breakage: Breakage): boolean {
  return breakage.objects.length === 0 && breakage.removedModules.length === 0;
}
