// Uses that warn with the new release and did not with the old.
import { definitionOf, isClassOrFunction, whereBound } from "../compare/definitions.js";
import { newHookNotice, newModuleNotice, newNotices } from "../compare/remedies/new-notices.js";
import { appliesToEveryUse, type Notice } from "../compare/remedies/notices.js";
import type { Definition, Remedy } from "../model/api.js";
import type { Match } from "../python/semantic/signatures.js";
import type { Arguments, Value } from "../python/semantic/values.js";
import { holderName } from "./lost-names.js";
import { type Both, classOf, originOf, type Upgrade } from "./upgrade.js";
import type { Effect } from "./use.js";

type Deprecated = Omit<Effect, "line">;

export function deprecatedModule(name: string, upgrade: Upgrade): Deprecated | null {
  const [old, next] = [upgrade.old.environment.module(name), upgrade.new.environment.module(name)];
  if (!old || !next?.path || !upgrade.subjects.has(next.origin)) return null;
  if (!newModuleNotice(old, next, upgrade)) return null;
  const remedy = () => upgrade.remedies.forModule(next, upgrade.new);
  return deprecated(next.origin, name, remedy, { path: next.path, line: 1 });
}

/** A name that a `__getattr__` serves with a warning, or a property that warns. */
export function deprecatedLookup(holder: Both<Value>, name: string, upgrade: Upgrade): Deprecated | null {
  const [before, after] = [upgrade.old.attributes.get(holder.old, name), upgrade.new.attributes.get(holder.new, name)];
  const origin = upgrade.firstUpdated(after.hook?.module.origin, after.owner && originOf(after.owner));
  if (origin === undefined) return null;
  const find = (): Notice | undefined => {
    if (after.hook) return newHookNotice(before, after, upgrade);
    const [was, is] = [classOf(holder.old), classOf(holder.new)];
    const [old] = was ? upgrade.old.classes.member(was, name).values() : [];
    const [next] = is ? upgrade.new.classes.member(is, name).values() : [];
    return next?.kind === "function" && next.role === "property"
      ? newNotices(old, next, upgrade).find(appliesToEveryUse)
      : undefined;
  };
  const notice = find();
  const named = notice && holderName(holder.old, before, upgrade);
  if (!notice || !named) return null;
  const remedy = () => upgrade.remedies.forDeprecatedName(holder.new, name, notice);
  return deprecated(origin, `${named}.${name}`, remedy, whereBound(after));
}

export function deprecatedCall(
  callee: Both<Value>,
  match: Match | null,
  passed: Arguments,
  line: number,
  upgrade: Upgrade,
): Effect[] {
  const { old, new: next } = callee;
  const origin = upgrade.firstUpdated(originOf(next));
  if (origin === undefined || !isClassOrFunction(old) || !isClassOrFunction(next)) return [];
  return newNotices(old, next, upgrade).flatMap((notice) => {
    const { parameter } = notice;
    const isGiven = (index: number) => {
      const landing = match?.landings.get(index);
      return landing !== undefined && "parameter" in landing && landing.parameter === parameter;
    };
    const argument =
      parameter === undefined
        ? { line }
        : (passed.keywords.get(parameter) ?? passed.positional.find((_, index) => isGiven(index)));
    if (!argument) return [];
    const remedy = () => upgrade.remedies.forDeprecated(next, notice);
    const effect = deprecated(origin, upgrade.publicName(old), remedy, definitionOf(next));
    return { ...effect, parameter, line: argument.line };
  });
}

function deprecated(origin: string, name: string, remedy: () => Remedy, definition?: Definition): Deprecated {
  return { origin, name, kind: "deprecated", isSure: true, definition, mend: () => ({ remedy: remedy() }) };
}
