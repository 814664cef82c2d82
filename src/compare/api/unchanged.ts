// Most of a changed module is the same as before. Detecting that from the text avoids evaluating each name.
import { passesFilter } from "../../python/semantic/filters.js";
import type { Source } from "../../python/semantic/lookup.js";
import { importedModule } from "../../python/syntax/imports.js";
import type { ClassDefinition, FunctionDefinition } from "../../python/syntax/tree.js";
import { dottedName } from "../../python/syntax/walk.js";
import { normalizedCode } from "../remedies/code.js";

type Definition = FunctionDefinition | ClassDefinition;

/** In `a = b.c`, `a = B(…)` and `a: B = …`, the value of `a` depends on the other names that this matches. */
const ASSIGNED_FROM = /^[^=]*=\s*[\w.]*/;

/**
 * If a name is bound the same way in both releases, returns the names that could still make it differ: those that it is
 * imported, assigned or inherited from. Returns null if the binding changed.
 */
export function dependenciesIfUnchanged(name: string, before?: Source | null, after?: Source | null): string[] | null {
  if (!before || !after || passesFilter(false)) return null;
  const [old, next] = [before.binding, after.binding];
  if (old.kind === "from" && next.kind === "from") {
    const isAlike =
      importedModule(old.statement, before.frame.module) === importedModule(next.statement, after.frame.module);
    return isAlike && old.imported === next.imported ? [old.imported === "*" ? name : old.imported] : null;
  }
  if (old.kind === "def" && next.kind === "def") {
    const isAlike = old.node.signature.text === next.node.signature.text && hasSameDecorators(old.node, next.node);
    return isAlike ? [] : null;
  }
  if (old.kind === "assign" && next.kind === "assign") {
    const [was, is] = [old, next].map(({ source }) => ASSIGNED_FROM.exec(source.text ?? "")?.[0]);
    return was === is ? (was?.match(/\w+/g)?.slice(1) ?? []) : null;
  }
  if (old.kind !== "class" || next.kind !== "class" || !hasSameBody(old.node, next.node)) return null;
  const [was, is] = [baseNames(old.node), baseNames(next.node)];
  return was.join() === is.join() && !was.includes("") ? was.flatMap((base) => base.split(".")) : null;
}

export function hasSameBody(old: ClassDefinition, next: ClassDefinition): boolean {
  return !passesFilter(false) && old.body.text === next.body.text && hasSameDecorators(old, next);
}

/** A computed base has the name "". */
function baseNames({ bases }: ClassDefinition): string[] {
  return bases.map(({ value }) => dottedName(value.kind === "subscript" ? value.object : value) ?? "");
}

function hasSameDecorators(old: Definition, next: Definition): boolean {
  return old.text === next.text || normalizedCode(old.decorators) === normalizedCode(next.decorators);
}
