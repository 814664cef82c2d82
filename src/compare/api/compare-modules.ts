import { memoize } from "../../model/memo.js";
import { lastName, parentName } from "../../python/syntax/imports.js";
import type { ObjectComparison } from "./compare-objects.js";
import { Difference, type OldName } from "./difference.js";
import { isMachinery, isPublicName } from "./public-names.js";
import { keyOf } from "./surface/entities.js";
import type { Obstacle } from "./surface/obstacles.js";
import type { Binding } from "./surface/scope.js";
import type { Surface } from "./surface/surface.js";

import { sharedDependencies } from "./written-alike.js";

/** Compares the names of the modules that two releases share. */
export class ModuleComparison {
  readonly #old: Surface;
  readonly #new: Surface;
  readonly #objects: ObjectComparison;
  /** For each module that was examined: its names that are written as before, by the names that they depend on. */
  readonly #waiting = new Map<string, Map<string, string[]>>();

  constructor(old: Surface, next: Surface, objects: ObjectComparison) {
    this.#old = old;
    this.#new = next;
    this.#objects = objects;
  }

  /** Empty until the module is examined. */
  readonly difference = memoize((module: string) => new Difference("module", module));

  /** A name that is written as before is followed only once something that it depends on is known to differ. */
  examine(module: string, differing: ReadonlySet<string>): void {
    const waiting = this.#waiting.get(module) ?? this.#compareNames(module);
    this.#waiting.set(module, waiting);
    for (const [name, dependencies] of waiting) {
      if (!dependencies.some((dependency) => differing.has(dependency))) continue;
      waiting.delete(name);
      this.#link(module, name);
    }
  }

  /** Why a name that the new module does not bind may be there all the same. */
  obstacle(module: string, name: string, wasListed: boolean): Obstacle | null {
    const { lazy, unreadable } = this.#new.modules.source(module);
    const { names, obstacle } = this.#new.modules.namespace(module);
    if (!lazy || lazy.closed || unreadable) return obstacle;
    const stillLists = lazy.listed.size > 0 || [...names.values()].some(({ kind }) => kind === "lazy");
    return wasListed && stillLists && !this.#words(module).has(name) ? null : "getattr";
  }

  readonly #words = memoize((module: string) => {
    const { text, lazyStub } = this.#new.modules.source(module);
    return new Set(`${text} ${lazyStub?.text ?? ""}`.match(/\w+/g));
  });

  #compareNames(module: string): Map<string, string[]> {
    const waiting = new Map<string, string[]>();
    const [before, after] = [this.#old.modules.namespace(module).names, this.#new.modules.namespace(module).names];
    for (const [name, binding] of before) {
      if (binding.standing === "typing" || binding.standing === "incidental" || isMachinery(name)) continue;
      const counterpart = after.get(name);
      const isThere = counterpart !== undefined && counterpart.standing !== "typing";
      const dependencies = isThere && sharedDependencies(binding, counterpart);
      if (dependencies) waiting.set(name, dependencies);
      else if (isThere || this.#new.modules.files.has(`${module}.${name}`)) this.#link(module, name);
      else this.#lose(module, name, binding);
    }
    for (const name of this.#old.modules.submodules(module)) {
      if (!before.has(name) && this.#new.modules.files.has(`${module}.${name}`)) this.#link(module, name);
    }
    this.#compareExports(module);
    return waiting;
  }

  #compareExports(module: string): void {
    const after = this.#new.modules.starNames(module);
    if (after.obstacle || !this.#new.modules.exports(module)) return;
    const { names } = this.#new.modules.namespace(module);
    for (const [name, standing] of this.#old.modules.starNames(module).names) {
      if (standing === "usual" && !after.names.has(name) && names.has(name))
        this.difference(module).unexported.push(name);
    }
  }

  #describe(module: string, name: string): OldName {
    const binding = this.#old.modules.namespace(module).names.get(name);
    return { name, isPublic: !!binding && isPublicName(module, name, binding, this.#old.modules), isInherited: false };
  }

  #link(module: string, name: string): void {
    const [old, next] = [this.#old.imported(module, name), this.#new.imported(module, name)];
    const isSameModule = old.kind === "module" && next.kind === "module" && old.name === next.name;
    const target = isSameModule ? this.difference(old.name) : this.#objects.compare(old, next);
    if (!target) return;
    this.difference(module).links.push({ target, instance: old.kind === "instance", ...this.#describe(module, name) });
  }

  #lose(module: string, name: string, binding: Binding): void {
    // A submodule is accounted for as a module.
    if (this.#old.modules.files.has(`${module}.${name}`)) return;
    const described = this.#describe(module, name);
    const obstacle = this.obstacle(module, name, binding.kind === "lazy");
    if (obstacle) this.difference(module).hidden.push({ ...described, obstacle });
    else
      this.difference(module).removed.push({
        ...described,
        identity: this.#identity(module, name, binding, described),
      });
  }

  #identity(module: string, name: string, binding: Binding, { isPublic }: OldName): string {
    const entity = isPublic ? this.#old.imported(module, name) : null;
    if (entity?.kind === "class" || entity?.kind === "function") return `${keyOf(entity)} ${name}`;
    return binding.kind === "import" ? `${binding.module}.${binding.name}` : `${module}.${name}`;
  }

  /** Records a module that the new release has no file for. Tells whether `import` surely fails for it. */
  loseModule(module: string, obstacle: Obstacle | null): boolean {
    const [parent, name] = [parentName(module), lastName(module)];
    const described = { name, isPublic: !name.startsWith("_"), isInherited: false };
    const binding = this.#new.modules.namespace(parent).names.get(name);
    const isMentioned = this.#words(parent).has(name);
    const mayBeServed = isMentioned && this.#new.modules.source(parent).lazy?.closed === false;
    const hiding = obstacle ?? (mayBeServed ? "getattr" : null);
    const importsItself = binding?.kind === "import" && binding.module === parent && binding.name === name;
    if (binding && binding.standing !== "typing" && !importsItself) return obstacle === null;
    if (hiding) this.difference(parent).hidden.push({ ...described, obstacle: hiding });
    else this.difference(parent).removed.push({ ...described, identity: module });
    return obstacle === null;
  }
}
