import type { Program } from "./program.js";
import { type Definition, type Scope, type CallSite, valuesOf } from "./scope.js";
import { CALLS_ARGUMENT, canonical, type EffectKind, effectOf, libraryName, THREAD } from "./apis.js";
import {
  type ClassValue,
  type FunctionValue,
  instanceOf,
  nameOf,
  ownerOf,
  type Value,
} from "../../../python/semantic/values.js";
import type { Argument, Expression } from "../../../python/syntax/tree.js";
import { staticText } from "./literals.js";

/** A function or API that a call runs, directly or as a callback (in a thread, for example), with its arguments. */
export type Invocation = ApiCall | OwnCall;

interface Called {
  readonly site: CallSite;
  readonly arguments: readonly Argument[];
}

export interface ApiCall extends Called {
  readonly kind: "api";
  readonly api: string;
}

export interface OwnCall extends Called {
  readonly kind: "own";
  readonly definition: Definition;
  readonly bound: boolean;
}

/** A call that starts a process, uses the network, evaluates code or loads a library. */
export interface Effect extends ApiCall {
  readonly effect: EffectKind;
}

export function invocationsAt(site: CallSite, program: Program): Invocation[] {
  const { call, scope } = site;
  const called = { site, arguments: call.arguments };
  const direct = valuesOf(call.callee, scope).flatMap((callee) => invoke(callee, called, program));
  const runsArgument = direct.some(
    (one) => one.kind === "api" && (CALLS_ARGUMENT.test(one.api) || (THREAD.test(one.api) && isStarted(scope))),
  );
  return [
    ...direct,
    ...(runsArgument ? callbackInvocations(site, program) : []),
    ...threadBodies(site, direct, program),
  ];
}

export function invoke(callee: Value, called: Called, program: Program): Invocation[] {
  if (callee.kind === "external") return [{ kind: "api", api: canonical(callee.name), ...called }];
  if (callee.kind === "partial") return callee.callees.flatMap((inner) => invoke(inner, called, program));
  if (callee.kind === "function") {
    const definition = program.definitionOf(callee);
    const own: Invocation[] = definition ? [{ kind: "own", definition, bound: Boolean(callee.self), ...called }] : [];
    return [...own, ...asLibrary(callee, called)];
  }
  if (callee.kind !== "class" && callee.kind !== "instance") return [];
  const [of, names] =
    callee.kind === "class" ? [callee, ["__new__", "__init__", "__post_init__"]] : [callee.of, ["__call__"]];
  const self = instanceOf(of, true);
  const methods = names.flatMap((name) => program.model.classes.member(of, name).values());
  const invocations = methods.flatMap((method) => {
    // A subclass of `Popen` starts a process too.
    if (method.kind === "external")
      return invoke({ ...method, name: method.name.replace(/\(\)\.__init__$/, "") }, called, program);
    return method.kind === "function" ? invoke({ ...method, self }, called, program) : [];
  });
  return callee.kind === "class" ? [...invocations, ...asLibrary(callee, called)] : invocations;
}

/** A call to a network client's function counts as a known API even when the release is that client or vendors it. */
function asLibrary(callee: ClassValue | FunctionValue, called: Called): Invocation[] {
  const { frame } = callee.place;
  const [library, owner] = [libraryName(frame.module.name), ownerOf(callee)];
  if (!library || frame.isInFunction) return [];
  return [
    { kind: "api", api: canonical(`${library}.${owner ? `${nameOf(owner)}().` : ""}${nameOf(callee)}`), ...called },
  ];
}

/** A function may return its thread for a caller to start. A thread made at module level must be started there. */
function isStarted({ definition, startsThread }: Scope): boolean {
  return definition !== null || startsThread;
}

/** The invocations of the callback among a call's arguments, which receives the other arguments. */
function callbackInvocations(site: CallSite, program: Program): Invocation[] {
  const list = site.call.arguments;
  const target = list.find(({ keyword }) => keyword === "target" || keyword === "function");
  const callback = target ?? list.find(({ value }) => valuesOf(value, site.scope).some(isCallable));
  if (!callback) return [];
  const rest = target ? list.filter(({ keyword }) => keyword === "args") : list.slice(list.indexOf(callback) + 1);
  const unpacked = rest.flatMap((one) => {
    const { value } = one;
    const items = value.kind === "sequence" && (value.type === "tuple" || one.keyword === "args") ? value.items : null;
    return items ? items.map((item) => ({ ...one, keyword: null, value: item })) : one;
  });
  const called = { site, arguments: unpacked };
  return valuesOf(callback.value, site.scope).flatMap((callee) => invoke(callee, called, program));
}

function isCallable({ kind }: Value): boolean {
  return ["external", "function", "class", "instance", "partial"].includes(kind);
}

/** Starting a subclass of `Thread` calls its `run`. */
function threadBodies(site: CallSite, direct: readonly Invocation[], program: Program): Invocation[] {
  const { callee } = site.call;
  const starts = direct.some((one) => one.kind === "api" && THREAD.test(one.api.replace(/\(\)\.start$/, "")));
  if (!starts || callee.kind !== "attribute" || callee.name !== "start") return [];
  const threads = valuesOf(callee.object, site.scope).filter(({ kind }) => kind === "instance");
  const bodies = threads.flatMap((thread) => program.model.attributes.get(thread, "run").values());
  return bodies.flatMap((body) => invoke(body, { site, arguments: [] }, program));
}

/** The first known effect, since `(a or b)()` is a single call whichever function it runs. */
export function effectAmong(invocations: readonly Invocation[]): Effect | null {
  for (const one of invocations) {
    const effect = one.kind === "api" && effectOf(one.api);
    if (effect) return { ...one, effect };
  }
  return null;
}

/** What a call passes for a parameter of the function whose body is `body`. */
export function argumentsFor(name: string, body: Scope, { arguments: list, bound }: OwnCall): Expression[] {
  const index = body.frame.scope.parameters.findIndex((parameter) => parameter.name === name);
  const kind = body.frame.scope.parameters[index]?.kind;
  const position = index - Number(bound);
  const matches = ({ keyword, unpack }: Argument, at: number) => {
    if (keyword !== null) return keyword === name || kind === "**";
    return kind === "*" ? at >= position : at === position || (unpack !== null && position >= 0);
  };
  return list.filter(matches).map(({ value }) => value);
}

const MAIN_KEYWORDS = new Set(["args", "cmd", "command", "url", "name"]);

/** What a call runs, opens or loads, without its options. */
export function mainArguments({ arguments: list }: Called): Expression[] {
  return list.filter(({ keyword }) => keyword === null || MAIN_KEYWORDS.has(keyword)).map(({ value }) => value);
}

/**
 * A key that stays the same when a call is moved or reformatted, or when its variable names or version numbers change.
 */
export function fingerprint(called: Called): string {
  const texts = mainArguments(called).map((value) => staticText(value, called.site.scope));
  return texts
    .join(" ")
    .replaceAll(/(?<![\d.])\d+(\.\d+){1,2}(?!\.?\d)/g, "")
    .replaceAll(/[\s\0]+/g, " ")
    .trim();
}
