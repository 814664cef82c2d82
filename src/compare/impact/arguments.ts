import type { Call, Expression } from "../../python/syntax/tree.js";
import { dottedName } from "../../python/syntax/walk.js";
import type { Passed, Positional } from "./calls.js";
import type { Site } from "./resolver.js";

/** `skipped` arguments come first and fill no parameter, as the instance does in `Base.method(self)`. */
export function passedBy(call: Call, skipped: number, site: Site): Passed {
  const positional: Positional[] = [];
  const keywords = new Map<string, number>();
  let morePositional = false;
  let moreKeywords = false;
  for (const { keyword, unpack, value, line } of call.arguments) {
    if (keyword !== null) keywords.set(keyword, line);
    else if (unpack === "*") morePositional = true;
    else if (unpack === null && !morePositional) positional.push({ line, name: dottedName(value) });
    else if (unpack === "**") {
      for (const [key, keyLine] of keysOf(value, site)) keywords.set(key, keyLine);
      moreKeywords = true;
    }
  }
  return { line: firstLine(call), positional: positional.slice(skipped), keywords, morePositional, moreKeywords };
}

/** In a chain of calls over several lines, each begins where its method is named. */
function firstLine({ callee, line }: Call): number {
  return callee.kind === "attribute" && dottedName(callee) === null ? callee.line : line;
}

/** The keys of a literal mapping, or of a name that was last given one and has lost none. */
function keysOf(mapping: Expression, { scope, line }: Site): [string, number][] {
  const binding = mapping.kind === "name" ? scope.lookUp(mapping.name, line) : undefined;
  const isIntact =
    mapping.kind === "name" && binding?.scope.shrunk.has(mapping.name) === false && !scope.shrunk.has(mapping.name);
  const literal = isIntact && binding.kind === "expression" ? binding.value : mapping;
  if (literal?.kind === "dict") {
    return literal.entries.flatMap(({ key }): [string, number][] =>
      key?.kind === "string" ? [[key.value, key.line]] : [],
    );
  }
  if (literal?.kind !== "call" || dottedName(literal.callee) !== "dict") return [];
  return literal.arguments.flatMap((one): [string, number][] =>
    one.keyword === null ? [] : [[one.keyword, one.line]],
  );
}

/** `partial(f, a)` stands for the call `f(a, *more, **more)` that follows it. */
export function completed(call: Call): Call {
  const [first, ...rest] = call.arguments;
  if (!first || !["partial", "functools.partial"].includes(dottedName(call.callee) ?? "")) return call;
  const more = (["*", "**"] as const).map((unpack) => ({ ...first, unpack }));
  return { ...call, callee: first.value, arguments: [...rest, ...more] };
}
