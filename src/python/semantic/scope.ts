// What the binder records about one body. It depends only on the text, so releases that share a file share its scopes.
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
  /** The names that are declared `global` or `nonlocal`. */
  readonly outerNames: ReadonlyMap<string, "global" | "nonlocal">;
  readonly steps: readonly Step[];
  readonly returns: readonly Output[];
  readonly yields: readonly Output[];
  readonly end: Point;
  readonly docstring: string | null;
  /** Set when some statements were left out because they could not be parsed. */
  readonly omission: Problem | null;
}

/** A simple statement, or one header of a compound one. */
export interface Step {
  readonly statement: Statement;
  readonly at: Point;
  /** The expressions of this header, for a statement that may have several headers, such as `if` and `elif`. */
  readonly header?: readonly Expression[];
}

export function expressionsIn({ header, statement }: Step): readonly Expression[] {
  return header ?? expressionsOf(statement);
}

/** A `return` or `yield`. */
export interface Output {
  readonly value: Expression | null;
  readonly at: Point;
  /** True for `yield from`. */
  readonly isEach?: boolean;
}

/** A position in a scope. */
export interface Point {
  readonly order: number;
  readonly arm: Arm;
  readonly flow: Flow;
}

/** One branch of a `Choice`, such as an `if` or a `try`. The body of the scope is the outermost arm. */
export interface Arm {
  readonly choice: Choice | null;
  /** The `order` of each point in the arm is at least `start` and less than `end`. */
  readonly start: number;
  end: number;
  /** The flow with which control leaves the arm for the code after the choice. */
  exit: Flow;
  /** True for an arm that only a type checker takes, such as the body of `if TYPE_CHECKING`. */
  readonly isTyping: boolean;
}

export type Choice = { readonly parent: Arm; readonly start: number; readonly arms: Arm[] } &
  /** An `if` has one arm for each test, and one more for `else`. */
  (
    | { readonly kind: "if"; readonly tests: readonly Expression[] }
    | { readonly kind: "loop" | "match" }
    /** The first arm is the body with its `else`, and one follows for each handler. */
    | { readonly kind: "try"; readonly attempt: Attempt }
  );

/** The body of a `try`, or of a `with` that swallows errors. */
export interface Attempt {
  readonly handlers: readonly Handler[];
  /** The steps directly in the body, not those in nested blocks. */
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
  /** An `assumed` test is an `assert` or a `TYPE_CHECKING` test. It narrows types, but makes no code unreachable. */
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

/** The point just after `test` evaluated to true or false, as given by `holds`. */
export function afterTest(at: Point, test: Expression, holds: boolean): Point {
  return { order: at.order, arm: at.arm, flow: { kind: "test", before: at.flow, test, holds, at } };
}

/** How a target takes its value from an expression: by unpacking at an index, or as `for`, `with` or `except` does. */
export type Access = number | "item" | "enter" | "caught";

export type Origin =
  | { readonly kind: "import"; readonly module: string }
  /** `isExplicit`: written `a as a`, which marks a re-export (PEP 484). */
  | { readonly kind: "from"; readonly statement: FromImport; readonly imported: string; readonly isExplicit: boolean }
  | { readonly kind: "def"; readonly node: FunctionDefinition }
  | { readonly kind: "class"; readonly node: ClassDefinition }
  | AssignmentOrigin
  /** `name: annotation`, with no value. */
  | { readonly kind: "declared"; readonly annotation: Expression }
  | { readonly kind: "parameter"; readonly parameter: Parameter; readonly index: number }
  | { readonly kind: "deleted" | "unknown" };

export interface AssignmentOrigin {
  readonly kind: "assign";
  /** Its value may be parsed only when it is read. */
  readonly source: Pick<Assignment, "value"> & Partial<Pick<Assignment, "annotation" | "text">>;
  readonly path: readonly Access[];
  /** Where the value is evaluated. */
  readonly from: Point;
}

/** One place where a name gets a value. The binding is visible at the points after `at`. */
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
