import { once } from "../../model/memo.js";
import { explainProblem } from "../syntax/parser.js";
import type { Problem } from "../syntax/tree.js";
import type { Frame } from "./frame.js";
import type { Binding } from "./scope.js";
import { type ClassValue, type Lazy, UNKNOWN, type Values } from "./values.js";

/** The answer to "is there such a name, attribute or module?". */
export interface Lookup {
  readonly status: "found" | "missing" | "unknown";
  readonly values: Lazy<Values>;
  /** The statements that bind it. */
  readonly sources: readonly Source[];
  /** The class that has it. */
  readonly owner?: ClassValue;
  /** Why the status is "unknown". Absent when the object itself is unknown. */
  readonly obstacle?: Obstacle;
  /** The frame of the `__getattr__` call that was evaluated for this name. */
  readonly hook?: Frame;
  /** Whether a lazy module lists the name in its tables. */
  readonly isListed?: boolean;
}

export interface Source {
  readonly binding: Binding;
  readonly frame: Frame;
}

export const MISSING: Lookup = { status: "missing", values: () => [], sources: [] };
export const UNKNOWN_LOOKUP: Lookup = { status: "unknown", values: () => UNKNOWN, sources: [] };

export function found(values: Values | Lazy<Values>, sources: readonly Source[] = [], owner?: ClassValue): Lookup {
  return { status: "found", values: typeof values === "function" ? once(values) : () => values, sources, owner };
}

export function unknownBecause(obstacle: Obstacle, values = UNKNOWN): Lookup {
  return { status: "unknown", values: () => values, sources: [], obstacle };
}

/** A reason why a name cannot be proved missing. */
export type Obstacle = Problem | keyof typeof EXPLANATIONS;

const EXPLANATIONS = {
  getattr: "a `__getattr__` may supply any name",
  computed: "names there are set while the code runs",
  "instance-state": "attributes there are set while the code runs",
  "foreign-star": "names there come from another package, by `import *`",
  "foreign-base": "members may come from a class of another package",
  subclass: "a subclass has it",
  compiled: "compiled code with no stub cannot be read",
  unread: "the source was not fetched, or is too large to read",
};

const isProblem = (obstacle: Obstacle): obstacle is Problem => !(obstacle in EXPLANATIONS);

export function explainObstacle(obstacle: Obstacle): string {
  return isProblem(obstacle) ? `the source is ${explainProblem(obstacle)}` : EXPLANATIONS[obstacle];
}
