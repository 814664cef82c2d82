import type { Remedy } from "../../model/api.js";
import type { Module } from "../../python/semantic/environment.js";
import type { Lookup } from "../../python/semantic/lookup.js";
import type { Model } from "../../python/semantic/model.js";
import { displayName, type Parameters } from "../../python/semantic/parameters.js";
import type { CallSignature } from "../../python/semantic/signatures.js";
import { instanceOf, nameOf, ownerOf, type Value } from "../../python/semantic/values.js";
import type { ClassOrFunction } from "../definitions.js";
import { keywordFor } from "./keywords.js";
import {
  appliesToEveryUse,
  mostUseful,
  type Notice,
  noticeInDocstring,
  noticeOfHook,
  noticeOfModule,
  noticesOf,
  hookErrorMessage,
} from "./notices.js";
import { type Replacement, Replacements } from "./replacements.js";

export interface RemedyResult {
  readonly remedy: Remedy;
  /** The replacement behaves exactly like the old name or keyword, so a use can be rewritten. */
  readonly isProved: boolean;
  /** The replacement is a member of the object that lost the name. */
  readonly isBeside: boolean;
}

/** Finds advice and a replacement for each breaking change, from the code and docstrings of the two releases. */
export class Remedies {
  readonly #old: Model;
  readonly #new: Model;
  readonly #replacements: Replacements;
  /** A deprecated name still exists, so its replacement is found from the new release alone. */
  readonly #successors: Replacements;

  constructor(old: Model, next: Model) {
    this.#old = old;
    this.#new = next;
    this.#replacements = new Replacements(old, next);
    this.#successors = new Replacements(next, next);
  }

  /** `holder` is the object of the new release that lacks the name. */
  forName(before: Lookup, holder: Value, name: string): RemedyResult {
    const lost = { before, holder, name };
    const { hook } = this.#new.attributes.get(holder, name);
    const definitions = this.#replacements.definitions(lost);
    const advice = mostUseful([
      before.hook && noticeOfHook(before.hook, this.#old)?.text,
      ...definitions.map((one) => noticesOf(one, this.#old).find(appliesToEveryUse)?.text),
      hook && hookErrorMessage(hook, this.#new),
      ...definitions.map((one) => noticeInDocstring(this.#old.bodyOf(one).scope.docstring)),
    ]);
    return toResult(advice, this.#replacements.find(lost, advice));
  }

  /** `model` is the model of the module's release. */
  forModule(module: Module, model = this.#old): Remedy {
    const documented = noticeInDocstring(module.parse()?.docstring ?? null);
    return toResult(mostUseful([noticeOfModule(module, model)?.text, documented]), undefined).remedy;
  }

  /** For a function or class of the new release, or one of its parameters. */
  forDeprecated(value: ClassOrFunction, notice: Notice): Remedy {
    const { parameter, text } = notice;
    if (parameter !== undefined) {
      const signature = this.#new.signatures.of(value);
      const keyword = signature ? keywordFor(parameter, signature, signature, this.#new) : undefined;
      return toResult(text ?? undefined, keyword).remedy;
    }
    const owner = ownerOf(value);
    const holder: Value = owner ? instanceOf(owner, true) : { kind: "module", module: value.place.frame.module };
    return this.forDeprecatedName(holder, nameOf(value), notice);
  }

  /** `holder` is the object of the new release that has the name. */
  forDeprecatedName(holder: Value, name: string, { text }: Notice): Remedy {
    const deprecated = { before: this.#new.attributes.get(holder, name), holder, name };
    const definitions = this.#successors.definitions(deprecated);
    const documented = definitions.map((one) => noticeInDocstring(this.#new.bodyOf(one).scope.docstring));
    const advice = mostUseful([text, ...documented]);
    return toResult(advice, this.#successors.successor(deprecated, advice)).remedy;
  }

  forParameter(before: CallSignature, after: CallSignature, parameter: string): RemedyResult {
    const { target } = before;
    const notices = noticesOf(target, this.#old);
    const isNamed = (text: string | null) => text?.split(/\W+/).includes(parameter);
    const notice = notices.find((one) => one.parameter === parameter) ?? notices.find(({ text }) => isNamed(text));
    const documented = [target, ownerOf(target)].flatMap(
      (one) => (one && noticeInDocstring(this.#old.bodyOf(one).scope.docstring, parameter)) ?? [],
    );
    const isGone = !after.parameters.named(parameter);
    const { remedy, ...proof } = toResult(
      notice?.text ?? documented[0],
      isGone ? keywordFor(parameter, before, after, this.#old) : undefined,
    );
    return {
      remedy: {
        ...remedy,
        signature: { from: formatParameters(before.parameters), to: formatParameters(after.parameters) },
      },
      ...proof,
    };
  }
}

function toResult(advice: string | undefined, replacement: Replacement | undefined): RemedyResult {
  const remedy = { ...(advice && { advice }), ...(replacement && { replacement: replacement.name }) };
  return { remedy, isProved: replacement?.isProved ?? false, isBeside: replacement?.isBeside ?? false };
}

/** Formats parameters as `(a, /, b=…, *, c)`. Annotations and default values would obscure what changed. */
export function formatParameters({ all }: Parameters): string {
  const parts = all.flatMap((parameter, index) => {
    const [previous, next] = [all[index - 1]?.kind, all[index + 1]?.kind];
    const opensKeywords = parameter.kind === "keyword-only" && previous !== "keyword-only" && previous !== "*";
    const closesPositions = parameter.kind === "positional-only" && next !== "positional-only";
    const hasDefault = parameter.optional && !parameter.kind.startsWith("*");
    return [
      ...(opensKeywords ? ["*"] : []),
      displayName(parameter) + (hasDefault ? "=…" : ""),
      ...(closesPositions ? ["/"] : []),
    ];
  });
  return `(${parts.join(", ")})`;
}
