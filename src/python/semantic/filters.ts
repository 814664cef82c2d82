import type { Statement } from "../syntax/tree.js";
import { sourceTextOf } from "../syntax/walk.js";

let areOn = true;

/**
 * A quick text search of unparsed source. False means that parsing can be skipped. True proves nothing, since the match
 * may be in a comment or a string, so the caller must then check the syntax tree.
 */
export function mayContain(text: string, wanted: string | RegExp): boolean {
  return !areOn || (typeof wanted === "string" ? text.includes(wanted) : wanted.test(text));
}

/** `mayContain` for a statement's expressions. It is true for a statement with no text, which is already parsed. */
export function statementMayContain(statement: Statement, wanted: string | RegExp): boolean {
  const text = sourceTextOf(statement);
  return text === null || mayContain(text, wanted);
}

/** Wraps a more complex text filter, so that `withoutFilters` turns it off too. */
export function passesFilter(passes: boolean): boolean {
  return !areOn || passes;
}

/** Runs with every text filter returning true. The results must be the same, only slower. */
export function withoutFilters<Result>(run: () => Result): Result {
  areOn = false;
  try {
    return run();
  } finally {
    areOn = true;
  }
}
