import { once } from "../../model/memo.js";
import { lastName } from "../../python/syntax/imports.js";
import { decoratorNames } from "../../python/syntax/walk.js";
import { type CallDifference, Difference, type OldName } from "./difference.js";
import { byPosition, displayName, parameterChanges, Parameters } from "./parameters.js";
import { foreignMembers, isMarker, standardName } from "./surface/builtins.js";
import { callableOf, callTarget } from "./surface/callables.js";
import { type Ancestor, type ClassMember, isOwn } from "./surface/classes.js";
import { type ClassEntity, type Entity, type FunctionEntity, keyOf } from "./surface/entities.js";
import type { Surface } from "./surface/surface.js";

import { hasSameBody, sharedDependencies } from "./written-alike.js";

type Definition = ClassEntity | FunctionEntity;

/** The special methods whose loss takes a syntax away from callers. `object` stands in for most others. */
const PROTOCOL = /^__(?:call|a?enter|a?exit|a?iter|a?next|await|len|contains|[gs]etitem|delitem)__$/;
const ASSIGNED_ATTRIBUTE = /\.(\w+) = /g;
const RECEIVER = /(\w{1,80})$/;

/** Compares the classes and functions of two releases. */
export class ObjectComparison {
  readonly #old: Surface;
  readonly #new: Surface;
  readonly #changedModules: readonly string[];
  readonly #known = new Map<string, Difference>();
  readonly #pending: [Difference, ClassEntity, ClassEntity][] = [];

  constructor(old: Surface, next: Surface, changedModules: readonly string[]) {
    this.#old = old;
    this.#new = next;
    this.#changedModules = changedModules;
  }

  /** Null when the two cannot be compared, or plainly do not differ. Classes are filled in by `finish`. */
  compare(old: Entity, next: Entity): Difference | null {
    if (old.kind === "instance" && next.kind === "instance") return this.compare(old.of, next.of);
    if (!isDefinition(old) || !isDefinition(next)) return null;
    if (old.kind === "function" && next.kind === "function" && isCalledAlike(old, next)) return null;
    const key = [old, next].map((one) => `${keyOf(one)} ${one.kind === "function" ? one.receiver : ""}`).join(" ");
    const known = this.#known.get(key);
    if (known) return known;

    const difference = new Difference(old.kind, qualifiedName(old));
    this.#known.set(key, difference);
    if (old.kind === "class" && next.kind === "class") this.#pending.push([difference, old, next]);
    else difference.call = this.#compareCalls(old, next);
    return difference;
  }

  /** Compares the classes met so far, and those that they lead to. */
  finish(): void {
    for (let job = this.#pending.pop(); job; job = this.#pending.pop()) {
      const [difference, old, next] = job;
      if (this.#isWrittenAlike(old, next)) continue;
      difference.call = this.#compareCalls(old, next);
      this.#compareBases(difference, old, next);
      this.#compareMembers(difference, old, next);
    }
  }

  #isWrittenAlike(old: ClassEntity, next: ClassEntity): boolean {
    const [before, after] = [this.#old.classes.resolutionOrder(old), this.#new.classes.resolutionOrder(next)];
    const isAlike = (a: Ancestor, b: Ancestor = "") => {
      return isOwn(a) && isOwn(b) ? hasSameBody(a.node, b.node) : a === b;
    };
    return before.length === after.length && before.every((ancestor, index) => isAlike(ancestor, after[index]));
  }

  #compareCalls(old: Definition, next: Definition): CallDifference | null {
    const [oldTarget, newTarget] = [callTarget(old, this.#old), callTarget(next, this.#new)];
    if (!oldTarget || !newTarget) return null;
    if (oldTarget.kind === "function" && newTarget.kind === "function" && isCalledAlike(oldTarget, newTarget))
      return null;
    const [before, after] = [callableOf(oldTarget, this.#old), callableOf(newTarget, this.#new)];
    if (!before || !after) return null;

    const [was, is] = [new Parameters(before.parameters), new Parameters(after.parameters)];
    // A new decorator is the usual way to go on taking the old call. One that was there takes only what it names.
    const isNewlyWrapped = after.wrappers.some((name) => !before.wrappers.includes(name) || /positional/i.test(name));
    const isBroken = (parameter: string, kind: string) => {
      return !after.wrapperMentions(parameter) && (kind === "parameter-removed" || !isNewlyWrapped);
    };
    const changes = parameterChanges(was, is).filter(({ parameter, kind }) => isBroken(parameter, kind));
    const overflowing = was.positional.filter(({ name }, index) => byPosition(index, was, is) && isBroken(name, ""));
    const broken = [...new Set([...changes.map(({ parameter }) => parameter), ...overflowing.map(displayName)])];
    if (broken.length === 0) return null;
    return {
      old: was.all,
      new: is.all,
      broken,
      takesSelf: old.kind === "function" && old.receiver === "self",
      changes,
      identity: `${before.origin} ${after.origin}`,
      isInherited: old.kind === "class" && oldTarget !== old && oldTarget.place.owner !== old,
    };
  }

  #compareBases(difference: Difference, old: ClassEntity, next: ClassEntity): void {
    const before = new Set(this.#old.classes.resolutionOrder(old));
    const after = this.#new.classes.resolutionOrder(next);
    const gained = after.filter((one) => !isOwn(one) && (one === "" || !before.has(one)) && !isMarker(one));
    const kept = new Set(after.map(plainName));
    for (const base of this.#old.classes.bases(old)) {
      if (kept.has(plainName(base))) continue;
      if (!isOwn(base)) {
        // We do not know what foreign classes inherit from, so any of them may stand in for the lost one.
        const mayRemain = gained.length > 0 || after.some((one) => !isOwn(one) && !foreignMembers(one));
        if (base !== "" && !isMarker(base) && !mayRemain) difference.lostBases.push(base.replace(/^builtins\./, ""));
        continue;
      }
      const now = this.#new.imported(base.place.module, base.node.name);
      const isLost = now.kind === "class" && !after.includes(now) && !gained.includes("");
      if (isLost && !base.node.name.startsWith("_")) difference.lostBases.push(qualifiedName(base));
    }
  }

  #compareMembers(difference: Difference, old: ClassEntity, next: ClassEntity): void {
    const order = this.#old.classes.resolutionOrder(old);
    // The keys of a TypedDict are no attributes.
    if (order.some((ancestor) => !isOwn(ancestor) && standardName(ancestor) === "TypedDict")) return;
    const [before, after] = [this.#old.classes.members(old), this.#new.classes.members(next)];
    const describe = (name: string, owner: ClassEntity): OldName => {
      return { name, isPublic: !name.startsWith("_") || PROTOCOL.test(name), isInherited: owner !== old };
    };

    for (const [name, member] of before) {
      if (member.binding.standing === "typing" || (name.startsWith("__") && !PROTOCOL.test(name))) continue;
      const counterpart = after.get(name);
      if (!counterpart) this.#lose(difference, describe(name, member.owner), member.owner, member, next);
      else if (!name.startsWith("__") || name === "__call__")
        this.#link(difference, describe(name, member.owner), member, counterpart);
    }
    const seen = new Set<string>();
    for (const owner of order.filter(isOwn)) {
      for (const name of this.#old.classes.constructedAttributes(owner)) {
        if (seen.has(name) || before.has(name) || after.has(name) || name.startsWith("__")) continue;
        seen.add(name);
        this.#lose(difference, describe(name, owner), owner, null, next);
      }
    }
  }

  #link(difference: Difference, name: OldName, old: ClassMember, next: ClassMember): void {
    if (sharedDependencies(old.binding, next.binding)?.length === 0) return;
    const entity = this.#old.memberEntity(old);
    const target = this.compare(entity, this.#new.memberEntity(next));
    const isOnlyNamed = entity.kind !== "function" && old.binding.kind !== "class";
    if (target)
      difference.links.push({
        name: name.name,
        isInherited: name.isInherited,
        isPublic: name.isPublic && !isOnlyNamed,
        target,
        instance: entity.kind === "instance",
      });
  }

  #lose(
    difference: Difference,
    name: OldName,
    owner: ClassEntity,
    member: ClassMember | null,
    next: ClassEntity,
  ): void {
    const { classes } = this.#new;
    if (classes.hasUnbound(next, name.name)) return;
    const receivers = this.#assignedAttributes().get(name.name);
    const isSetOnClass = classes.resolutionOrder(next).some((one) => isOwn(one) && receivers?.has(one.node.name));
    if (isSetOnClass || (receivers && member?.binding.kind !== "def" && member?.binding.standing !== "usual")) return;
    const isMethod =
      member?.binding.kind === "def" && !decoratorNames(member.binding.node.decorators).includes("property");
    const obstacle = classes.obstacle(next, name.name, isMethod);
    if (obstacle) difference.hidden.push({ ...name, obstacle });
    else difference.removed.push({ ...name, identity: `${keyOf(owner)}.${name.name}` });
  }

  /** For each attribute that changed code sets from outside its class, the names that it is set on. */
  readonly #assignedAttributes = once(() => {
    const receivers = new Map<string, Set<string>>();
    for (const text of this.#changedModules.map((module) => this.#new.modules.text(module))) {
      for (const { 1: name = "", index } of text.matchAll(ASSIGNED_ATTRIBUTE)) {
        if (text.endsWith("self", index)) continue;
        const receiver = RECEIVER.exec(text.slice(Math.max(index - 80, 0), index))?.[1] ?? "";
        receivers.set(name, (receivers.get(name) ?? new Set<string>()).add(receiver));
      }
    }
    return receivers;
  });
}

function isDefinition(entity: Entity): entity is Definition {
  return entity.kind === "class" || entity.kind === "function";
}

function isCalledAlike(old: FunctionEntity, next: FunctionEntity): boolean {
  return old.node.signature.text === next.node.signature.text && old.receiver === next.receiver;
}

function qualifiedName({ node, place }: Definition): string {
  return `${place.owner ? qualifiedName(place.owner) : place.module}.${node.name}`;
}

/** The same for a class that moved or went private, and for `typing.Dict` and `dict`. */
function plainName(ancestor: Ancestor): string {
  return (isOwn(ancestor) ? ancestor.node.name : lastName(ancestor)).replace(/^_+/, "").toLowerCase();
}
