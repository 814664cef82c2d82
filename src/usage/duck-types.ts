// Checks overrides that return an object of the client's own class, where the package expects one of its classes.
//
//     class Pool(ConnectionPool):
//         def new_connection(self): return SocketConnection()     # the pool now asks it for `is_closed`
import { isResolvedClass } from "../python/semantic/classes.js";
import type { Model } from "../python/semantic/model.js";
import { type ClassValue, instanceOf, positionalArguments } from "../python/semantic/values.js";
import type { Both, Upgrade } from "./upgrade.js";

/** The client's class that the override `name` returns, if it lacks a member that only the new base class reads. */
export function incompatibleDuckType(of: Both<ClassValue>, name: string, upgrade: Upgrade): ClassValue | undefined {
  const { old, new: next } = upgrade;
  const [duckType] = returnedClasses(of.new, name, next);
  if (!duckType || next.classes.resolutionOrder(duckType).some((one) => isResolvedClass(one) && upgrade.isOutside(one)))
    return undefined;
  const [[before], [expected]] = [
    returnedClasses(of.old, name, old, of.old),
    returnedClasses(of.new, name, next, of.new),
  ];
  if (!before || !expected || !upgrade.isOutside(expected) || next.classes.member(duckType, "__getattr__").owner)
    return undefined;

  const has = (model: Model, holder: ClassValue, member: string) =>
    model.attributes.get(instanceOf(holder, true), member).status === "found";
  const isNew = (member: string) => !has(old, before, member) && !has(next, duckType, member);
  const added = new Set(next.classes.ownNames(expected).filter((member) => !member.startsWith("__") && isNew(member)));
  const bases = next.classes
    .resolutionOrder(of.new)
    .filter(isResolvedClass)
    .filter((base) => upgrade.isOutside(base));
  const uses = added.size > 0 ? bases.flatMap((base) => next.search.everywhere(next.bodyOf(base), ".")) : [];
  const isNeeded = uses.some(({ expression, ...place }) => {
    if (expression.kind !== "attribute" || !added.has(expression.name)) return false;
    return next.evaluate(expression.object, place).some((value) => value.kind === "instance" && value.of === expected);
  });
  return isNeeded ? duckType : undefined;
}

function returnedClasses(of: ClassValue, name: string, model: Model, after?: ClassValue): ClassValue[] {
  const methods = model.classes
    .member(of, name, after)
    .values()
    .filter(({ kind }) => kind === "function");
  return model.attributes
    .bound(methods, instanceOf(of, true))
    .flatMap((method) =>
      method.kind === "function" ? model.calls.result(method, positionalArguments, method.place) : [],
    )
    .flatMap((value) => (value.kind === "instance" ? value.of : []));
}
