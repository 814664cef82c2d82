// Checks mixins, which use members that only the classes they are combined with define.
//
//     class Mixin:
//         def reset(self): super().clear()     # meant for whatever it is mixed with
//     class Field(Mixin, forms.Field): ...
import { type Effect, outermostFunction } from "./use.js";
import { isResolvedClass } from "../python/semantic/classes.js";
import type { Occurrence } from "../python/semantic/search.js";
import { type ClassValue, instanceOf, type Value } from "../python/semantic/values.js";
import { lastWord } from "../python/syntax/walk.js";
import { reachabilityOf } from "./guards.js";
import { lossOf } from "./lost-names.js";
import type { Both, Upgrade } from "./upgrade.js";

/** Finds members that the client's mixins use from the package's classes, and that the new release removes. */
export function checkMixins(of: Both<ClassValue>, upgrade: Upgrade): Effect[] {
  if (upgrade.libraryAncestors(of.old).length === 0) return [];
  const ancestors = upgrade.new.classes.resolutionOrder(of.new).filter(isResolvedClass);
  return upgrade.old.classes
    .resolutionOrder(of.old)
    .filter(isResolvedClass)
    .flatMap((old) => {
      const next = ancestors.find(({ node }) => node === old.node);
      if (!next || upgrade.isOutside(old) || upgrade.libraryAncestors(old).length > 0) return [];
      return upgrade.new.search
        .everywhere(upgrade.new.bodyOf(next), ".")
        .flatMap((use) => checkMixinUse(use, { old, new: next }, of, upgrade));
    });
}

function checkMixinUse(
  { expression, ...place }: Occurrence,
  mixin: Both<ClassValue>,
  subclass: Both<ClassValue>,
  upgrade: Upgrade,
): Effect[] {
  if (expression.kind !== "attribute") return [];
  const { object, name, line } = expression;
  const isSuper = object.kind === "call" && lastWord(object.callee) === "super";
  if (!isSuper && (object.kind !== "name" || object.name !== "self")) return [];
  const receiver = (side: keyof typeof subclass): Value[] => {
    const self = instanceOf(subclass[side], false);
    return [isSuper ? { kind: "super", after: mixin[side], self } : self];
  };
  const loss = lossOf(name, receiver("old"), () => receiver("new"), upgrade);
  const isReached = loss && reachabilityOf(place, loss.error, upgrade.new) === "plainly";
  return isReached ? [{ ...loss, line, module: place.frame.module, within: outermostFunction(place.frame) }] : [];
}
