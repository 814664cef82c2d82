// An annotation names a class or any of its subclasses. So when a release changes `-> Connection` to `-> Interface`,
// and `Connection` is still an `Interface`, the object is taken to be the `Connection` that it was.
import { resolve } from "../compare/definitions.js";
import { type ClassValue, instanceOf, qualifiedName, type Value, type Values } from "../python/semantic/values.js";
import { descendants, lastWord } from "../python/syntax/walk.js";
import type { Expression } from "../python/syntax/tree.js";
import { counterpartKey, type PlacePair, type Upgrade } from "./upgrade.js";

/** Evaluates an expression in the new environment, and narrows a widened type back to the old class. */
export function newValuesOf(expression: Expression, at: PlacePair, upgrade: Upgrade): Values {
  const old = upgrade.old.evaluate(expression, at.old);
  return upgrade.new.evaluate(expression, at.new).flatMap((value) => {
    const narrower = narrowed(value, old, upgrade);
    return narrower.length > 0 ? narrower : value;
  });
}

/** Like `newValuesOf`, for a callee, which may be a method of an object whose type is widened. */
export function newCalleesOf(callee: Expression, at: PlacePair, upgrade: Upgrade): Values {
  if (callee.kind !== "attribute") return newValuesOf(callee, at, upgrade);
  const old = upgrade.old.evaluate(callee.object, at.old);
  const objects = upgrade.new.evaluate(callee.object, at.new).flatMap((value) => narrowed(value, old, upgrade));
  return objects.length > 0
    ? objects.flatMap((object) => upgrade.new.attributes.get(object, callee.name).values())
    : newValuesOf(callee, at, upgrade);
}

function narrowed(value: Value, old: Values, { new: model }: Upgrade): Values {
  if (value.kind !== "instance" || value.isExact || old.some((one) => counterpartKey(one) === counterpartKey(value)))
    return [];
  return old
    .flatMap((one) => (one.kind === "instance" ? resolve(qualifiedName(one.of), model) : []))
    .flatMap((of) => {
      const isSubtype = of.kind === "class" && (model.classes.inherits(of, value.of) || isProtocol(value.of));
      return isSubtype ? instanceOf(of, false) : [];
    });
}

function isProtocol({ node }: ClassValue): boolean {
  return node.bases.some(({ value }) => descendants(value).some((part) => lastWord(part) === "Protocol"));
}
