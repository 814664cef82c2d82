// Checks the client's use of an object's attributes, and of protocols such as `with` and `[]`.
import { definitionOf, type ClassOrFunction, isClassOrFunction } from "../compare/definitions.js";
import type { Lookup } from "../python/semantic/lookup.js";
import { isKnown, isNone, type Value, type Values } from "../python/semantic/values.js";
import type { Expression, ExpressionOf } from "../python/syntax/tree.js";
import { dottedName, lastWord } from "../python/syntax/walk.js";
import { deprecatedLookup } from "./deprecations.js";
import { counterparts, holderName, holdersOf, type Loss, lossOf } from "./lost-names.js";
import { classOf, originOf, counterpartKey, type PlacePair, type Upgrade } from "./upgrade.js";
import type { Effect } from "./use.js";
import { newValuesOf } from "./widened-types.js";

type Attribute = ExpressionOf<"attribute">;

/** How many assignments are followed back to the call that made a value. */
const MAX_ASSIGNMENTS = 5;

export function checkAttribute(expression: Attribute, at: PlacePair, upgrade: Upgrade): Effect[] {
  const { object, name, line } = expression;
  const dotted = dottedName(expression);
  if (dotted !== null && upgrade.new.names.assigned(dotted, at.new)?.isBound) return [];
  const effect = checkMember(object, name, at, upgrade);
  if (!effect) return deprecations(expression, at, upgrade);
  if (!("holder" in effect)) return [{ ...effect, line }];
  const mend = () => {
    const { remedy, isProved, isBeside } = effect.mend();
    const to = isProved ? remedy.replacement : undefined;
    return {
      remedy,
      rewrite: to === undefined ? undefined : ({ kind: "attribute", expression, to, isBeside } as const),
    };
  };
  return [{ ...effect, line, mend }];
}

/** The object supports the protocol if it has any one of the special methods in `methods`. */
export function checkProtocol(
  object: Expression,
  methods: readonly string[],
  at: PlacePair,
  upgrade: Upgrade,
): Effect[] {
  const instances = (values: Values) => values.filter(({ kind }) => kind === "instance");
  if (instances(upgrade.old.evaluate(object, at.old)).length === 0) return [];
  const [effect] = methods.flatMap((name) => checkMember(object, name, at, upgrade) ?? []);
  const lacksAll = (value: Value) =>
    methods.every((name) => upgrade.new.attributes.get(value, name).status === "missing");
  const isLost = effect?.isSure && instances(upgrade.new.evaluate(object, at.new)).every(lacksAll);
  return isLost ? [{ ...effect, line: object.line, error: "TypeError" }] : [];
}

export function checkMember(
  object: Expression,
  name: string,
  at: PlacePair,
  upgrade: Upgrade,
): Loss | Omit<Effect, "line"> | null {
  const old = upgrade.old.evaluate(object, at.old);
  const next = () => newValuesOf(object, at, upgrade).filter((value) => !isNone(value));
  const loss = lossOf(name, old, next, upgrade);
  if (loss && counterpartKey(loss.holder.old) === counterpartKey(loss.holder.new)) return loss;
  const mayHaveIt = (value: Value) =>
    isKnown(value) && !isNone(value) && upgrade.old.attributes.get(value, name).status !== "missing";
  const producer = old.some(mayHaveIt) ? producerOf(object, at, upgrade) : undefined;
  if (!producer || (loss && shortName(loss.holder.old) === shortName(loss.holder.new))) return loss;
  const isMissing =
    next().length > 0 && next().every((value) => upgrade.new.attributes.get(value, name).status === "missing");
  return isMissing ? { ...returnChanged(producer, upgrade), error: "AttributeError" } : loss;
}

/** Checks `a, b = f()` or, when `isEntered`, `with f() as (a, b)`, for a tuple whose length the update changes. */
export function checkUnpacking(
  target: Expression,
  value: Expression,
  at: PlacePair,
  upgrade: Upgrade,
  isEntered = false,
): Effect[] {
  if (target.kind !== "sequence" || target.items.some(({ kind }) => kind === "starred")) return [];
  const producer = producerOf(value, at, upgrade);
  if (!producer) return [];
  const lengths = (side: keyof PlacePair) =>
    upgrade[side]
      .evaluate(value, at[side])
      .flatMap((one) => (isEntered ? upgrade[side].calls.entered(one, at[side]) : one))
      .filter(isKnown)
      .map((one) =>
        one.kind === "collection" && one.type === "tuple" && one.contents().isExact
          ? one.contents().entries.length
          : null,
      );
  const [before, after] = [lengths("old"), lengths("new")];
  const { length } = target.items;
  const isChanged = before.includes(length) && after.length > 0 && after.every((one) => one !== null && one !== length);
  return isChanged ? [{ ...returnChanged(producer, upgrade), line: value.line, error: "ValueError" }] : [];
}

/** Checks `object.name = value`. Assigning a removed setting has no effect, and a property with no setter raises. */
export function checkAssignment({ object, name, line }: Attribute, at: PlacePair, upgrade: Upgrade): Effect[] {
  const old = upgrade.old.evaluate(object, at.old);
  const next = () => newValuesOf(object, at, upgrade);
  const loss = lossOf(name, old, next, upgrade);
  if (loss) return isSetting(loss, upgrade) ? [{ ...loss, line, error: undefined }] : [];
  return holdersOf(name, old, upgrade).flatMap((holder): Effect[] => {
    const [now] = holder.kind === "instance" ? counterparts(holder, old, next()) : [];
    const before = upgrade.old.attributes.get(holder, name);
    const after = now && upgrade.new.attributes.get(now, name);
    const origin = upgrade.firstUpdated(after?.owner && originOf(after.owner));
    if (origin === undefined || !after || isReadOnly(before) || !isReadOnly(after)) return [];
    const dotted = `${holderName(holder, before, upgrade)}.${name}`;
    return [{ origin, name: dotted, kind: "read-only", line, isSure: true, error: "AttributeError" }];
  });
}

/**
 * Assigning over the package's code is a shim or a stub, and a private attribute of the client's own object is its own
 * state. Neither is a setting.
 */
function isSetting({ before, holder, name }: Loss, upgrade: Upgrade): boolean {
  if (holder.old.kind === "instance") return upgrade.isOutside(holder.old) || !name.includes("._");
  return (
    !before.hook &&
    before.values().every((value) => ["literal", "collection", "unknown"].includes(value.kind)) &&
    !name.endsWith("__")
  );
}

function isReadOnly({ sources }: Lookup): boolean {
  const decorators = sources.flatMap(({ binding }) =>
    binding.kind === "def" ? binding.node.decorators.map(lastWord) : [],
  );
  return (
    decorators.includes("property") &&
    !decorators.includes("setter") &&
    sources.every(({ binding }) => binding.kind === "def")
  );
}

function deprecations({ object, name, line }: Attribute, at: PlacePair, upgrade: Upgrade): Effect[] {
  const old = upgrade.old.evaluate(object, at.old);
  return holdersOf(name, old, upgrade).flatMap((holder) => {
    const [now] = counterparts(holder, old, upgrade.new.evaluate(object, at.new));
    const effect = now && deprecatedLookup({ old: holder, new: now }, name, upgrade);
    return effect ? { ...effect, line } : [];
  });
}

function returnChanged(producer: ClassOrFunction, upgrade: Upgrade): Omit<Effect, "line"> {
  const { origin } = producer.place.frame.module;
  return {
    origin,
    name: upgrade.publicName(producer),
    kind: "return-changed",
    isSure: true,
    definition: definitionOf(producer),
  };
}

/** The function or property of an updated package that produced an expression's value. */
function producerOf(expression: Expression, at: PlacePair, upgrade: Upgrade): ClassOrFunction | undefined {
  const { old } = upgrade;
  let [current, place] = [expression, at.old];
  for (let count = 0; count < MAX_ASSIGNMENTS; count++) {
    if (current.kind === "operation" && current.operator === "await") current = current.operands[0] ?? current;
    if (current.kind !== "name") break;
    const [source] = old.names.lookup(current.name, place).sources;
    if (source?.binding.kind !== "assign" || !source.binding.source.value) return undefined;
    [current, place] = [source.binding.source.value, { frame: source.frame, at: source.binding.from }];
  }
  const isUpdated = (value: Value): value is ClassOrFunction =>
    isClassOrFunction(value) && value.kind === "function" && upgrade.subjects.has(originOf(value) ?? "");
  if (current.kind === "call") return old.evaluate(current.callee, place).find(isUpdated);
  if (current.kind !== "attribute") return undefined;
  const { name } = current;
  const classes = old.evaluate(current.object, place).flatMap((value) => classOf(value) ?? []);
  const members = classes.flatMap((of) => old.classes.member(of, name).values());
  return members.filter((member) => member.kind === "function" && member.role === "property").find(isUpdated);
}

/** A class that moved to another module is still the same to its users. */
function shortName(value: Value): string {
  return classOf(value)?.node.name ?? counterpartKey(value);
}
