import type { ApiChangeKind } from "../../model/api.js";
import { type CallParameter, displayName, isPositional, type Parameters } from "../../python/semantic/parameters.js";

export interface ParameterChange {
  readonly kind: ApiChangeKind;
  readonly parameter: string;
}

export function parameterChanges(old: Parameters, next: Parameters): ParameterChange[] {
  const changes = old.all.flatMap((parameter, index) => {
    const kinds = new Set([byPosition(index, old, next), byKeyword(parameter, next)]);
    // `**kwargs` still accepts it as a keyword, which is how nearly all optional parameters are passed.
    if (parameter.kind === "ordinary" && next.variadic("**")) kinds.delete("parameter-removed");
    return [...kinds].flatMap((kind) => (kind ? { kind, parameter: displayName(parameter) } : []));
  });
  for (const [index, parameter] of next.all.entries()) {
    const atPosition = isPositional(parameter) ? old.positional[index] : undefined;
    const isRenamed = atPosition?.kind === "positional-only" || parameter.kind === "positional-only";
    const before = old.named(parameter.name) ?? (isRenamed ? atPosition : undefined);
    // If a wrapper names a parameter that it once forwarded in `*args` or `**kwargs`, callers already had to pass it.
    const wasForwarded = !before && (["*", "**"] as const).some((kind) => old.variadic(kind) && !next.variadic(kind));
    if (!parameter.optional && before?.optional !== false && !wasForwarded)
      changes.push({ kind: "parameter-required", parameter: parameter.name });
  }
  return changes;
}

/** What happens to an argument that is passed at a position. */
function byPosition(index: number, old: Parameters, next: Parameters): ApiChangeKind | null {
  const before = old.positional[index];
  const atSamePosition = next.positional[index];
  if (!before) {
    const wasTaken = old.all[index]?.kind === "*";
    return wasTaken && !atSamePosition && !next.variadic("*") ? "parameter-removed" : null;
  }
  const after = next.named(before.name);
  if (after && isPositional(after)) return next.position(before.name) === index ? null : "parameter-moved";
  if (!atSamePosition && next.variadic("*")) return null;
  if (after) return "parameter-keyword-only";
  const isRenamed = atSamePosition !== undefined && !old.named(atSamePosition.name);
  return isRenamed ? null : "parameter-removed";
}

function byKeyword(parameter: CallParameter, next: Parameters): ApiChangeKind | null {
  if (parameter.kind === "**") return next.variadic("**") ? null : "parameter-removed";
  if (parameter.kind === "*" || parameter.kind === "positional-only" || next.takesKeyword(parameter.name)) return null;
  return next.named(parameter.name) ? "parameter-positional-only" : "parameter-removed";
}
