import type { Statement } from "../syntax/tree.js";
import { keptText } from "../syntax/walk.js";

let areOn = true;

/**
 * Whether source that has not been parsed may hold something. A "no" spares the parser. A "yes" proves nothing, since
 * the match may lie in a comment or a string, so the answer must then be read from the tree.
 */
export function mayContain(text: string, wanted: string | RegExp): boolean {
  return !areOn || (typeof wanted === "string" ? text.includes(wanted) : wanted.test(text));
}

/** The same for the expressions of a statement. One that keeps no text has been parsed already. */
export function mayHold(statement: Statement, wanted: string | RegExp): boolean {
  const text = keptText(statement);
  return text === null || mayContain(text, wanted);
}

/** The same for a filter that is more than a search for one pattern. */
export function passesFilter(passes: boolean): boolean {
  return !areOn || passes;
}

/** Runs with every filter answering "yes". The results must be the same, only slower. */
export function withoutFilters<Result>(run: () => Result): Result {
  areOn = false;
  try {
    return run();
  } finally {
    areOn = true;
  }
}
