import { limit } from "../../../model/limits.js";
import type { Scope } from "./scope.js";

export function remember<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, { value: Value }>();
  return (key) => {
    const entry = known.get(key) ?? { value: compute(key) };
    known.set(key, entry);
    return entry.value;
  };
}

/**
 * Answers to questions that may lead back to themselves, as names in a program do. A question asked while it is being
 * answered, or past the nesting limit, has no answers. Equal files share their syntax, so a key counts per scope.
 */
export class Answers<Answer> {
  readonly #known = remember<Scope, Map<unknown, readonly Answer[]>>(() => new Map());
  #depth = 0;

  to(scope: Scope, question: unknown, answer: () => readonly Answer[]): readonly Answer[] {
    const known = this.#known(scope);
    let answers = known.get(question);
    if (answers) return answers;
    if (this.#depth >= limit("nestingDepth")) return [];
    known.set(question, []);
    this.#depth++;
    answers = answer();
    this.#depth--;
    known.set(question, answers);
    return answers;
  }
}
