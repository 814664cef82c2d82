import { scopeOf } from "./binder.js";
import type { Module } from "./environment.js";
import type { Point, Scope } from "./scope.js";
import type { Arguments, ClassValue, FunctionValue, Lazy, Values } from "./values.js";

/** Where an expression is evaluated. */
export interface Place {
  readonly frame: Frame;
  readonly at: Point;
}

/** One particular call of a function. */
export interface Invocation {
  readonly passed: Arguments;
  /** How many more calls may be followed. The calls below this one share it. */
  readonly budget: { calls: number };
  /** How many calls lead to this one. */
  readonly depth: number;
}

/** The variables of a comprehension, and the frame around it. */
export interface Locals {
  readonly names: ReadonlyMap<string, Lazy<Values>>;
  readonly outer: Frame;
}

const EMPTY = { statements: [], docstring: null, omission: null, problem: null };

/** A scope in one environment, with its cached results. A frame with no invocation represents all calls. */
export class Frame {
  readonly module: Module;
  /** Null for a module. */
  readonly definition: ClassValue | FunctionValue | null;
  readonly invocation: Invocation | null;
  readonly locals: Locals | null;
  readonly memory = new Map<unknown, unknown>();
  #scope: Scope | undefined;

  constructor(module: Module, definition: Frame["definition"], invocation: Invocation | null = null, locals?: Locals) {
    this.module = module;
    this.definition = definition;
    this.invocation = invocation;
    this.locals = locals ?? null;
  }

  /** Reading this property parses the body. */
  get scope(): Scope {
    return (this.#scope ??= scopeOf(this.definition?.node ?? this.module.parse() ?? EMPTY));
  }

  get isParsed(): boolean {
    return this.#scope !== undefined;
  }

  /** The place after its last statement. */
  get end(): Place {
    return { frame: this, at: this.scope.end };
  }

  /** The frame in which its function or class is defined. */
  get parent(): Frame | null {
    return this.definition?.place.frame ?? null;
  }

  /** Whether this is a function's body or is inside one, and so does not run when its module is imported. */
  get isInFunction(): boolean {
    return this.definition?.kind === "function" || (this.parent?.isInFunction ?? false);
  }

  /** The enclosing frame outside any comprehensions. */
  get withoutLocals(): Frame {
    return this.locals?.outer.withoutLocals ?? this;
  }

  withLocals(names: Locals["names"]): Frame {
    return new Frame(this.module, this.definition, this.invocation, { names, outer: this });
  }
}
