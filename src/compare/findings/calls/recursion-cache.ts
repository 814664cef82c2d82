import { memoize } from "../../../model/memo.js";
import type { Program } from "./program.js";
import type { Scope } from "./scope.js";

/**
 * A cache for recursive queries, which may form cycles as names in a program do. A query that is repeated while it is
 * still being computed gets an empty result. Entries are kept per scope, since identical files share one syntax tree.
 */
export class RecursionCache<Answer> {
  readonly #program: Program;
  readonly #known = memoize<Scope, Map<unknown, readonly Answer[]>>(() => new Map());

  constructor(program: Program) {
    this.#program = program;
  }

  get(scope: Scope, question: unknown, answer: () => readonly Answer[]): readonly Answer[] {
    const known = this.#known(scope);
    let answers = known.get(question);
    if (answers) return answers;
    known.set(question, []);
    answers = this.#program.withDepthLimit(scope.module, answer);
    known.set(question, answers);
    return answers;
  }
}
