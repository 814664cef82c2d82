// Guesses at uses of removed members on objects whose type could not be inferred.
//
//     jar = client.cookie_jar                      # nothing else here has that name
//     r.status, r.reason, r.headers, r.strict      # together they describe one class
import { resolve } from "../compare/definitions.js";
import type { Model } from "../python/semantic/model.js";
import { groupBy } from "../model/group.js";
import type { ApiChange } from "../model/api.js";
import type { Frame } from "../python/semantic/frame.js";
import { instanceOf, isKnown, isNone, type Value } from "../python/semantic/values.js";
import { lastName, parentName } from "../python/syntax/imports.js";
import type { Call, Expression, ExpressionOf } from "../python/syntax/tree.js";
import { dottedName, lastWord } from "../python/syntax/walk.js";
import { isDistinctive, isOfMember } from "./member-names.js";
import { modulesOf, type PlacePair, type Upgrade } from "./upgrade.js";
import type { Effect } from "./use.js";

/** An object counts as an instance of a class if this many of its other attributes are read, and the class has all. */
const MIN_ATTRIBUTES = 4;

export interface ChangeWithOrigin extends ApiChange {
  readonly origin: string;
}

export class Untraced {
  readonly #changes: ReadonlyMap<string, readonly ChangeWithOrigin[]>;
  readonly #words = new Map<string, ReadonlySet<string>>();

  /** `changes` are those of the public API of each update. */
  constructor(changes: readonly ChangeWithOrigin[]) {
    this.#changes = groupBy(
      changes.filter(isOfMember).toSorted((a, b) => Number("aliasOf" in a) - Number("aliasOf" in b)),
      ({ name }) => lastName(name),
    );
  }

  /** `imported` has the updates that the file imports. */
  attribute(
    expression: ExpressionOf<"attribute">,
    at: PlacePair,
    imported: ReadonlySet<string>,
    upgrade: Upgrade,
  ): Effect[] {
    const { object, name, line } = expression;
    const removals = (this.#changes.get(name) ?? []).filter(({ kind }) => kind === "removed");
    if (removals.length === 0 || !isUntraced(object, at, upgrade)) return [];
    const change = removals.find((one) => {
      const isUnique =
        isDistinctive(name) && ![one.origin, upgrade.client].some((origin) => this.#defines(origin, name, upgrade));
      if (isUnique && (imported.has(one.origin) || isNamedAfter(object, one, at, upgrade))) return true;
      return hasShapeOf(one, object, at, upgrade);
    });
    return change ? [{ ...effectOf(change), line, error: "AttributeError" }] : [];
  }

  call({ callee, arguments: passed }: Call, at: PlacePair, imported: ReadonlySet<string>, upgrade: Upgrade): Effect[] {
    if (callee.kind !== "attribute") return [];
    return (this.#changes.get(callee.name) ?? [])
      .filter(({ aliasOf }) => !aliasOf)
      .flatMap((change) => {
        const argument =
          change.kind === "parameter-removed" && passed.find(({ keyword }) => keyword === change.parameter);
        if (!argument || !imported.has(change.origin) || !isUntraced(callee.object, at, upgrade)) return [];
        const isLikely =
          [callee.name, change.parameter ?? ""].some(isDistinctive) &&
          !this.#defines(upgrade.client, callee.name, upgrade);
        return isLikely ? { ...effectOf(change), line: argument.line, error: "TypeError" } : [];
      });
  }

  #defines(origin: string, name: string, upgrade: Upgrade): boolean {
    const words =
      this.#words.get(origin) ??
      new Set(modulesOf(origin, upgrade.new).flatMap((module) => definedWords(module.text())));
    this.#words.set(origin, words);
    return words.has(name);
  }
}

/**
 * A call into a package whose source is not available may return anything, so its result counts as untraced. A name
 * defined by that package does not.
 */
function isUntraced(object: Expression, at: PlacePair, upgrade: Upgrade): boolean {
  const values = upgrade.old.evaluate(object, at.old).filter((value) => !isNone(value));
  const isResult = (value: Value) => value.kind === "external" && value.name.includes("()") && value.name.includes(".");
  return values.length > 0 && values.every((value) => !isKnown(value) || isResult(value));
}

/** `self.test_client` is likely to be a `Client`, unless it was made by a class of another package. */
function isNamedAfter(object: Expression, { name }: ChangeWithOrigin, at: PlacePair, upgrade: Upgrade): boolean {
  const noun = /[A-Z][a-z]+$/.exec(parentName(name))?.[0].toLowerCase();
  const isFromOtherPackage = upgrade.old
    .evaluate(object, at.old)
    .some((value) => value.kind === "external" && /\.[A-Z]\w*\(\)$/.test(value.name));
  return !isFromOtherPackage && lastWord(object).toLowerCase().split("_").at(-1) === noun;
}

function hasShapeOf({ name }: ChangeWithOrigin, object: Expression, at: PlacePair, { old }: Upgrade): boolean {
  const read = old.remember(at.old.frame, "attributes read", () => attributesRead(at.old.frame, old), new Map());
  const names = [...(read.get(dottedName(object)) ?? [])];
  const [of] = names.length > MIN_ATTRIBUTES ? resolve(parentName(name), old) : [];
  return of?.kind === "class" && names.every((one) => old.attributes.get(instanceOf(of, true), one).status === "found");
}

/** For each dotted name in a body, the attributes that are read from it. */
function attributesRead(frame: Frame, model: Model): Map<string | null, Set<string>> {
  const attributes = model.search.expressions(frame, ".").flatMap(({ expression }) => {
    return expression.kind === "attribute" && dottedName(expression) !== null ? expression : [];
  });
  const byObject = groupBy(attributes, ({ object }) => dottedName(object));
  return new Map([...byObject].map(([object, list]) => [object, new Set(list.map(({ name }) => name))]));
}

/** The names that a source text may define. Finding too many is safe, since it only means fewer reports. */
function definedWords(text: string): string[] {
  return [...text.matchAll(/(?:\bdef |\bself\.(?=\w+ ?[:=][^=])|^[ \t]*(?=\w+(?: =|: )))(\w+)/gm)].map(
    ([, word = ""]) => structuredClone(word),
  );
}

function effectOf({
  origin,
  name,
  kind,
  parameter,
  path,
  line,
  advice,
  replacement,
  signature,
}: ChangeWithOrigin): Omit<Effect, "line"> {
  const definition = path === undefined || line === undefined ? undefined : { path, line };
  return {
    origin,
    name,
    kind,
    parameter,
    isSure: false,
    definition,
    mend: () => ({ remedy: { advice, replacement, signature } }),
  };
}
