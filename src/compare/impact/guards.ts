import { lastName } from "../../python/syntax/imports.js";
import type { Expression, Handler, WithItem } from "../../python/syntax/tree.js";
import { dottedName } from "../../python/syntax/walk.js";

/** How a use of something broken fails. */
export type Failure = "ModuleNotFoundError" | "ImportError" | "AttributeError" | "NameError" | "TypeError";

/** Code that allows for some failures. It notes when one happens, since its fallback then runs. */
export interface Guard {
  readonly failures: readonly Failure[];
  readonly outer: Guard | null;
  tripped: boolean;
}

const IMPORTS: readonly Failure[] = ["ModuleNotFoundError", "ImportError"];
const ALL: readonly Failure[] = [...IMPORTS, "AttributeError", "NameError", "TypeError"];
const CATCH_ALL = new Set(["Exception", "BaseException"]);
const EXITS = new Set(["exit", "_exit"]);

/** For code that does not run with the new release, or that knows which release it has. */
export function unreached(outer: Guard | null): Guard {
  return { failures: ALL, outer, tripped: false };
}

export function isUnreached(guard: Guard | null): boolean {
  return guard !== null && (guard.failures === ALL || isUnreached(guard.outer));
}

/** Trips the innermost guard that allows for the failure; false when there is none. */
export function absorb(guard: Guard | null, failure: Failure): boolean {
  if (!guard) return false;
  if (!guard.failures.includes(failure)) return absorb(guard.outer, failure);
  guard.tripped = true;
  return true;
}

/** What a handler recovers from. One that raises again or exits only rewords the failure. */
export function recoveredBy({ types, body }: Handler, atImport: boolean): Failure[] {
  const last = body.at(-1);
  const exits = last?.kind === "expression" && last.value.kind === "call" && EXITS.has(nameOf(last.value.callee));
  if (last?.kind === "raise" || exits) return [];
  return types.length === 0
    ? caughtBy("Exception", atImport)
    : types.flatMap((type) => caughtBy(nameOf(type), atImport));
}

/** Whether a handler is there for another release, and not for errors at large. */
export function isFallback({ types }: Handler): boolean {
  return types.length > 0 && types.every((type) => ALL.some((failure) => failure === nameOf(type)));
}

/** `with contextlib.suppress(…)` and `with pytest.raises(…)`. */
export function suppressedBy({ value }: WithItem, atImport: boolean): Failure[] {
  if (value.kind !== "call" || !["suppress", "raises", "assertRaises"].includes(nameOf(value.callee))) return [];
  return value.arguments.flatMap((argument) => caughtBy(nameOf(argument.value), atImport));
}

function caughtBy(type: string, atImport: boolean): Failure[] {
  // Around working code, `except Exception` turns a break into a logged error. It is still a break.
  if (CATCH_ALL.has(type)) return atImport ? [...IMPORTS, "AttributeError"] : [...IMPORTS];
  return type === "ImportError" ? [...IMPORTS] : ALL.filter((failure) => failure === type);
}

function nameOf(expression: Expression): string {
  return lastName(dottedName(expression) ?? "");
}
