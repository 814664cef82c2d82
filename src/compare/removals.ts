// Tells whether a name that the old release had is gone from the new one.
import { append } from "../model/group.js";
import { memoize } from "../model/memo.js";
import { isResolvedClass } from "../python/semantic/classes.js";
import type { Module } from "../python/semantic/environment.js";
import { mayContain, passesFilter } from "../python/semantic/filters.js";
import type { Lookup, Obstacle } from "../python/semantic/lookup.js";
import type { Model } from "../python/semantic/model.js";
import { type ClassValue, instanceOf, type Value } from "../python/semantic/values.js";
import { lastName, parentName } from "../python/syntax/imports.js";
import { decoratorNames } from "../python/syntax/walk.js";

/** An `Obstacle` means that the analysis cannot see the name, although it may still exist. */
export type RemovalStatus = "kept" | "removed" | Obstacle;

const ASSIGNED_ATTRIBUTE = /(?<!\bself)\.(\w+)(?=\s*(?:=[^=]|:[^=\n]{1,200}=))/g;

export class Removals {
  readonly #model: Model;
  readonly #modulesOf: (origin: string) => readonly Module[];

  /** `modulesOf` gives the modules of a new release that may set attributes on its objects. */
  constructor(model: Model, modulesOf: (origin: string) => readonly Module[]) {
    this.#model = model;
    this.#modulesOf = modulesOf;
  }

  /**
   * `before` is the lookup in the old release, and `holder` is the object in the new release to look the name up on.
   */
  fate(before: Lookup, holder: Value, name: string): RemovalStatus {
    if (holder.kind === "module") return this.#inModule(before, holder.module, name);
    const of = holder.kind === "class" ? holder : holder.kind === "instance" ? holder.of : null;
    const after = this.#model.attributes.get(holder.kind === "instance" ? instanceOf(holder.of, true) : holder, name);
    if (after.status === "found" || (after.status === "unknown" && !after.obstacle)) return "kept";
    if (of && this.#isSetFromOutside(before, of, name)) return "kept";
    // Code that sets attributes dynamically stores data, so it does not restore a removed method.
    const isMethod = before.sources.some(({ binding }) => {
      return binding.kind === "def" && !decoratorNames(binding.node.decorators).includes("property");
    });
    // Even if the class is built dynamically, its methods must still be written somewhere in the release.
    const isNeverDefined = after.obstacle === "computed" && isMethod && of && !this.#mayDefine(of, name);
    return !after.obstacle || isNeverDefined || (after.obstacle === "instance-state" && isMethod)
      ? "removed"
      : after.obstacle;
  }

  /** Whether `import name` still works in the new release. */
  ofModule(name: string): RemovalStatus {
    const { environment, modules } = this.#model;
    const { status, obstacle } = modules.import(name);
    if (status === "missing") return "removed";
    const parent = environment.module(parentName(name));
    const isUnnamed = obstacle === "computed" && parent && !this.isNamed(parent, lastName(name));
    return isUnnamed ? "removed" : (obstacle ?? "kept");
  }

  #inModule(before: Lookup, module: Module, name: string): RemovalStatus {
    const { status, obstacle, isListed } = this.#model.modules.attribute(module, name);
    if (status === "missing") return "removed";
    const wasListed = before.isListed === true || before.hook !== undefined;
    const isNoLongerListed = obstacle === "getattr" && wasListed && isListed === false && !this.isNamed(module, name);
    return isNoLongerListed ? "removed" : status === "found" ? "kept" : (obstacle ?? "kept");
  }

  /** Whether a string literal in a module contains the name, alone or as part of a dotted name. */
  isNamed(module: Module, name: string): boolean {
    if (!mayContain(module.text(), name)) return false;
    return this.#model.search.everywhere(this.#model.topLevel(module), name).some(({ expression }) => {
      return expression.kind === "string" && expression.value.split(/[.:]/).includes(name);
    });
  }

  #mayDefine({ place }: ClassValue, name: string): boolean {
    // A one-word name, or a computed name such as `"get_" + field`, can be defined without appearing in the source.
    const [first, ...rest] = name.replace(/^_+/, "").split("_");
    if (rest.length === 0) return true;
    const parts = [name, `"${first}_`, `'${first}_`, `}_${rest.at(-1)}`, `%s_${rest.at(-1)}`];
    const { module } = place.frame;
    return (
      parts.some((part) => module.text().includes(part)) ||
      this.#modulesOf(module.origin).some((one) => one.text().includes(name))
    );
  }

  /** Any `x.name = …` may set a data attribute. It counts for a class member only if `x` names the class or a base. */
  #isSetFromOutside(before: Lookup, of: ClassValue, name: string): boolean {
    const { classes, search } = this.#model;
    const { origin } = of.place.frame.module;
    const likely = this.#assigners(origin).get(name) ?? [];
    const modules = passesFilter(false) ? this.#modulesOf(origin) : likely;
    const receivers = modules
      .flatMap((module) => search.frames(this.#model.topLevel(module), `.${name}`))
      .flatMap((frame) => [...frame.scope.bindings.keys()])
      .flatMap((target) =>
        target.endsWith(`.${name}`) && target !== `self.${name}` ? lastName(parentName(target)) : [],
      );
    const wasData = !before.owner || before.sources.every(({ binding }) => binding.kind === "declared");
    if (wasData) return receivers.length > 0;
    return classes.resolutionOrder(of).some((one) => isResolvedClass(one) && receivers.includes(one.node.name));
  }

  /** For each attribute name, the modules whose text appears to assign it. */
  readonly #assigners = memoize((origin: string) => {
    const byName = new Map<string, Module[]>();
    for (const module of this.#modulesOf(origin)) {
      const names = new Set(module.text().match(ASSIGNED_ATTRIBUTE));
      for (const name of names) append(byName, name.slice(1), module);
    }
    return byName;
  });
}
