// What the binder records of one body. It depends on the text alone, so two releases that share a file share this too.
import type {
  Assignment,
  ClassDefinition,
  Expression,
  FromImport,
  FunctionDefinition,
  Handler,
  Lambda,
  Parameter,
  Problem,
  Statement,
} from "../syntax/tree.js";
import { expressionsOf } from "../syntax/walk.js";

export type Definition = FunctionDefinition | ClassDefinition | Lambda;

/** The body of a module, class, function or lambda, without the bodies inside it. */
export interface Scope {
  readonly parameters: readonly Parameter[];
  /** In the order written. `self.a = 1` binds "self.a", and a star import binds "*". */
  readonly bindings: ReadonlyMap<string, readonly Binding[]>;
  /** The names that `global` or `nonlocal` gives to an outer scope. */
  readonly outerNames: ReadonlyMap<string, "global" | "nonlocal">;
  readonly steps: readonly Step[];
  readonly returns: readonly Output[];
  readonly yields: readonly Output[];
  readonly end: Point;
  readonly docstring: string | null;
  /** Set when statements are missing. */
  readonly omission: Problem | null;
}

/** A simple statement, or one header of a compound one. */
export interface Step {
  readonly statement: Statement;
  readonly at: Point;
  /** What this header evaluates, where the statement has several. */
  readonly header?: readonly Expression[];
}

export function expressionsIn({ header, statement }: Step): readonly Expression[] {
  return header ?? expressionsOf(statement);
}

/** A `return` or `yield`. */
export interface Output {
  readonly value: Expression | null;
  readonly at: Point;
  /** `yield from` */
  readonly isEach?: boolean;
}

/** A position in a scope. */
export interface Point {
  readonly order: number;
  readonly arm: Arm;
  readonly flow: Flow;
}

/** One way through a choice. The body of the scope is the outermost arm. */
export interface Arm {
  readonly choice: Choice | null;
  /** The orders of its points lie from `start` up to but not including `end`. */
  readonly start: number;
  end: number;
  /** How control leaves it for the code after the choice. */
  exit: Flow;
  /** Only a type checker goes this way. */
  readonly isTyping: boolean;
}

export type Choice = { readonly parent: Arm; readonly start: number; readonly arms: Arm[] } &
  /** Has one arm more than it has tests. */
  (
    | { readonly kind: "if"; readonly tests: readonly Expression[] }
    | { readonly kind: "loop" | "match" }
    /** The first arm is the body with its `else`, and one follows for each handler. */
    | { readonly kind: "try"; readonly attempt: Attempt }
  );

/** The body of a `try`, or of a `with` that swallows errors. */
export interface Attempt {
  readonly handlers: readonly Handler[];
  /** Those that stand directly in the body. */
  readonly steps: Step[];
  /** The order at which the body ends and its `else` begins. */
  end: number;
}

/** What must have happened for control to reach a point, as a chain that leads back to the start of the scope. */
export type Flow =
  | { readonly kind: "start" | "unreachable"; readonly before: null }
  | TestFlow
  | { readonly kind: "maybe"; readonly before: Flow }
  | { readonly kind: "join"; readonly before: Flow; readonly flows: readonly Flow[] }
  | { readonly kind: "succeeded"; readonly before: Flow; readonly step: Step }
  | { readonly kind: "caught"; readonly before: Flow; readonly attempt: Attempt; readonly handler: Handler };

export interface TestFlow {
  /** An `assumed` test is an `assert`, or asks for a type checker. It narrows types, and hides no code. */
  readonly kind: "test" | "assumed";
  readonly before: Flow;
  readonly test: Expression;
  readonly holds: boolean;
  readonly at: Point;
}

/** What must have happened for control to reach a point, the latest first. */
export function flowsTo(at: Point): Flow[] {
  const flows = [];
  for (let flow: Flow | null = at.flow; flow; flow = flow.before) flows.push(flow);
  return flows;
}

/** The point just after `test` came out as `holds`. */
export function afterTest(at: Point, test: Expression, holds: boolean): Point {
  return { order: at.order, arm: at.arm, flow: { kind: "test", before: at.flow, test, holds, at } };
}

/** How a target takes its value from an expression: by position, as a loop does, as `with` does, or as `except` does. */
export type Access = number | "item" | "enter" | "caught";

export type Origin =
  | { readonly kind: "import"; readonly module: string }
  /** `isExplicit`: written `a as a`, which marks a re-export (PEP 484). */
  | { readonly kind: "from"; readonly statement: FromImport; readonly imported: string; readonly isExplicit: boolean }
  | { readonly kind: "def"; readonly node: FunctionDefinition }
  | { readonly kind: "class"; readonly node: ClassDefinition }
  | Assigned
  /** `name: annotation`, with no value. */
  | { readonly kind: "declared"; readonly annotation: Expression }
  | { readonly kind: "parameter"; readonly parameter: Parameter; readonly index: number }
  | { readonly kind: "deleted" | "unknown" };

export interface Assigned {
  readonly kind: "assign";
  /** Its value may be parsed only when it is read. */
  readonly source: Pick<Assignment, "value"> & Partial<Pick<Assignment, "annotation" | "text">>;
  readonly path: readonly Access[];
  /** Where the value is evaluated. */
  readonly from: Point;
}

/** One way in which a name gets a value. It is seen by the points after `at`. */
export type Binding = Origin & { readonly name: string; readonly line: number; readonly at: Point };

/** The arms around a point, the innermost first. */
export function armsAround(at: Point): Arm[] {
  const arms = [];
  for (let arm: Arm | undefined = at.arm; arm; arm = arm.choice?.parent) arms.push(arm);
  return arms;
}

export function isForTyping(at: Point): boolean {
  return armsAround(at).some(({ isTyping }) => isTyping);
}
