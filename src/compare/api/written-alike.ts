import type { ClassDefinition, Expression } from "../../python/syntax/tree.js";
import type { Binding } from "./surface/scope.js";
import { dottedName } from "../../python/syntax/walk.js";

/** `a = b.c`, `a = B(…)` and `a: B = …` stand for whatever these names do. */
const ASSIGNED_FROM = /^[^=]*=\s*[\w.]*/;

/**
 * When two bindings are written alike, the names through which they can differ all the same: what is imported,
 * assigned or inherited from. Null when they are not written alike.
 */
export function sharedDependencies(old: Binding, next: Binding): string[] | null {
  if (old.kind === "import" && next.kind === "import") {
    return old.module === next.module && old.name === next.name ? [old.name] : null;
  }
  if (old.kind === "lazy" && next.kind === "lazy") return old.hints.join() === next.hints.join() ? [old.name] : null;
  if (old.kind === "def" && next.kind === "def") {
    const isAlike =
      old.node.signature.text === next.node.signature.text && areAlike(old.node.decorators, next.node.decorators);
    return isAlike ? [] : null;
  }
  if (old.kind === "value" && next.kind === "value") {
    const [before, after] = [old, next].map(({ node }) => ASSIGNED_FROM.exec(node?.text ?? "")?.[0] ?? node?.text);
    return before === after ? (before?.match(/\w+/g)?.slice(1) ?? []) : null;
  }
  if (old.kind !== "class" || next.kind !== "class" || !hasSameBody(old.node, next.node)) return null;
  const [before, after] = [baseNames(old.node), baseNames(next.node)];
  return before.join() === after.join() && !before.includes("") ? before.flatMap((name) => name.split(".")) : null;
}

export function hasSameBody(old: ClassDefinition, next: ClassDefinition): boolean {
  return old.body.text === next.body.text && areAlike(old.decorators, next.decorators);
}

/** A computed base has the name "". */
function baseNames({ bases }: ClassDefinition): string[] {
  return bases.map(({ value }) => dottedName(value.kind === "subscript" ? value.object : value) ?? "");
}

function areAlike(old: readonly Expression[], next: readonly Expression[]): boolean {
  return old === next || old.length + next.length === 0 || withoutLines(old) === withoutLines(next);
}

function withoutLines(expressions: readonly Expression[]): string {
  return JSON.stringify(expressions, (key, value: unknown) => (key === "line" ? 0 : value));
}
