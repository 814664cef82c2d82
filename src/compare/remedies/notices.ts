// What a package says about its own deprecations.
//
//     @deprecated("Use fetch().")                          # about the whole function
//     def get(url, verify=None):
//         if verify is not None: warn("Pass ssl=.", DeprecationWarning)     # about one parameter
import { MAYBE, NEVER } from "../../python/semantic/conditions.js";
import type { Module } from "../../python/semantic/environment.js";
import { mayContain } from "../../python/semantic/filters.js";
import type { Frame, Place } from "../../python/semantic/frame.js";
import type { Model } from "../../python/semantic/model.js";
import { armsAround } from "../../python/semantic/scope.js";
import type { Occurrence } from "../../python/semantic/search.js";
import { nameOf, positionalArguments, stringsOf } from "../../python/semantic/values.js";
import type { Call, Expression } from "../../python/syntax/tree.js";
import { descendants, dottedName, lastWord, withoutArguments } from "../../python/syntax/walk.js";
import { type ClassOrFunction, isClassOrFunction, soleValue } from "../definitions.js";

export interface Notice {
  /** Null when the code gives no message. */
  readonly text: string | null;
  /** Set when the warning is raised only for callers that pass this parameter. */
  readonly parameter?: string;
  /** Set when the warning depends on some other condition, so it may not apply to a given use. */
  readonly isConditional?: true;
}

export const NOTICE_WORDS = /warn|deprecat|renam/i;
const CATEGORY = /Deprecat|FutureWarning|RemovedIn/;
const ABOUT_PARAMETERS = /arg|param|kw|keyword|positional|option|renam|alias|default/i;
const DEPRECATED = /deprecat|no longer supported|has been renamed/i;
const GIVES_ADVICE = /\b(?:instead|use|renamed|moved|replaced?|in favou?r of|migrate)\b/i;
const CONSTRUCTORS = ["__init__", "__new__", "__init_subclass__"];
const LONGEST_ADVICE = 400;

/** The deprecation notices in a function's or class's decorators, and in its body or constructor. */
export function noticesOf(value: ClassOrFunction, model: Model): readonly Notice[] {
  const { node } = value;
  if (node.kind === "lambda" || (node.decorators.length === 0 && !mayContain(node.body.text, NOTICE_WORDS))) return [];
  const body = model.bodyOf(value);
  const find = () => {
    const decorated = node.decorators.flatMap((decorator) => decoratorNotices(decorator, value, model));
    if (value.kind === "function")
      return [...decorated, ...(mayContain(node.body.text, NOTICE_WORDS) ? warningsIn(body, model) : [])];
    const constructors = CONSTRUCTORS.flatMap((name) => model.names.valuesOf(model.names.final(name, body), name));
    return [...decorated, ...constructors.flatMap((one) => (one.kind === "function" ? noticesOf(one, model) : []))];
  };
  return model.remember<readonly Notice[]>(body, "notices", find, []);
}

export function appliesToEveryUse({ parameter, isConditional }: Notice): boolean {
  return parameter === undefined && !isConditional;
}

/** The warning that importing a module raises. */
export function noticeOfModule(module: Module, model: Model): Notice | undefined {
  return mayContain(module.text(), NOTICE_WORDS)
    ? warningsIn(model.topLevel(module), model).find(appliesToEveryUse)
    : undefined;
}

/** The warning that a `__getattr__` raises when it is called for one particular name. */
export function noticeOfHook(hook: Frame, model: Model): Notice | undefined {
  const [warning] = warningCalls(hook, model).filter((one) => model.conditions.at(one) > MAYBE);
  return warning && { text: messageOf(warning.expression, warning, model) };
}

/** The error message with which a `__getattr__` rejects a name, if it says more than Python's default message. */
export function hookErrorMessage(hook: Frame, model: Model): string | null {
  const raises = hook.scope.steps.filter(
    ({ statement, at }) => statement.kind === "raise" && model.conditions.of(at.flow, hook) !== NEVER,
  );
  const [only] = raises.length === 1 ? raises : [];
  const error = only?.statement.kind === "raise" ? only.statement.values[0] : undefined;
  const text = only && error?.kind === "call" ? messageOf(error, { frame: hook, at: only.at }, model) : null;
  return text && /\s/.test(text) && !/has no attribute '?[\w…]*'?\.?$/.test(text) ? text : null;
}

/** The docstring paragraph that deprecates the documented object or, if `parameter` is given, that parameter. */
export function noticeInDocstring(docstring: string | null, parameter?: string): string | null {
  const paragraphs = (docstring ?? "").split(/\n\s*\n/);
  const index = paragraphs.findIndex((text) => {
    // The word "deprecation" is ignored, since a helper that raises warnings uses it without being deprecated itself.
    if (!DEPRECATED.test(text.replaceAll("deprecation", ""))) return false;
    if (parameter !== undefined) return text.split(/\W+/).includes(parameter) && text.length < LONGEST_ADVICE;
    return !/versionchanged|:param|^\s*(?:Args|Parameters)\b|\b(?:parameter|argument|keyword)s?\b/i.test(text);
  });
  const paragraph = paragraphs[index];
  if (paragraph === undefined) return null;
  // A directive's text may stand in the paragraph below it.
  const isBare = /^\s*\.\. deprecated::\s*\S*\s*$/.test(paragraph);
  const text = isBare ? `${paragraph} ${paragraphs[index + 1] ?? ""}` : paragraph;
  return tidy(
    text
      .replace(/\.\. deprecated::\s*(\S+)/, "Deprecated since $1.")
      .replace(/\.\. versionchanged::\s*(\S+)/, "Changed in $1.")
      .replaceAll(/\.\. \w+::|:\w+:(?=`)/g, ""),
  );
}

function warningCalls(frame: Frame, model: Model): (Occurrence & { expression: Call })[] {
  return model.search.expressions(frame, NOTICE_WORDS).flatMap((occurrence) => {
    const { expression, step } = occurrence;
    const isStatement = step.statement.kind === "expression" && step.statement.value === expression;
    if (expression.kind !== "call" || !isStatement || model.conditions.at(occurrence) === NEVER) return [];
    const callee = dottedName(expression.callee) ?? "";
    if (/filter|catch|ignore|suppress|check|maybe|_if_/i.test(callee)) return [];
    const isWarning = /(?:^|[._])warn(?:_explicit|ing)?$/.test(callee);
    const hasCategory = () => descendants(expression).some((part) => CATEGORY.test(lastWord(part)));
    const isDeprecation =
      /deprecat/i.test(callee) ||
      (isWarning && (hasCategory() || DEPRECATED.test(messageOf(expression, occurrence, model) ?? "")));
    return isDeprecation ? { ...occurrence, expression } : [];
  });
}

function warningsIn(frame: Frame, model: Model): Notice[] {
  const parameters = new Set(frame.scope.parameters.map(({ name }) => name));
  return warningCalls(frame, model).flatMap((warning): Notice[] => {
    const text = messageOf(warning.expression, warning, model);
    const [arm, ...outer] = armsAround(warning.at).filter(({ choice }) => choice);
    if (!arm) return [{ text }];
    const test =
      arm.choice?.kind === "if" && outer.length === 0 ? arm.choice.tests[arm.choice.arms.indexOf(arm)] : undefined;
    const passed = test ? testedForPresence(test, parameters) : [];
    return passed.length > 0 ? passed.map((parameter) => ({ text, parameter })) : [{ text, isConditional: true }];
  });
}

/** The parameters that a condition checks only for whether they were passed. */
function testedForPresence(test: Expression, parameters: ReadonlySet<string>): string[] {
  if (test.kind === "name") return parameters.has(test.name) ? [test.name] : [];
  if (test.kind !== "operation") return [];
  const [left, right] = test.operands;
  if (test.operator === "or") return test.operands.flatMap((operand) => testedForPresence(operand, parameters));
  if (test.operator === "in" && left?.kind === "string" && parameters.has(dottedName(right ?? left) ?? ""))
    return [left.value];
  const isSentinel = right && (right.kind === "constant" ? right.text === "None" : dottedName(right) !== null);
  return /^(?:is not|!=)$/.test(test.operator) && left?.kind === "name" && isSentinel
    ? testedForPresence(left, parameters)
    : [];
}

function decoratorNotices(decorator: Expression, decorated: ClassOrFunction, model: Model): Notice[] {
  const name = lastWord(withoutArguments(decorator));
  if (!/deprecat|renam/i.test(name)) return [];
  if (decorator.kind !== "call")
    return ABOUT_PARAMETERS.test(name) ? [] : [{ text: wrapperMessage(decorator, decorated, model) }];
  const text = messageOf(decorator, decorated.place, model);
  if (!ABOUT_PARAMETERS.test(name)) return [{ text: text ?? wrapperMessage(decorator, decorated, model) }];
  const [first] = decorator.arguments;
  const named = first?.value.kind === "sequence" ? first.value.items : first ? [first.value] : [];
  return named.flatMap((one) =>
    one.kind === "string" && /^[a-z_]\w*$/i.test(one.value) ? { text, parameter: one.value } : [],
  );
}

/** The warning message of a custom decorator, read from the wrapper function that it returns for these arguments. */
function wrapperMessage(decorator: Expression, decorated: ClassOrFunction, model: Model): string | null {
  const applied = soleValue(model.evaluate(decorator, decorated.place));
  const frame = applied?.kind === "function" ? model.calls.invoke(applied, positionalArguments([decorated])) : null;
  const wrapper = frame && soleValue(model.calls.returnedBy(frame));
  if (wrapper?.kind !== "function" || wrapper.node === decorated.node) return null;
  return noticeOfHook(model.bodyOf(wrapper), model)?.text ?? null;
}

/** The first message that tells the user what to do, or else the first message. */
export function mostUseful(texts: readonly (string | null | undefined)[]): string | undefined {
  const said = texts.filter((text) => typeof text === "string");
  return said.find((text) => GIVES_ADVICE.test(text)) ?? said[0];
}

/** The first argument of a call that reads as a sentence. */
function messageOf(call: Call, place: Place, model: Model): string | null {
  for (const { value } of call.arguments) {
    const text =
      value.kind === "call" && CATEGORY.test(lastWord(value.callee))
        ? messageOf(value, place, model)
        : messageText(value, place, model);
    if (text && /\S\s+\S/.test(text) && /\b[a-z]{3}/i.test(text)) return tidy(text);
  }
  return null;
}

/** A string with its constants filled in, and `…` for the rest. */
function messageText(expression: Expression, place: Place, model: Model, depth = 0): string {
  const inner = (part: Expression, at = place) => (depth < 8 ? messageText(part, at, model, depth + 1) : "…");
  if (expression.kind === "template") return expression.parts.map((part) => inner(part)).join("");
  const isFormat = expression.kind === "call" && lastWord(expression.callee) === "format";
  const [constant] = isFormat ? [] : stringsOf(model.evaluate(expression, place));
  if (constant !== undefined) return constant;
  if (expression.kind === "attribute" && /^__(?:qual)?name__$/.test(expression.name)) {
    const named = soleValue(model.evaluate(expression.object, place));
    return isClassOrFunction(named) ? nameOf(named) : "…";
  }
  if (expression.kind === "name") {
    const [source] = model.names.lookup(expression.name, place).sources;
    const { binding } = source ?? {};
    return source && binding?.kind === "assign" && binding.source.value
      ? inner(binding.source.value, { frame: source.frame, at: binding.from })
      : "…";
  }
  if (expression.kind === "operation" && expression.operator === "+")
    return expression.operands.map((part) => inner(part)).join("");
  if (expression.kind === "operation" && expression.operator === "%") {
    const [format, values] = expression.operands;
    const list = values?.kind === "sequence" ? [...values.items] : values ? [values] : [];
    return format ? inner(format).replaceAll(/%(?:\(\w+\))?[sdr]/g, () => fill(list.shift())) : "…";
  }
  if (expression.kind !== "call" || expression.callee.kind !== "attribute" || expression.callee.name !== "format")
    return "…";
  const unnamed = expression.arguments.filter(({ keyword }) => keyword === null);
  return inner(expression.callee.object).replaceAll(/\{(\w*)[^{}]*\}/g, (_, field: string) => {
    const named = expression.arguments.find(({ keyword }) => keyword === field);
    return fill((field === "" ? unnamed.shift() : (named ?? unnamed[Number(field)]))?.value);
  });

  function fill(part: Expression | undefined): string {
    return part ? inner(part) : "…";
  }
}

function tidy(text: string): string {
  const line = text.replaceAll(/\s+/g, " ").trim();
  return line.length > LONGEST_ADVICE ? `${line.slice(0, LONGEST_ADVICE).replace(/\s\S*$/, "")} …` : line;
}
