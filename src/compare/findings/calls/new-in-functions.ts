import type { Member } from "../../../model/distribution.js";
import { type Scan, withoutKnown } from "../scan.js";
import { type Analyses, type Analysis, numbered } from "./analysis.js";
import type { Combination } from "./combinations.js";
import { type Effect, fingerprint } from "./invocations.js";
import { type Module, nameOf, type Scope } from "./scope.js";
import { changedSince, mayHoldSigns, usesAny } from "./telltales.js";

export interface FunctionNews {
  readonly effects: readonly Effect[];
  readonly combinations: readonly Combination[];
}

type Sign = { readonly key: string; readonly module: Module } & ({ effect: Effect } | { combination: Combination });

/** The effects and combinations in changed code that the old release's changed or removed code did not have. */
export function newInFunctions(scan: Scan, { old, new: now }: Analyses): FunctionNews {
  const changed = [...scan.changed.keys()].flatMap((member) => now.program.moduleOf(member) ?? []);
  const counterpart = ({ member }: Module) => scan.changed.get(member) ?? null;
  const signs = signsIn(now, changed, (module) => textOf(old, counterpart(module)));
  const news = old && signs.length > 0 ? withoutOld(scan, old, now, signs) : signs;
  return {
    effects: news.flatMap((sign) => ("effect" in sign ? sign.effect : [])),
    combinations: news.flatMap((sign) => ("combination" in sign ? sign.combination : [])),
  };
}

/** The old release is searched as the new one was, with the roles turned round. */
function withoutOld(scan: Scan, old: Analysis, now: Analysis, signs: readonly Sign[]): Sign[] {
  const successors = new Map(scan.pairs.map((pair) => [pair.old, pair.new]));
  const search = (members: Iterable<Member>) => {
    const modules = [...members].flatMap((member) => old.program.moduleOf(member) ?? []);
    return signsIn(old, modules, ({ member }) => textOf(now, successors.get(member)));
  };
  const counterparts = new Set(signs.flatMap(({ module }) => scan.changed.get(module.member) ?? []));
  const left = withoutKnown(signs, search(counterparts));
  if (left.length === 0) return [];

  // Code that came from another file still has the name of its call in it.
  const names = new Set(left.map((sign) => lastName("effect" in sign ? sign.effect : sign.combination)));
  const sizes = new Set(left.map(({ module }) => module.member.size));
  const others = (scan.old?.members ?? []).filter((member) => !counterparts.has(member));
  const moved = others.filter((member) => scan.former.has(member) && usesAny(textOf(old, member), names));
  const copied = others.filter((member) => sizes.has(member.size)).flatMap((one) => old.program.moduleOf(one) ?? []);
  return withoutKnown(left, [...search(moved), ...signsIn(old, copied, () => "")]);
}

function lastName({ site: { call } }: Effect | Combination): string {
  return "name" in call.callee ? call.callee.name : "getattr";
}

function textOf(analysis: Analysis | null, member: Member | null | undefined): string {
  return (member && analysis?.program.moduleOf(member)?.text) || "";
}

/** Looks at the bodies that differ from the other release's text, and that have a telltale or call one that does. */
function signsIn(analysis: Analysis, modules: readonly Module[], otherText: (module: Module) => string): Sign[] {
  const { program, tracer, behaviour } = analysis;
  const bodies = (module: Module, isOfInterest: (text: string) => boolean) => {
    const isChanged = changedSince(otherText(module));
    const definitions = program.definitionsIn(module, (text) => isOfInterest(text) && isChanged(text));
    return [program.topLevel(module), ...definitions.map(program.inside)];
  };
  const direct = new Map(
    modules.filter(({ text }) => mayHoldSigns(text)).map((one) => [one, bodies(one, tracer.telltalesIn(one))]),
  );
  const active = [...direct.values()].flat().filter((scope) => behaviour.effectsIn(scope).length > 0);
  const helpers = new Set(active.flatMap(({ definition }) => (definition ? nameOf(definition) : [])));
  for (const name of helpers) if (name.startsWith("__") || name.length < 4) helpers.delete(name);
  const callsHelper = (text: string) => usesAny(text, helpers);

  return modules.flatMap((module) => {
    const callers = callsHelper(module.text) ? bodies(module, callsHelper) : [];
    const scopes = new Set([...(direct.get(module) ?? []), ...callers]);
    return numbered([...scopes].flatMap((scope) => signsOf(scope, analysis)));
  });
}

function signsOf(scope: Scope, { behaviour }: Analysis): Sign[] {
  const { module } = scope;
  const effects = behaviour.effectsIn(scope).map((effect) => ({ key: effectKey(effect), module, effect }));
  const combinations = behaviour.combinationsIn(scope).map((combination) => {
    const { rule, sink, origin } = combination;
    const key = `${rule} ${fingerprint(sink)} ${origin?.kind} ${origin?.detail ?? origin?.name}`;
    return { key, module, combination };
  });
  return [...effects, ...combinations];
}

/** Swapping `check_output` for `run` is no new call. */
export function effectKey(effect: Effect): string {
  return `${effect.effect} ${fingerprint(effect)}`;
}
