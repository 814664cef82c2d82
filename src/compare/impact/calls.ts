import type { ApiChangeKind } from "../../model/api.js";
import type { CallChange } from "../api/breakage.js";
import { byPosition, displayName, Parameters } from "../api/parameters.js";

/** The arguments of a call, each with its line. */
export interface Passed {
  readonly line: number;
  /** Those before any `*`, whose positions are known. */
  readonly positional: readonly Positional[];
  readonly keywords: ReadonlyMap<string, number>;
  /** It unpacks something that we cannot see into. */
  readonly morePositional: boolean;
  readonly moreKeywords: boolean;
}

export interface Positional {
  readonly line: number;
  /** Its dotted name, when it is nothing more. */
  readonly name: string | null;
}

interface CallBreak {
  readonly kind: ApiChangeKind;
  readonly parameter: string;
  readonly line: number;
}

/** How a call that fitted the old parameters misses the new ones. */
export function callBreaks(passed: Passed, change: CallChange): CallBreak[] {
  const [old, next] = [new Parameters(change.old), new Parameters(change.new)];
  if (!fits(passed, old) || (fits(passed, next) && namesNewOrder(passed, old, next))) return [];
  const breaks: CallBreak[] = [];
  for (const [index, { line }] of passed.positional.entries()) {
    const parameter = old.positional[index] ?? old.variadic("*");
    const kind = byPosition(Math.min(index, old.positional.length), old, next);
    if (parameter && kind) breaks.push({ kind, parameter: displayName(parameter), line });
  }
  for (const [parameter, line] of passed.keywords) {
    if (!next.takesKeyword(parameter)) {
      breaks.push({ kind: next.named(parameter) ? "parameter-positional-only" : "parameter-removed", parameter, line });
    }
  }
  // A renamed or displaced parameter is one break, though it also leaves another unfilled.
  const unfilled = breaks.length > 0 && next.all.length <= old.all.length ? [] : missing(passed, next);
  for (const parameter of unfilled) breaks.push({ kind: "parameter-required", parameter, line: passed.line });

  const absorber = old.variadic("**");
  return breaks.filter(({ parameter }) => {
    const wasAbsorbed = absorber !== undefined && passed.keywords.has(parameter) && !old.named(parameter);
    return change.broken.includes(wasAbsorbed ? displayName(absorber) : parameter);
  });
}

/** A call that was already mended may fit both orders. An argument named after its new parameter tells which it means. */
function namesNewOrder({ positional }: Passed, old: Parameters, next: Parameters): boolean {
  const plain = (name: string) => name.replaceAll("_", "").toLowerCase();
  return positional.some(({ name }, index) => {
    const words = name?.split(".").map(plain) ?? [];
    const [was, is] = [old, next].map((side) => words.includes(plain(side.positional[index]?.name ?? "*")));
    return is && !was;
  });
}

function fits(passed: Passed, parameters: Parameters): boolean {
  if (passed.positional.length > parameters.positional.length && !parameters.variadic("*")) return false;
  const isFilled = (name: string) =>
    parameters.named(name)?.kind === "ordinary" && (parameters.position(name) ?? 0) < passed.positional.length;
  return (
    [...passed.keywords.keys()].every((name) => parameters.takesKeyword(name) && !isFilled(name)) &&
    missing(passed, parameters).length === 0
  );
}

function missing(passed: Passed, parameters: Parameters): string[] {
  const unfilled = parameters.all.filter(({ name, kind, optional }, index) => {
    const atPosition = kind !== "keyword-only" && (index < passed.positional.length || passed.morePositional);
    const byName = kind !== "positional-only" && (passed.keywords.has(name) || passed.moreKeywords);
    return !optional && !atPosition && !byName;
  });
  return unfilled.map(({ name }) => name);
}
