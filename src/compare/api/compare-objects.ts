import { once } from "../../model/memo.js";
import { type Ancestor, isResolvedClass } from "../../python/semantic/classes.js";
import { found, type Lookup, type Source } from "../../python/semantic/lookup.js";
import { foreignMembers, isEmptyBase } from "../../python/semantic/standard-classes.js";
import { type ClassValue, instanceOf, ownerOf, qualifiedName, type Value } from "../../python/semantic/values.js";
import { lastName } from "../../python/syntax/imports.js";
import { type ClassOrFunction, definitionOf, isClassOrFunction, soleValue, whereBound } from "../definitions.js";
import { type CallDifference, Difference, type OldName } from "./difference.js";
import { parameterChanges } from "./parameters.js";
import type { ComparedReleases } from "./release-pair.js";
import type { Surface } from "./surface.js";
import { hasSameBody, dependenciesIfUnchanged } from "./unchanged.js";
import { passesFilter } from "../../python/semantic/filters.js";

/** The special methods that callers need for some syntax, such as `with`. `object` supplies most of the others. */
const PROTOCOL = /^__(?:call|a?enter|a?exit|a?iter|a?next|await|len|contains|[gs]etitem|delitem)__$/;
/** Matches an assignment of data. It is anchored at the start of the statement, so it cannot match in a comment. */
const ASSIGNS_DATA =
  /^[^=]*=\s*(?:[[{"'\d]|(?!(?:\w+\.)?(?:namedtuple|NamedTuple|staticmethod|classmethod)\()[\w.]+\([^]*\)\s*(?:#.*\s*)?$)/;

/** False for a name that holds data. Only modules, classes and functions have an API to compare. */
export function mayNameDefinition({ sources }: Lookup): boolean {
  return !sources.some(({ binding }) => binding.kind === "assign" && ASSIGNS_DATA.test(binding.source.text ?? ""));
}

/** Compares the classes and functions of two releases. */
export class ObjectComparison {
  readonly #releases: ComparedReleases;
  readonly #known = new Map<string, Difference>();
  readonly #pending: [Difference, ClassValue, ClassValue][] = [];

  constructor(releases: ComparedReleases) {
    this.#releases = releases;
  }

  /** Null when the two cannot be compared, or plainly do not differ. Classes are filled in by `finish`. */
  compare(old: Value | undefined, next: Value | undefined): Difference | null {
    if (!isClassOrFunction(old) || !isClassOrFunction(next) || hasSameSignature(old, next)) return null;
    const key = [old, next].map((one) => `${keyOf(one)} ${one.kind === "function" && Boolean(one.self)}`).join(" ");
    const known = this.#known.get(key);
    if (known) return known;

    const difference = new Difference(old.kind, qualifiedName(old));
    this.#known.set(key, difference);
    if (old.kind === "class" && next.kind === "class") this.#pending.push([difference, old, next]);
    else difference.call = this.#compareCalls(old, next);
    return difference;
  }

  /** Compares the classes queued so far, and any that are queued while doing so. */
  finish(): void {
    for (let job = this.#pending.pop(); job; job = this.#pending.pop()) {
      const [difference, old, next] = job;
      if (this.#hasSameSource(old, next)) continue;
      if (!this.#hasSameConstructor(old, next)) difference.call = this.#compareCalls(old, next);
      this.#compareBases(difference, old, next);
      this.#compareMembers(difference, old, next);
    }
  }

  #resolutionOrders(old: ClassValue, next: ClassValue) {
    const releases = this.#releases;
    return [releases.old.model.classes.resolutionOrder(old), releases.new.model.classes.resolutionOrder(next)] as const;
  }

  #hasSameSource(old: ClassValue, next: ClassValue): boolean {
    const [before, after] = this.#resolutionOrders(old, next);
    const isAlike = (a: Ancestor, b: Ancestor = "") =>
      isResolvedClass(a) && isResolvedClass(b) ? hasSameBody(a.node, b.node) : a === b;
    return before.length === after.length && before.every((ancestor, index) => isAlike(ancestor, after[index]));
  }

  #hasSameConstructor(old: ClassValue, next: ClassValue): boolean {
    const [before, after] = [constructorsOf(this.#releases.old, old), constructorsOf(this.#releases.new, next)];
    return before.length === 1 && after.length === 1 && dependenciesIfUnchanged("", before[0], after[0])?.length === 0;
  }

  #compareCalls(old: ClassOrFunction, next: ClassOrFunction): CallDifference | null {
    const { old: was, new: is, remedies } = this.#releases;
    const [before, after] = [was.model.signatures.of(old), is.model.signatures.of(next)];
    if (!before || !after || hasSameSignature(before.target, after.target)) return null;
    const changes = parameterChanges(before.parameters, after.parameters).filter(({ parameter, kind }) => {
      return !is.model.decorators.mayAbsorb(before.target, after.target, parameter, kind === "parameter-removed");
    });
    if (changes.length === 0) return null;
    return {
      changes: changes.map((change) => ({
        ...change,
        details: once(() => ({
          ...definitionOf(before.target),
          ...remedies.forParameter(before, after, change.parameter).remedy,
        })),
      })),
      identity: `${keyOf(before.target)} ${keyOf(after.target)}`,
      isInherited: old.kind === "class" && before.target !== old && ownerOf(before.target) !== old,
    };
  }

  #compareBases(difference: Difference, old: ClassValue, next: ClassValue): void {
    const { old: was, new: is } = this.#releases;
    const [before, after] = this.#resolutionOrders(old, next);
    const gained = after.filter(
      (one) => !isResolvedClass(one) && (one === "" || !before.includes(one)) && !isEmptyBase(one),
    );
    const kept = new Set(after.map(comparableName));
    for (const base of was.model.classes.bases(old)) {
      if (kept.has(comparableName(base))) continue;
      if (!isResolvedClass(base)) {
        // The bases of an external class are unknown, so any external class may inherit from the lost base.
        const mayRemain = gained.length > 0 || after.some((one) => !isResolvedClass(one) && !foreignMembers(one));
        if (base !== "" && !isEmptyBase(base) && !mayRemain) difference.lostBases.push(base);
        continue;
      }
      const home = is.module(base.place.frame.module.name);
      const now = home && soleValue(is.lookup(home, base.node.name).values());
      const isLost = now?.kind === "class" && !after.includes(now) && !gained.includes("");
      if (isLost && !base.node.name.startsWith("_")) difference.lostBases.push(qualifiedName(base));
    }
  }

  #compareMembers(difference: Difference, old: ClassValue, next: ClassValue): void {
    const { old: was, new: is } = this.#releases;
    const { classes } = was.model;
    // The keys of a TypedDict are not attributes.
    if (classes.inheritsForeign(old, "TypedDict")) return;
    const owners = classes.resolutionOrder(old).filter(isResolvedClass);
    const seen = new Set<string>();
    const isNew = (name: string) =>
      !seen.has(name) && seen.add(name) && (!name.startsWith("__") || PROTOCOL.test(name));
    const describe = (name: string, owner: ClassValue): OldName => {
      return { name, isPublic: !name.startsWith("_") || PROTOCOL.test(name), isInherited: owner !== old };
    };

    for (const owner of owners) {
      for (const name of classes.ownNames(owner).filter(isNew)) {
        const [before, after] = [classes.member(old, name), is.model.classes.member(next, name)];
        if (before.owner !== owner || before.sources.every(({ binding }) => binding.at.arm.isTyping)) continue;
        if (!after.owner) this.#recordIfLost(difference, describe(name, owner), owner, before, next);
        else if (name.startsWith("__") && name !== "__call__") continue;
        else if (dependenciesIfUnchanged(name, before.sources[0], after.sources[0])?.length !== 0) {
          const value = memberValue(was, old, before);
          const target = value && this.compare(value, memberValue(is, next, after));
          const isClassAlias = value?.kind !== "function" && before.sources[0]?.binding.kind !== "class";
          const described = describe(name, owner);
          if (target) difference.links.push({ ...described, isPublic: described.isPublic && !isClassAlias, target });
        }
      }
    }
    const newOwners = is.model.classes.resolutionOrder(next).filter(isResolvedClass);
    for (const owner of owners) {
      const newOwner = newOwners.find(({ node }) => node.name === owner.node.name);
      // Most constructors are unchanged or still set the attribute. Checking that first avoids parsing other methods.
      if (newOwner && !passesFilter(constructorText(was, owner) !== constructorText(is, newOwner))) continue;
      const sources = classes.constructedAttributes(owner);
      const kept = new Set(
        newOwner && is.model.classes.constructedAttributes(newOwner).map(({ binding }) => binding.name),
      );
      for (const source of sources) {
        const name = lastName(source.binding.name);
        if (isNew(name) && passesFilter(!kept.has(source.binding.name)))
          this.#recordIfLost(difference, describe(name, owner), owner, found([], [source]), next);
      }
    }
  }

  #recordIfLost(difference: Difference, name: OldName, owner: ClassValue, before: Lookup, next: ClassValue): void {
    const { removals, remedies } = this.#releases;
    const holder = instanceOf(next, true);
    const fate = removals.fate(before, holder, name.name);
    if (fate === "removed") {
      const details = once(() => ({ ...whereBound(before), ...remedies.forName(before, holder, name.name).remedy }));
      difference.removed.push({ ...name, identity: `${keyOf(owner)}.${name.name}`, details });
    } else if (fate !== "kept") difference.hidden.push({ ...name, obstacle: fate });
  }
}

function constructorsOf({ model }: Surface, of: ClassValue): readonly Source[] {
  return model.names.final("__init__", model.bodyOf(of));
}

function constructorText(surface: Surface, of: ClassValue): string {
  return constructorsOf(surface, of)
    .map(({ binding }) => (binding.kind === "def" ? binding.node.body.text : ""))
    .join();
}

/** A method as it is called on an instance, or a nested class. */
function memberValue({ model }: Surface, of: ClassValue, member: Lookup): Value | undefined {
  const value = mayNameDefinition(member) ? soleValue(member.values()) : undefined;
  if (value?.kind !== "function") return value?.kind === "class" ? value : undefined;
  return value.role === "property" ? undefined : model.attributes.bound([value], instanceOf(of, true))[0];
}

function hasSameSignature(old: ClassOrFunction, next: ClassOrFunction): boolean {
  if (old.kind !== "function" || next.kind !== "function" || old.node.kind !== "def" || next.node.kind !== "def")
    return false;
  return old.node.signature.text === next.node.signature.text && Boolean(old.self) === Boolean(next.self);
}

/** A key for a definition that is unique within its release. */
function keyOf({ node, place }: ClassOrFunction): string {
  return `${place.frame.module.name}:${node.line}`;
}

/** A name that stays the same when a class moves or becomes private, and is equal for `typing.Dict` and `dict`. */
function comparableName(ancestor: Ancestor): string {
  return (isResolvedClass(ancestor) ? ancestor.node.name : lastName(ancestor)).replace(/^_+/, "").toLowerCase();
}
