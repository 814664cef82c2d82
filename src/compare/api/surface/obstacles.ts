import { explainProblem } from "../../../python/syntax/parser.js";
import type { Problem } from "../../../python/syntax/tree.js";

/** What keeps us from telling that a name is gone. */
export type Obstacle = Problem | keyof typeof EXPLANATIONS;

const EXPLANATIONS = {
  getattr: "a `__getattr__` may supply any name",
  computed: "names there are set while the code runs",
  "foreign-star": "names there come from another package, by `import *`",
  "foreign-base": "members may come from a class of another package",
  compiled: "compiled code with no stub cannot be read",
  unread: "the source was not fetched, or is too large to read",
};

const isProblem = (obstacle: Obstacle): obstacle is Problem => !(obstacle in EXPLANATIONS);

export function explainObstacle(obstacle: Obstacle): string {
  return isProblem(obstacle) ? `the source is ${explainProblem(obstacle)}` : EXPLANATIONS[obstacle];
}
