// Uses that warn with the new release and did not with the old.
import { definitionOf, isDefined, whereBound } from "../compare/definitions.js";
import { newNotices } from "../compare/remedies/news.js";
import { isAboutAll, type Notice, noticeOfHook, noticeOfModule } from "../compare/remedies/notices.js";
import type { Definition } from "../model/api.js";
import type { Match } from "../python/semantic/signatures.js";
import type { Arguments, Value } from "../python/semantic/values.js";
import { holderName } from "./lost-names.js";
import { type Both, classOf, originOf, type Upgrade } from "./upgrade.js";
import type { Effect } from "./use.js";

type Deprecated = Omit<Effect, "line">;

export function deprecatedModule(name: string, upgrade: Upgrade): Deprecated | null {
  const [old, next] = [upgrade.old.environment.module(name), upgrade.new.environment.module(name)];
  if (!old || !next?.path || !upgrade.subjects.has(next.origin)) return null;
  const notice = noticeOfModule(next, upgrade.new);
  return notice && !noticeOfModule(old, upgrade.old)
    ? deprecated(next.origin, name, notice, { path: next.path, line: 1 })
    : null;
}

/** A name that a `__getattr__` serves with a warning, or a property that warns. */
export function deprecatedLookup(holder: Both<Value>, name: string, upgrade: Upgrade): Deprecated | null {
  const [before, after] = [upgrade.old.attributes.get(holder.old, name), upgrade.new.attributes.get(holder.new, name)];
  const origin = upgrade.blame(after.hook?.module.origin, after.owner && originOf(after.owner));
  if (origin === undefined) return null;
  const find = (): Notice | undefined => {
    if (after.hook)
      return before.hook && noticeOfHook(before.hook, upgrade.old) ? undefined : noticeOfHook(after.hook, upgrade.new);
    const [was, is] = [classOf(holder.old), classOf(holder.new)];
    const [old] = was ? upgrade.old.classes.member(was, name).values() : [];
    const [next] = is ? upgrade.new.classes.member(is, name).values() : [];
    return next?.kind === "function" && next.role === "property"
      ? newNotices(old, next, upgrade).find(isAboutAll)
      : undefined;
  };
  const notice = find();
  const named = notice && holderName(holder.old, before, upgrade);
  return notice && named ? deprecated(origin, `${named}.${name}`, notice, whereBound(after)) : null;
}

export function deprecatedCall(
  callee: Both<Value>,
  match: Match | null,
  passed: Arguments,
  line: number,
  upgrade: Upgrade,
): Effect[] {
  const { old, new: next } = callee;
  const origin = upgrade.blame(originOf(next));
  if (origin === undefined || !isDefined(old) || !isDefined(next)) return [];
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
    return argument
      ? { ...deprecated(origin, upgrade.publicName(old), notice, definitionOf(next)), line: argument.line }
      : [];
  });
}

function deprecated(origin: string, name: string, { text, parameter }: Notice, definition?: Definition): Deprecated {
  const remedy = text ? { advice: text } : {};
  return { origin, name, kind: "deprecated", parameter, isSure: true, definition, mend: () => ({ remedy }) };
}
