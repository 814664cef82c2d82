// Names that a framework reads from the client's code by convention.
import { resolve, whereBound } from "../compare/definitions.js";
import { isResolvedClass } from "../python/semantic/classes.js";
import type { Frame } from "../python/semantic/frame.js";
import type { Model } from "../python/semantic/model.js";
import { type ClassValue, ownerOf, stringsOf, isKnown } from "../python/semantic/values.js";
import type { Call, ExpressionOf } from "../python/syntax/tree.js";
import { lastWord } from "../python/syntax/walk.js";
import { DJANGO } from "./frameworks.js";
import { originOf, type Upgrade, counterpartKey, type PlacePair } from "./upgrade.js";
import type { Effect } from "./use.js";

const SETTING = /^[A-Z][A-Z\d_]+$/;
/** A module counts as a settings module when it assigns at least this many of the framework's settings. */
const MIN_SETTINGS = 3;

export function checkSettings(frame: Frame, upgrade: Upgrade): Effect[] {
  const defaults = upgrade.old.environment.module(DJANGO.defaults);
  if (!defaults || frame.isInFunction) return [];
  const assigned = [...frame.scope.bindings].filter(
    ([name]) => SETTING.test(name) && upgrade.old.modules.bound(defaults, name),
  );
  if (assigned.length < MIN_SETTINGS && !DJANGO.settingsPath.test(frame.module.path ?? "")) return [];
  return assigned.flatMap(([name, bindings]) => {
    return bindings.flatMap(({ kind, line }) => (kind === "assign" ? lostSetting(name, line, upgrade) : []));
  });
}

export function checkSettingKeywords(call: Call, upgrade: Upgrade): Effect[] {
  if (!DJANGO.setters.test(lastWord(call.callee))) return [];
  return call.arguments.flatMap(({ keyword, line }) => (keyword === null ? [] : lostSetting(keyword, line, upgrade)));
}

/** `settings.NAME` raises once the framework has no default for it. */
export function checkSettingRead(
  { object, name, line }: ExpressionOf<"attribute">,
  at: PlacePair,
  upgrade: Upgrade,
): Effect[] {
  const lost = SETTING.test(name) ? lostSetting(name, line, upgrade) : [];
  if (lost.length === 0) return [];
  const settings = resolve(DJANGO.settings, upgrade.old).filter(isKnown).map(counterpartKey);
  const isSettings = upgrade.old.evaluate(object, at.old).some((value) => settings.includes(counterpartKey(value)));
  return isSettings ? lost.map((effect) => ({ ...effect, error: "AttributeError" })) : [];
}

function lostSetting(name: string, line: number, upgrade: Upgrade): Effect[] {
  const [old, next] = [
    upgrade.old.environment.module(DJANGO.defaults),
    upgrade.new.environment.module(DJANGO.defaults),
  ];
  const before = old && upgrade.old.modules.bound(old, name);
  if (!before || !next || upgrade.new.modules.attribute(next, name).status !== "missing") return [];
  return [
    {
      origin: next.origin,
      name: `${DJANGO.settings}.${name}`,
      kind: "removed",
      line,
      isSure: true,
      definition: whereBound(before),
    },
  ];
}

export function checkOptions(of: ClassValue, upgrade: Upgrade): Effect[] {
  const owner = of.node.name === "Meta" ? ownerOf(of) : null;
  const origin = owner && upgrade.firstUpdated(upgrade.old.environment.module(DJANGO.defaults)?.origin);
  if (!owner || !origin) return [];
  // Forms and serializers have a `Meta` too. A base class whose source is not available may well be a model.
  const ancestors = upgrade.old.classes.resolutionOrder(owner);
  if (!ancestors.some((one) => !isResolvedClass(one) || (originOf(one) === origin && one.node.name === "Model")))
    return [];
  const [before, after] = [optionsIn(upgrade.old), optionsIn(upgrade.new)];
  return [...upgrade.old.bodyOf(of).scope.bindings].flatMap(([name, bindings]) => {
    if (!before.includes(name) || after.length === 0 || after.includes(name)) return [];
    return bindings.map(({ line }): Effect => ({
      origin,
      name: `${DJANGO.meta}.${name}`,
      kind: "removed",
      line,
      isSure: true,
    }));
  });
}

function optionsIn(model: Model): string[] {
  const { entries } = model.collections.merged(resolve(DJANGO.options, model));
  return entries.flatMap(({ value }) => stringsOf(value()));
}
