// Finds calls that worked with the old release, and that the new one rejects or interprets differently.
import { definitionOf, isClassOrFunction } from "../compare/definitions.js";
import { reachabilityOf } from "./guards.js";
import {
  type Arguments,
  isExternal,
  isNone,
  type PassedArgument,
  type Value,
  type Values,
} from "../python/semantic/values.js";
import type { ApiChangeKind } from "../model/api.js";
import type { Model } from "../python/semantic/model.js";
import { isPositional } from "../python/semantic/parameters.js";
import type { Match, CallSignature } from "../python/semantic/signatures.js";
import type { Call } from "../python/syntax/tree.js";
import { descendants, lastWord } from "../python/syntax/walk.js";
import { deprecatedCall } from "./deprecations.js";
import { counterparts } from "./lost-names.js";
import { type Both, classOf, originOf, type PlacePair, type Upgrade } from "./upgrade.js";
import type { Effect } from "./use.js";
import { newCalleesOf } from "./widened-types.js";

/** One way in which a call no longer fits. */
interface Mismatch {
  readonly kind: ApiChangeKind;
  readonly parameter: string;
  readonly signatures: Both<CallSignature>;
  /** Absent when the mismatch is a missing argument. */
  readonly argument?: PassedArgument;
  readonly keyword?: string;
  /** The call raises. Otherwise the argument silently goes to another parameter, or is ignored. */
  readonly isRefused: boolean;
  readonly isSure: boolean;
}

export function checkCall(call: Call, at: PlacePair, upgrade: Upgrade): Effect[] {
  const [first, ...rest] = call.arguments;
  if (first && upgrade.old.evaluate(call.callee, at.old).some((callee) => isExternal(callee, "functools.partial"))) {
    // The later call of the partial may supply any argument that is missing here.
    const effects = checkCall({ ...call, callee: first.value, arguments: rest }, at, upgrade);
    return effects.filter(({ kind }) => kind !== "parameter-required");
  }
  const old = upgrade.old.evaluate(call.callee, at.old);
  const callees = old.filter((callee) => mayCallLibrary(callee, upgrade));
  if (callees.length === 0) return [];
  const next = newCalleesOf(call.callee, at, upgrade);
  if (next.length > 0 && next.every(isNone)) return lostCallee(call, callees, at, upgrade);
  const passed = { old: upgrade.old.calls.argumentsOf(call, at.old), new: upgrade.new.calls.argumentsOf(call, at.new) };
  const each = callees.flatMap((callee) =>
    counterparts(callee, old, next).map((now) => {
      const [before, after] = [
        upgrade.old.signatures.match(callee, passed.old),
        upgrade.new.signatures.match(now, passed.new),
      ];
      const found =
        before && after && workedBefore(before, passed.old)
          ? mismatches({ old: before, new: after }, passed.new, upgrade.new)
          : [];
      const effects = found.flatMap((mismatch) => effectsOf(mismatch, call, callee, upgrade));
      return effects.length > 0
        ? effects
        : deprecatedCall({ old: callee, new: now }, after, passed.new, call.line, upgrade);
    }),
  );
  // The name may refer to several callees, so the call is sure to fail only if all of them reject it.
  const affectsEveryCallee = each.every((effects) => effects.length > 0);
  return each.flat().map((effect) => (affectsEveryCallee ? effect : { ...effect, isSure: false }));
}

/** Reports a call to a name whose guarded import fails with the new release, which leaves the name set to `None`. */
function lostCallee({ callee, line }: Call, [old]: Values, at: PlacePair, upgrade: Upgrade): Effect[] {
  const origin = upgrade.firstUpdated(old && originOf(old));
  if (callee.kind !== "name" || origin === undefined || !isClassOrFunction(old)) return [];
  const top = upgrade.new.topLevel(at.new.frame.module);
  const mentions = upgrade.new.search.everywhere(top, callee.name).map(({ expression }) => expression);
  const isTested = mentions.some(
    (one) => one.kind === "operation" && one.operands.some((operand) => lastWord(operand) === callee.name),
  );
  // A boolean set in the same branch as the `None`, such as `HAS_X = False`, is assumed to guard the call.
  const hasFlag = upgrade.new.names.lookup(callee.name, at.new).sources.some(({ binding, frame }) => {
    return frame.scope.steps.some((step) => {
      const value = step.at.arm === binding.at.arm && step.statement.kind === "assign" ? step.statement.value : null;
      return value?.kind === "constant" && /^(?:True|False)$/.test(value.text);
    });
  });
  if (isTested || hasFlag) return [];
  return [
    {
      origin,
      name: upgrade.publicName(old),
      kind: "removed",
      line,
      isSure: true,
      error: "TypeError",
      definition: definitionOf(old),
    },
  ];
}

/** A call is taken to be written for the new release if the old one rejects it, or gives no value for an argument. */
function workedBefore({ problems }: Match, { positional }: Arguments): boolean {
  const isRefused = problems.some(({ kind }) => kind !== "missing");
  return !isRefused && positional.every(({ values }) => values().length > 0);
}

/** The client's own function matters only if it passes its arguments on. */
function mayCallLibrary(callee: Value, upgrade: Upgrade): boolean {
  if (callee.kind === "partial") return callee.callees.some((inner) => mayCallLibrary(inner, upgrade));
  const of = classOf(callee);
  if (upgrade.isOutside(callee) || (of && upgrade.libraryAncestors(of).length > 0)) return true;
  const parameters = upgrade.old.signatures.of(callee)?.parameters;
  return parameters?.variadic("**") !== undefined || parameters?.variadic("*") !== undefined;
}

function mismatches(match: Both<Match>, passed: Arguments, model: Model): Mismatch[] {
  const argumentMismatches = [
    ...shiftedArguments(match, passed, model),
    ...refusedArguments(match, passed),
    ...swallowedKeywords(match, passed),
  ];
  const missing = newProblems(match).flatMap((problem): Mismatch[] => {
    if (problem.kind !== "missing") return [];
    const signatures = { old: oldSignatureFor(match, problem.signature), new: problem.signature };
    return [{ kind: "parameter-required", parameter: problem.parameter, signatures, isRefused: true, isSure: true }];
  });
  // A moved or renamed argument also leaves a parameter unfilled, which must not be reported a second time.
  const unexplained = missing.filter(({ parameter }) => !argumentMismatches.some((one) => one.parameter === parameter));
  const renamed = argumentMismatches.filter(({ keyword, isRefused }) => keyword !== undefined && isRefused).length;
  return [...argumentMismatches, ...(unexplained.length > renamed ? unexplained : [])];
}

/** A call that did not fit before was already broken, or is written for the new release. */
function newProblems(match: Both<Match>): Match["problems"] {
  const keyOf = (problem: Match["problems"][number]) =>
    `${problem.kind} ${"parameter" in problem ? problem.parameter : ""}`;
  const known = new Set(match.old.problems.map(keyOf));
  return match.new.problems.filter((problem) => !known.has(keyOf(problem)));
}

/** The old signature that corresponds to a new one. It may be that of a function to which the callee forwards. */
function oldSignatureFor(match: Both<Match>, signature: CallSignature): CallSignature {
  if (signature.target.node === match.new.signature.target.node) return match.old.signature;
  const behind = [...match.old.landings.values()].find(
    (landing) => landing.signature.target.node !== match.old.signature.target.node,
  );
  return behind?.signature ?? match.old.signature;
}

function refusedArguments(match: Both<Match>, passed: Arguments): Mismatch[] {
  return newProblems(match).flatMap((problem): Mismatch[] => {
    if (problem.kind === "missing") return [];
    const { argument, signature } = problem;
    const isSame = ({ values }: PassedArgument) => values === argument.values;
    const key = problem.kind === "too-many" ? passed.positional.findIndex(isSame) : problem.parameter;
    const landing = match.old.landings.get(key);
    const signatures = { old: landing?.signature ?? oldSignatureFor(match, signature), new: signature };
    const extra = `*${signatures.old.parameters.variadic("*")?.name ?? "args"}`;
    const parameter = typeof key === "string" ? key : landing && "parameter" in landing ? landing.parameter : extra;
    const kind =
      problem.kind === "twice" ? "parameter-moved" : kindOfChange(parameter, signature, typeof key === "string");
    const keyword = problem.kind === "unknown-keyword" ? parameter : undefined;
    return [{ kind, parameter, signatures, argument, keyword, isRefused: true, isSure: true }];
  });
}

function kindOfChange(parameter: string, { parameters }: CallSignature, isByKeyword: boolean): ApiChangeKind {
  const now = parameters.named(parameter);
  if (!now) return "parameter-removed";
  if (isByKeyword) return "parameter-positional-only";
  return isPositional(now) ? "parameter-moved" : "parameter-keyword-only";
}

/** Finds positional arguments that fill a different parameter in the new release. A renamed parameter is ignored. */
function shiftedArguments(match: Both<Match>, passed: Arguments, model: Model): Mismatch[] {
  if (match.old.problems.length > 0) return [];
  const shifted = passed.positional.flatMap((argument, index) => {
    const [before, after] = [match.old.landings.get(index), match.new.landings.get(index)];
    if (
      !before ||
      !after ||
      !("parameter" in before) ||
      !("parameter" in after) ||
      before.parameter === after.parameter
    )
      return [];
    const isRenamed =
      !before.signature.parameters.named(after.parameter) &&
      isReplacedBy(before.parameter, after.parameter, after.signature, model);
    return isRenamed ? [] : { argument, before, after };
  });
  // If the arguments' names match the new order of parameters, the call is written for the new release.
  const isNamedAfter = ({ expression }: PassedArgument, parameter: string) =>
    expression !== undefined && lastWord(expression).replace(/^_+/, "") === parameter;
  const isWrittenForNew =
    shifted.some(({ argument, after }) => isNamedAfter(argument, after.parameter)) &&
    !shifted.some(({ argument, before }) => isNamedAfter(argument, before.parameter));
  if (isWrittenForNew && match.new.problems.length === 0) return [];
  return shifted.map(({ argument, before: { parameter, signature }, after }) => {
    const signatures = { old: signature, new: after.signature };
    return {
      kind: kindOfChange(parameter, after.signature, false),
      parameter,
      signatures,
      argument,
      isRefused: false,
      isSure: true,
    };
  });
}

/**
 * Whether a parameter is removed, or is kept only as an alias of `successor`, as `msg` is in `def skip(reason="", *,
 * msg=None): reason = msg or reason`.
 */
function isReplacedBy(name: string, successor: string, { parameters, target }: CallSignature, model: Model): boolean {
  const now = parameters.named(name);
  if (!now || isPositional(now) || target.kind !== "function") return !now;
  return (model.bodyOf(target).scope.bindings.get(successor) ?? []).some((binding) => {
    const value = binding.kind === "assign" ? binding.source.value : null;
    return value !== null && descendants(value).some((part) => part.kind === "name" && part.name === name);
  });
}

/** Finds keywords that the old release used, and that the new one takes into `**kwargs` and is not seen to read. */
function swallowedKeywords(match: Both<Match>, passed: Arguments): Mismatch[] {
  return [...passed.keywords].flatMap(([keyword, argument]): Mismatch[] => {
    const [before, after] = [match.old.landings.get(keyword), match.new.landings.get(keyword)];
    if (!before || !after || !("fate" in after) || after.fate === "read") return [];
    if ("fate" in before && (before.fate !== "read" || after.fate !== "ignored")) return [];
    const signatures = { old: before.signature, new: after.signature };
    return [
      { kind: "parameter-removed", parameter: keyword, signatures, argument, keyword, isRefused: false, isSure: false },
    ];
  });
}

function effectsOf(mismatch: Mismatch, call: Call, callee: Value, upgrade: Upgrade): Effect[] {
  const { kind, parameter, signatures, argument, keyword } = mismatch;
  const [before, after] = [signatures.old.target, signatures.new.target];
  const of = classOf(callee);
  const outer = of ? upgrade.libraryAncestors(of) : [];
  const origin = upgrade.firstUpdated(...[before, after, callee, ...outer].map(originOf));
  const { decorators } = upgrade.new;
  if (origin === undefined || decorators.mentionsParameter(after, parameter)) return [];
  if (!upgrade.isOutside(before) && outer.length === 0) return [];
  const isAbsorbed = decorators.mayAbsorb(before, after, parameter, kind === "parameter-removed");
  const isInherited =
    callee.kind === "class" &&
    signatures.old.parameters.all.length === upgrade.old.signatures.of(callee)?.parameters.all.length;
  const named = (isInherited || !upgrade.isOutside(before) ? outer[0] : undefined) ?? before;
  const site = argument?.site?.frame.module.origin === upgrade.client ? argument.site : undefined;
  if (site && reachabilityOf(site, undefined, upgrade.new) === "never") return [];
  const mend = () => {
    const { remedy, isProved } = upgrade.remedies.forParameter(signatures.old, signatures.new, parameter);
    const isWritten = call.arguments.some((one) => one.keyword === keyword);
    const isFree = !call.arguments.some((one) => one.keyword === remedy.replacement);
    const to = isProved && isWritten && isFree ? remedy.replacement : undefined;
    return {
      remedy,
      rewrite: to && argument ? ({ kind: "keyword", line: argument.line, from: parameter, to } as const) : undefined,
    };
  };
  const effect: Effect = {
    origin,
    name: upgrade.publicName(named),
    kind,
    parameter,
    line: argument?.line ?? call.line,
    isSure: mismatch.isSure && !isAbsorbed,
    isConditional: argument?.isConditional,
    ...(mismatch.isRefused && { error: "TypeError" }),
    definition: definitionOf(before),
    mend,
  };
  return site ? [effect, { ...effect, line: site.line, module: site.frame.module }] : [effect];
}
