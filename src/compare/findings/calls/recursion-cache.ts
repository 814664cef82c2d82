import { memoize } from "../../../model/memo.js";
import type { Program } from "./program.js";
import type { Scope } from "./scope.js";

/**
 * Answers to questions that may lead back to themselves, as names in a program do. A question asked while it is being
 * answered has no answers. Equal files share their syntax, so a question counts per scope.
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
    answers = this.#program.oneLevelDown(scope.module, answer);
    known.set(question, answers);
    return answers;
  }
}
