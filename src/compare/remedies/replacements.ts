// Finds the replacement for a removed name. It is better to suggest nothing than the wrong thing.
import { isResolvedClass } from "../../python/semantic/classes.js";
import type { Module } from "../../python/semantic/environment.js";
import type { Lookup, Source } from "../../python/semantic/lookup.js";
import type { Model } from "../../python/semantic/model.js";
import { declaredParameters } from "../../python/semantic/parameters.js";
import { distinct, nameOf, ownerOf, qualifiedName, type Value } from "../../python/semantic/values.js";
import { firstName, importedModule, lastName, parentName } from "../../python/syntax/imports.js";
import { dottedName } from "../../python/syntax/walk.js";
import { isInTestSuite } from "../api/public-names.js";
import { type ClassOrFunction, isClassOrFunction, publicName, resolve, soleValue } from "../definitions.js";
import { normalizedCode } from "./code.js";
import { wrappedBy } from "./wrappers.js";
import { memoize } from "../../model/memo.js";
import { append } from "../../model/group.js";

const DEFINITION = /\b(?:def|class)[ \t]+([\w\x80-\uffff]+)/g;

export interface Replacement {
  /** A dotted name. */
  readonly name: string;
  /** The replacement is the same object, or behaves the same for every call, so a use can be rewritten. */
  readonly isProved: boolean;
  /** The replacement is a member of the object that lost the name. */
  readonly isBeside?: boolean;
}

/** A name of the old release, and the object of the new one that lacks it or deprecates it. */
export interface Lost {
  readonly before: Lookup;
  readonly holder: Value;
  readonly name: string;
}

const ADVISED =
  /\b(?:[Uu]se|Import|renamed to|[Rr]eplaced? (?:by|with)|moved to|in favou?r of)\s+(?:the\s+)?[`'"~]*([A-Za-z_][\w.]*\w)(?:\((?:\.\.\.)?\))?([`'"]*)(\s+instead)?/;
/** Code shorter than this is identical in many functions, so a match does not show a rename. */
const MIN_DISTINCTIVE_CODE_LENGTH = 300;

export class Replacements {
  readonly #old: Model;
  readonly #new: Model;

  constructor(old: Model, next: Model) {
    this.#old = old;
    this.#new = next;
  }

  find(lost: Lost, advice: string | undefined): Replacement | undefined {
    return this.#first(lost, [
      () => this.#imported(lost),
      () => this.#aliased(lost),
      () => this.#wrapped(lost),
      () => this.#advised(lost, advice),
      () => this.#moved(lost),
      () => this.#renamed(lost),
    ]);
  }

  /**
   * The replacement for a deprecated name. The advice is tried first, since what the code calls may be an internal
   * detail.
   */
  successor(deprecated: Lost, advice: string | undefined): Replacement | undefined {
    const found = this.#first(deprecated, [
      () => this.#advised(deprecated, advice),
      () => this.#aliased(deprecated),
      () => this.#wrapped(deprecated),
    ]);
    // The name was found next to the definition, which may be in a module that users never import.
    const value = found && soleValue(resolve(found.name, this.#new));
    if (!found || !isClassOrFunction(value) || ownerOf(value) || nameOf(value) !== lastName(found.name)) return found;
    const name = publicName(value, this.#new);
    return name.split(".").length < found.name.split(".").length ? { ...found, name } : found;
  }

  #first(lost: Lost, steps: readonly (() => Replacement | undefined)[]): Replacement | undefined {
    const home = this.#holderName(lost.holder);
    for (const step of steps) {
      const found = step();
      if (!found || found.name === `${home}.${lost.name}`) continue;
      const isBeside = parentName(found.name) === home;
      // A member's value may depend on its object, so only another member of that object is a safe replacement.
      const canReplace = isBeside || (!lost.before.owner && this.#isImportable(found.name, lost));
      return { ...found, isBeside, isProved: found.isProved && canReplace };
    }
    return undefined;
  }

  /**
   * A name such as `datetime.timezone.utc` looks like a module member but is not. A dotted parent therefore counts as a
   * module only if it is a known module or the old code imported it.
   */
  #isImportable(name: string, lost: Lost): boolean {
    const parent = parentName(name);
    if (!parent.includes(".") || this.#new.environment.module(parent)) return true;
    const { sources, hook } = lost.before;
    const bodies = this.definitions(lost).map((one) => this.#old.bodyOf(one));
    return [...sources.map(({ frame }) => frame), ...(hook ? [hook] : []), ...bodies].some((frame) =>
      [frame, this.#old.topLevel(frame.module)]
        .flatMap(({ scope }) => [...scope.bindings.values()].flat())
        .some((binding) =>
          binding.kind === "from"
            ? importedModule(binding.statement, frame.module) === parent
            : binding.kind === "import" && [parent, name].includes(binding.module),
        ),
    );
  }

  /**
   * The definitions of a name, including fallbacks for other platforms, since the stub of a compiled module shows less
   * than its pure Python equivalent.
   */
  definitions({ before, name }: Pick<Lost, "before" | "name">): ClassOrFunction[] {
    const { names } = this.#old;
    const fallbacks = before.sources
      .slice(0, 1)
      .flatMap(({ frame }) => (frame.definition ? [] : names.all(name, frame)));
    return distinct([...before.values(), ...fallbacks.flatMap((source) => names.valuesFrom(source, name))]).filter(
      isClassOrFunction,
    );
  }

  /** Applies when the module only re-exported the name, and the module that it came from still has it. */
  #imported({ before, name }: Lost): Replacement | undefined {
    const [source, ...others] = before.sources;
    if (!source || others.length > 0) return undefined;
    const { binding, frame } = source;
    if (binding.kind === "import") return this.#existing(binding.module, true, source);
    if (binding.kind !== "from") return undefined;
    const path = `${importedModule(binding.statement, frame.module)}.${binding.imported === "*" ? name : binding.imported}`;
    const value = soleValue(before.values());
    return this.#existing(path, true, source) ?? (value && this.#nameFor(value, true, source));
  }

  #aliased(lost: Lost): Replacement | undefined {
    const { before, name } = lost;
    const [source, ...others] = before.sources;
    const written =
      source?.binding.kind === "assign" && source.binding.path.length === 0 ? source.binding.source.value : null;
    const isAlias = before.hook !== undefined || (written && dottedName(written) !== null && others.length === 0);
    const value = isAlias ? soleValue(before.values()) : undefined;
    if (!value || (isClassOrFunction(value) && nameOf(value) === name && !before.hook)) return undefined;
    return this.#inSameHolder(lost, value, true) ?? this.#nameFor(value, true, source);
  }

  #wrapped(lost: Lost): Replacement | undefined {
    // A property's value has another name, and says nothing about what replaces the property.
    for (const definition of this.definitions(lost).filter((one) => nameOf(one) === lost.name)) {
      const wrapped = wrappedBy(definition, this.#old);
      const target = wrapped && soleValue(wrapped.target);
      if (!wrapped || !target) continue;
      const found =
        this.#inSameHolder(lost, target, wrapped.isEquivalent) ?? this.#nameFor(target, wrapped.isEquivalent);
      if (found) return found;
    }
    return undefined;
  }

  /** A name that the advice recommends, where the new release has it or it belongs to another package. */
  #advised(lost: Lost, advice: string | undefined): Replacement | undefined {
    const [, written, quoted, instead] = ADVISED.exec(advice ?? "") ?? [];
    if (!written || !(quoted || instead)) return undefined;
    const home = this.#holderName(lost.holder);
    // In "`app.env` is deprecated. Use `app.debug`", both are members of one object.
    const isSibling = written.includes(".") && advice?.split(/[^\w.]+/).includes(`${parentName(written)}.${lost.name}`);
    const local = [
      `${home}.${isSibling ? lastName(written) : written}`,
      written,
      `${firstName(home)}.${written}`,
      ...this.definitions(lost).map(({ place }) => `${place.frame.module.name}.${written}`),
    ].find((path) => this.#exists(path));
    const isForeign =
      written.includes(".") &&
      /^[a-z]/.test(written) &&
      quoted &&
      instead &&
      !isSibling &&
      !this.#new.environment.module(firstName(written)) &&
      !/^(?:self|cls|app|request|response|client)\./.test(written);
    const name = local ?? (isForeign ? written : undefined);
    return name === undefined ? undefined : { name, isProved: false };
  }

  /** A definition of the same name, in another module of the new release. */
  #moved(lost: Lost): Replacement | undefined {
    const [old] = this.definitions(lost);
    if (!old || ownerOf(old) || lost.holder.kind !== "module" || nameOf(old) !== lost.name) return undefined;
    const { origin } = old.place.frame.module;
    const hadIt = ({ name }: Module) =>
      resolve(`${name}.${lost.name}`, this.#old).some((one) => isClassOrFunction(one) && one.node !== old.node);
    const candidates = (this.#definers(origin).get(lost.name) ?? [])
      .filter(
        (module) =>
          this.#new
            .topLevel(module)
            .scope.bindings.get(lost.name)
            ?.some(({ kind }) => kind === old.node.kind) && !hadIt(module),
      )
      .flatMap((module) => resolve(`${module.name}.${lost.name}`, this.#new))
      .filter(isClassOrFunction);
    const candidate = soleValue(distinct(candidates));
    if (!isClassOrFunction(candidate) || !this.#acceptsOldParameters(old, candidate)) return undefined;
    const name = publicName(candidate, this.#new);
    const isCopy = isCompatibilityCopy(candidate.place.frame.module.name, old.place.frame.module.name);
    const isProved = !isCopy && wholeCodeOf(old) === wholeCodeOf(candidate);
    return isPrivate(name) && !isPrivate(`${lost.holder.module.name}.${lost.name}`) ? undefined : { name, isProved };
  }

  /** For each name, the modules of a new release whose text appears to define it. */
  readonly #definers = memoize((origin: string) => {
    const byName = new Map<string, Module[]>();
    for (const module of this.#new.environment.provider(origin)?.modules.values() ?? []) {
      const written = isInTestSuite(module.name) ? [] : [...module.text().matchAll(DEFINITION)];
      for (const name of new Set(written.map(([, word = ""]) => word))) append(byName, name, module);
    }
    return byName;
  });

  /** A new name in the same module or class, with the old one's parameters and with its code or docstring. */
  #renamed(lost: Lost): Replacement | undefined {
    const [old] = this.definitions(lost);
    const { holder } = lost;
    if (!old || old.node.kind === "lambda" || nameOf(old) !== lost.name) return undefined;
    const { classes } = this.#new;
    const of = holder.kind === "instance" ? holder.of : holder.kind === "class" ? holder : null;
    const frames = of
      ? classes
          .resolutionOrder(of)
          .filter(isResolvedClass)
          .map((one) => this.#new.bodyOf(one))
      : holder.kind === "module"
        ? [this.#new.topLevel(holder.module)]
        : [];
    const home = this.#holderName(holder);
    const names = new Set(
      frames.flatMap(({ scope }) =>
        [...scope.bindings].flatMap(([name, [first]]) => (first?.kind === old.node.kind ? name : [])),
      ),
    );
    const addedNames = [...names].filter(
      (name) =>
        !name.startsWith("_") &&
        !old.place.frame.scope.bindings.has(name) &&
        resolve(`${home}.${name}`, this.#old).length === 0,
    );
    const code = wholeCodeOf(old);
    // An override is renamed with the method that it overrides, which often has the only docstring.
    const owner = ownerOf(old);
    const ancestors = owner ? this.#old.classes.resolutionOrder(owner).filter(isResolvedClass) : [];
    const overridden = ancestors
      .flatMap((one) => this.#old.classes.member(one, lost.name).values())
      .filter(isClassOrFunction);
    const summaries = [old, ...overridden].map(summaryOf).filter((summary) => summary !== "");
    const matches = addedNames.flatMap((name) => {
      const candidate = soleValue(resolve(`${home}.${name}`, this.#new));
      if (!isClassOrFunction(candidate) || !this.#acceptsOldParameters(old, candidate)) return [];
      const isSame = code.length >= MIN_DISTINCTIVE_CODE_LENGTH && wholeCodeOf(candidate) === code;
      const isNear =
        differsByOneWord(lost.name, name) &&
        frames
          .flatMap((frame) => this.#new.names.valuesOf(this.#new.names.final(name, frame), name))
          .some(
            (one) => isClassOrFunction(one) && summaries.some((summary) => sharesMostWords(summary, summaryOf(one))),
          );
      return isSame || isNear ? { name: `${home}.${name}`, isProved: isSame } : [];
    });
    return matches.length === 1 ? matches[0] : undefined;
  }

  /** The target under its own name in the same module or class, which is the smallest edit. */
  #inSameHolder({ holder }: Lost, target: Value, isProved: boolean): Replacement | undefined {
    if (!isClassOrFunction(target) || nameOf(target).startsWith("_")) return undefined;
    const [home, name] = [this.#holderName(holder), nameOf(target)];
    const [parent] = resolve(home, this.#old);
    const before = parent && this.#old.attributes.get(parent, name);
    const isSame = before && this.definitions({ before, name }).some(({ node }) => node === target.node);
    return isSame && this.#exists(`${home}.${name}`) ? { name: `${home}.${name}`, isProved } : undefined;
  }

  #nameFor(value: Value, isProved: boolean, source?: Source): Replacement | undefined {
    // A bare name is a builtin. A package aliases one only to support Python 2, and it cannot be imported.
    if (value.kind === "external")
      return /^\w+(?:\.\w+)+$/.test(value.name) ? { name: value.name, isProved } : undefined;
    if (value.kind === "module") return this.#existing(value.module.name, isProved, source);
    if (!isClassOrFunction(value) || ownerOf(value)) return undefined;
    return (
      this.#existing(publicName(value, this.#old), isProved, source) ??
      this.#existing(qualifiedName(value), isProved, source)
    );
  }

  #existing(name: string, isProved: boolean, source?: Source): Replacement | undefined {
    if (isPrivate(name) && !isPrivate(source?.frame.module.name ?? "")) return undefined;
    const isForeign = !this.#old.environment.module(firstName(name));
    return isForeign || this.#exists(name) ? { name, isProved } : undefined;
  }

  #exists(path: string): boolean {
    return this.#new.environment.module(firstName(path)) !== undefined && resolve(path, this.#new).length > 0;
  }

  #holderName(holder: Value): string {
    if (holder.kind === "module") return holder.module.name;
    const of = holder.kind === "instance" ? holder.of : holder;
    return isClassOrFunction(of) ? publicName(of, this.#new) : "";
  }

  #acceptsOldParameters(old: ClassOrFunction, next: ClassOrFunction): boolean {
    const names = (model: Model, value: ClassOrFunction) =>
      (value.kind === "function"
        ? declaredParameters({ ...value, self: undefined })
        : model.signatures.of(value)?.parameters
      )?.all
        .map(({ name }) => name)
        .join() ?? "";
    return old.kind === next.kind && names(this.#new, next).startsWith(names(this.#old, old));
  }
}

/** The normalized code of a whole definition, without its name. */
function wholeCodeOf({ node }: ClassOrFunction): string {
  if (node.kind === "lambda") return normalizedCode(node);
  const defaults = node.kind === "def" && node.signature.parse()?.parameters.map((one) => [one.kind, one.default]);
  return normalizedCode([node.decorators, node.kind === "class" ? node.bases : defaults, node.body]);
}

/**
 * Detects a compatibility copy, such as `demo.v1.errors` of `demo.errors`. Its objects are not interchangeable with
 * those in the rest of the release.
 */
function isCompatibilityCopy(module: string, original: string): boolean {
  const [top, , ...rest] = module.split(".");
  return rest.length > 0 && [top, ...rest].join(".") === original;
}

function isPrivate(dotted: string): boolean {
  return /(?:^|\.)_(?!_)/.test(dotted);
}

function summaryOf({ node }: ClassOrFunction): string {
  return node.kind === "lambda" ? "" : ((node.body.parse().docstring ?? "").trim().split("\n", 1)[0] ?? "");
}

function differsByOneWord(a: string, b: string): boolean {
  const [first = [], second = []] = [a, b].map((name) => lastName(name).split("_"));
  return (
    first.length > 2 &&
    first.length === second.length &&
    first.filter((word, index) => word !== second[index]).length === 1
  );
}

function sharesMostWords(a: string, b: string): boolean {
  const [first, second] = [a.split(/\W+/), new Set(b.split(/\W+/))];
  return first.filter((word) => second.has(word)).length * 2 > first.length;
}
