import { append } from "../../model/group.js";
import { memoize } from "../../model/memo.js";
import { firstName, lastName, lineage } from "../../python/syntax/imports.js";
import type { Breakage, BrokenObject } from "../api/breakage.js";
import { PROBE, type Reached, type Subject, type Value } from "./values.js";

const VERSION_NAME = /^_*version(?:_info|_tuple)?_*$/i;

/** The breakages of all updated packages, as a repository's code meets them. */
export class Packages {
  /** The first words of their import names. */
  readonly roots = new Set<string>();
  /** Words that a use of something broken is likely to hold. */
  readonly triggers = new Set<string>();
  readonly #breakages: readonly Breakage[];
  readonly #owners = new Map<string, number[]>();
  readonly #removedModules = new Map<string, number>();
  /** Several packages may share a namespace. */
  readonly #modules = new Map<string, { package: number; object: BrokenObject }[]>();
  readonly #moduleNames = new Map<BrokenObject, string>();

  constructor(breakages: readonly Breakage[]) {
    this.#breakages = breakages;
    for (const [index, breakage] of breakages.entries()) {
      for (const name of breakage.importNames) {
        this.roots.add(firstName(name));
        append(this.#owners, name, index);
      }
      for (const name of breakage.removedModules) this.#removedModules.set(name, index);
      for (const [name, place] of breakage.modules) {
        const object = breakage.objects[place];
        if (object) append(this.#modules, name, { package: index, object });
        if (object) this.#moduleNames.set(object, name);
      }
      for (const word of triggersOf(breakage)) this.triggers.add(word);
    }
  }

  /** The packages that a module belongs to. */
  owners(module: string): number[] {
    return lineage(module).flatMap((name) => this.#owners.get(name) ?? []);
  }

  /** What `import name` finds. */
  module(name: string): Value {
    for (const part of lineage(name)) {
      const owner = this.#removedModules.get(part);
      if (owner !== undefined) return { kind: "removed", package: owner, name: part };
    }
    return { kind: "module", name };
  }

  moduleMember(module: string, name: string): Value | null {
    for (const { package: owner, object } of this.#modules.get(module) ?? []) {
      const value = this.#member(object, name, { package: owner, name: `${module}.${name}` });
      if (value) return value;
    }
    return VERSION_NAME.test(name) ? PROBE : null;
  }

  /** What a name is after `from module import *`. */
  starMember(module: string, name: string): Value | null {
    for (const { package: owner, object } of this.#modules.get(module) ?? []) {
      const { kept, lost } = this.#index(object);
      if (lost.has(name)) return { kind: "removed", package: owner, name: `${module}.${name}` };
      if (kept.has(name)) return this.moduleMember(module, name);
    }
    return null;
  }

  member(parent: Reached, name: string): Value | null {
    const onClass = parent.as === "itself";
    if (parent.as === "method") return null;
    if (name === "__init__") return { ...parent, as: "method", call: parent.object.call, unbound: onClass };
    const value = this.#member(parent.object, name, { package: parent.package, name: `${parent.name}.${name}` });
    return value?.kind === "reached" ? { ...value, unbound: onClass && value.call?.takesSelf === true } : value;
  }

  #member(object: BrokenObject, name: string, subject: Subject): Value | null {
    const { removed, members } = this.#index(object);
    if (removed.has(name)) return { kind: "removed", ...subject };
    const member = members.get(name);
    const target = member && this.#breakages[subject.package]?.objects[member.object];
    if (!target) return null;
    if (target.kind === "module") return { kind: "module", name: this.#moduleNames.get(target) ?? subject.name };
    const reached: Reached = {
      kind: "reached",
      ...subject,
      object: target,
      as: "itself",
      call: target.call,
      unbound: false,
    };
    return member.instance ? instanceOf(reached) : reached;
  }

  readonly #index = memoize((object: BrokenObject) => ({
    removed: new Set(object.removed),
    members: new Map(object.members.map((member) => [member.name, member])),
    kept: new Set(object.star?.kept),
    lost: new Set(object.star?.lost),
  }));
}

export function instanceOf(type: Reached): Reached {
  return { ...type, as: "instance", call: undefined };
}

function triggersOf({ objects, removedModules }: Breakage): string[] {
  const named = objects.flatMap(({ removed, members, star, call }) => [
    ...removed,
    ...(star?.lost ?? []),
    ...members.filter((member) => objects[member.object]?.call).map(({ name }) => name),
    ...(call ? [...call.broken, "__init__"] : []),
  ]);
  return [...named, ...removedModules.map(lastName)];
}
