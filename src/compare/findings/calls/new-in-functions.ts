import type { Member } from "../../../model/distribution.js";
import { type Scan, withoutKnown } from "../scan.js";
import { type AnalysisPair, type Analysis, type ChangedModule, changedModulesOf, numbered } from "./analysis.js";
import type { Combination } from "./combinations.js";
import { type Effect, fingerprint } from "./invocations.js";
import { calledName, type ScannedModule, ownerName, type Scope } from "./scope.js";
import type { Part } from "./parts.js";
import { mentions, type TextTest } from "./prefilter.js";
import { importedNames } from "./aliases.js";
import { memoize, once } from "../../../model/memo.js";
import type { Program } from "./program.js";

interface NewInFunctions {
  readonly effects: readonly Effect[];
  readonly combinations: readonly Combination[];
}

type Sign = { readonly key: string; readonly scope: Scope } & ({ effect: Effect } | { combination: Combination });

/** The effects and combinations in changed code that the old release's changed or removed code did not have. */
export function newInFunctions(scan: Scan, { old, new: now, changes }: AnalysisPair): NewInFunctions {
  const signs = signsIn(now, changes);
  const newSigns = old && signs.length > 0 ? withoutOld(scan, old, now, signs) : signs;
  return {
    effects: newSigns.flatMap((sign) => ("effect" in sign ? sign.effect : [])),
    combinations: newSigns.flatMap((sign) => ("combination" in sign ? sign.combination : [])),
  };
}

/** Drops the signs that the old release had, by running the same search with the two releases swapped. */
function withoutOld(scan: Scan, old: Analysis, now: Analysis, signs: readonly Sign[]): Sign[] {
  const successors = new Map(scan.pairs.map((pair) => [pair.old, pair.new]));
  const owners = new Set(signs.map(({ scope }) => ownerName(scope)));
  const search = (members: Iterable<Member>, other: Analysis | null, named?: ReadonlySet<string>) => {
    const pairs = [...members].map((member) => [member, successors.get(member) ?? null] as const);
    return signsIn(old, changedModulesOf(pairs, old, other), named);
  };
  const counterparts = new Set(signs.flatMap(({ scope }) => scan.changed.get(scope.module.member) ?? []));
  const left = withoutKnown(signs, search(counterparts, now, owners));
  if (left.length === 0) return [];

  // Code that moved from another file still contains the name of its call.
  const mentionsCall = mentions(
    new Set(left.map((sign) => calledName(("effect" in sign ? sign.effect : sign.combination).site))),
  );
  const sizes = new Set(left.map(({ scope }) => scope.module.member.size));
  const others = (scan.old?.members ?? []).filter((member) => !counterparts.has(member));
  const moved = others.filter((one) => scan.former.has(one) && mentionsCall(old.program.moduleOf(one)?.text ?? ""));
  const copied = others.filter(({ size }) => sizes.has(size));
  return withoutKnown(left, [...search(moved, now), ...search(copied, null)]);
}

/**
 * Searches the changed parts that mention a risky API, and those that call a changed function with an effect. The parts
 * named in `owners` are searched even if unchanged, so that the same functions are compared in both releases.
 */
function signsIn(analysis: Analysis, changes: readonly ChangedModule[], owners?: ReadonlySet<string>): Sign[] {
  const { program, behaviour } = analysis;
  const direct = changes.map(({ module, parts }) => {
    const isNamed = ({ kind, name, classes }: Part) =>
      owners?.has(name) && (kind === "function" || classes.length === 0);
    const named = owners ? program.partsOf(module).filter(isNamed) : [];
    const [mentionsRiskyApi, combinesHelpers] = [program.riskyApiFilterFor(module), joinsHelpers(module, program)];
    const risky = parts.filter(
      ({ kind, text }) => mentionsRiskyApi(text) || (kind === "function" && combinesHelpers(text)),
    );
    return program.scopesOf(module, [...risky, ...named]);
  });
  const helpers = direct.flat().filter((scope) => behaviour.effectsIn(scope).length > 0);
  const callsHelper = mentions(new Set(helpers.map(ownerName).filter((name) => !name.startsWith("__"))));

  return changes.flatMap(({ module, parts }, index) => {
    const callers = program.scopesOf(
      module,
      parts.filter(({ text }) => callsHelper(text)),
    );
    return numbered([...new Set([...(direct[index] ?? []), ...callers])].flatMap((scope) => signsOf(scope, analysis)));
  });
}

function signsOf(scope: Scope, { behaviour }: Analysis): Sign[] {
  const effects = behaviour.effectsIn(scope).map((effect) => ({ key: effectKey(effect), scope, effect }));
  const combinations = behaviour.combinationsIn(scope).map((combination) => {
    const { rule, sink, origin } = combination;
    const key = `${rule} ${fingerprint(sink)} ${origin?.kind} ${origin?.detail ?? origin?.name}`;
    return { key, scope, combination };
  });
  return [...effects, ...combinations];
}

/** The key leaves out the API's name, so that replacing `check_output` with `run` does not count as a new call. */
export function effectKey(effect: Effect): string {
  return `${effect.effect} ${fingerprint(effect)}`;
}

const CALLED_NAME = /(?<![\w.])(?:(\w+)\.)?(\w+)\(/g;

/**
 * A test for code that calls two or more of the release's own functions that mention a risky API. Such code may form a
 * combination without mentioning a risky API itself.
 */
function joinsHelpers(module: ScannedModule, program: Program): TextTest {
  const imported = once(() => importedNames(module, program));
  const isHelper = memoize((call: string) => {
    const [first = "", second] = call.split(".");
    const { from, name } = imported().get(first) ?? { from: module.name, name: first };
    const home = program.moduleNamed(second ? `${from}.${name}` : from);
    return home !== null && program.riskyFunctionsOf(home).has(second ?? name);
  });
  return (text) => {
    const calls = new Set(Array.from(text.matchAll(CALLED_NAME), ([call]) => call.slice(0, -1)));
    return calls.size > 1 && [...calls].filter(isHelper).length > 1;
  };
}
