// Finds names that exist in the old release and are missing from the new one.
//
//     client.close()          # `Client` lost the method
//     encode(x).decode()      # `encode` gave bytes, and now gives a string
import { isClassOrFunction, whereBound } from "../compare/definitions.js";
import type { RemovalStatus } from "../compare/removals.js";
import type { Lookup } from "../python/semantic/lookup.js";
import { isKnown, isNone, type Value, type Values } from "../python/semantic/values.js";
import { type Both, classOf, originOf, counterpartKey, type Upgrade } from "./upgrade.js";
import type { Effect } from "./use.js";
import { isResolvedClass } from "../python/semantic/classes.js";

export interface Loss extends Omit<Effect, "line" | "mend"> {
  readonly before: Lookup;
  readonly holder: Both<Value>;
  /** Looks for a replacement. The result's `isProved` is set when the replacement behaves the same. */
  mend(): ReturnType<Upgrade["remedies"]["forName"]>;
}

export function wasThere({ status, isListed }: Lookup): boolean {
  return status === "found" || isListed === true;
}

/** The new values that correspond to an old one: those of the same name, or else those that match no old value. */
export function counterparts(value: Value, old: Values, next: Values): Values {
  const known = next.filter((one) => isKnown(one) && !isNone(one));
  const same = known.filter((one) => counterpartKey(one) === counterpartKey(value));
  const oldKeys = new Set(old.map(counterpartKey));
  return same.length > 0 ? same : known.filter((one) => !oldKeys.has(counterpartKey(one)));
}

/** The objects of the old environment that get an attribute from outside the client. */
export function holdersOf(name: string, objects: Values, upgrade: Upgrade): Values {
  return objects.filter((object) => {
    if (object.kind !== "module" && object.kind !== "function" && !classOf(object)) return false;
    const of = classOf(object);
    if (of && upgrade.libraryAncestors(of).length === 0) return false;
    const lookup = upgrade.old.attributes.get(object, name);
    const isDefinedByClient =
      lookup.sources.length > 0 && lookup.sources.every(({ frame }) => frame.module.origin === upgrade.client);
    return wasThere(lookup) && (!isDefinedByClient || object.kind === "module");
  });
}

/** `next` is evaluated only when the old objects had the name. */
export function lossOf(name: string, old: Values, next: () => Values, upgrade: Upgrade): Loss | null {
  const holders = holdersOf(name, old, upgrade);
  const losses = holders.map((holder) => {
    const now = counterparts(holder, old, next());
    const each = now.map((one) => lossBetween({ old: holder, new: one }, name, upgrade));
    return each.includes(null) ? null : (each[0] ?? null);
  });
  const first = losses.find((loss) => loss?.isSure) ?? losses.find((loss) => loss !== null);
  if (!first) return null;
  const isKeptByAnother = next().some(
    (one) => classOf(one) && upgrade.new.attributes.get(one, name).status === "found",
  );
  return isKeptByAnother ? { ...first, isSure: false } : first;
}

export function lossBetween(holder: Both<Value>, name: string, upgrade: Upgrade): Loss | null {
  const before = upgrade.old.attributes.get(holder.old, name);
  const fate: RemovalStatus = wasThere(before) ? upgrade.removals.fate(before, holder.new, name) : "kept";
  if (fate === "kept") return null;
  const named = holderName(holder.old, before, upgrade);
  const of = classOf(holder.old);
  const origin = upgrade.firstUpdated(
    ...before.sources.map(({ frame }) => frame.module.origin),
    originOf(holder.old),
    ...(of ? upgrade.libraryAncestors(of) : before.values()).map(originOf),
  );
  if (origin === undefined || named === undefined || (fate !== "removed" && hasLostBase(holder.new, upgrade)))
    return null;
  return {
    origin,
    name: `${named}.${name}`,
    kind: "removed",
    isSure: fate === "removed",
    error: "AttributeError",
    definition: whereBound(before),
    before,
    holder,
    mend: () => upgrade.remedies.forName(before, holder.new, name),
  };
}

/** A client class whose base is removed is reported at the import of that base, and not at each inherited name. */
function hasLostBase(value: Value, upgrade: Upgrade): boolean {
  const of = classOf(value);
  return (
    of !== undefined &&
    !upgrade.new.classes.resolutionOrder(of).some((one) => isResolvedClass(one) && upgrade.isOutside(one))
  );
}

/** The package's name for an object, even when the client reaches it through a subclass or module of its own. */
export function holderName(holder: Value, lookup: Lookup, upgrade: Upgrade): string | undefined {
  if (holder.kind === "module") {
    const inner = upgrade.isOutside(holder) ? [] : upgrade.old.modules.stars(upgrade.old.topLevel(holder.module));
    return upgrade.isOutside(holder)
      ? holder.module.name
      : inner.find((name) => upgrade.old.environment.module(name)?.origin !== upgrade.client);
  }
  const of = classOf(holder);
  const outer = of ? upgrade.libraryAncestors(of) : [];
  const { owner } = lookup;
  const updatedAncestor = outer.find(
    (one) => upgrade.subjects.has(originOf(one) ?? "") && (!owner || upgrade.old.classes.inherits(one, owner)),
  );
  const named = updatedAncestor ?? outer[0] ?? owner;
  return isClassOrFunction(named) ? upgrade.publicName(named) : undefined;
}

/** Checks whether an import loses its module. `names` ends in that module, and the outermost one lost is reported. */
export function moduleLoss(names: readonly string[], upgrade: Upgrade): Omit<Effect, "line"> | null {
  const last = names.at(-1);
  const isGone = (name: string) => upgrade.removals.ofModule(name) !== "kept";
  const [wanted] = last === undefined ? [] : upgrade.old.modules.import(last).values();
  if (last === undefined || wanted?.kind !== "module" || !upgrade.subjects.has(wanted.module.origin) || !isGone(last))
    return null;
  const name = names.find((one) => upgrade.old.modules.import(one).status === "found" && isGone(one)) ?? last;
  const { origin, path } = wanted.module;
  return {
    origin,
    name,
    kind: "removed",
    isSure: upgrade.removals.ofModule(last) === "removed",
    error: "ModuleNotFoundError",
    ...(path !== null && { definition: { path, line: 1 } }),
    mend: () => ({ remedy: upgrade.remedies.forModule(wanted.module) }),
  };
}
