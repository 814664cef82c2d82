import { memoize, once } from "../../model/memo.js";
import type { Module } from "../../python/semantic/environment.js";
import { found } from "../../python/semantic/lookup.js";
import { qualifiedName } from "../../python/semantic/values.js";
import { importedModule, lastName, parentName } from "../../python/syntax/imports.js";
import { isClassOrFunction, soleValue, whereBound } from "../definitions.js";
import { mayNameDefinition, type ObjectComparison } from "./compare-objects.js";
import { Difference, type OldName } from "./difference.js";
import type { ComparedReleases } from "./release-pair.js";
import { dependenciesIfUnchanged } from "./unchanged.js";

/** One module in both releases. */
interface Pair {
  readonly old: Module;
  readonly new: Module;
}

/** Compares the names of the modules that two releases share. */
export class ModuleComparison {
  /** The number of names lost so far. A re-exported name counts once for each module that had it. */
  lostNames = 0;
  readonly #releases: ComparedReleases;
  readonly #objects: ObjectComparison;
  /** For each examined module, the names whose source is unchanged, each with the names that it depends on. */
  readonly #deferred = new Map<string, Map<string, string[]>>();

  constructor(releases: ComparedReleases, objects: ObjectComparison) {
    this.#releases = releases;
    this.#objects = objects;
  }

  /** A module's `Difference`, which is empty until the module is examined. */
  readonly difference = memoize((module: string) => new Difference("module", module));

  /** A name whose source is unchanged is compared only once one of its dependencies is known to differ. */
  examine(module: string, differing: ReadonlySet<string>): void {
    const [old, next] = [this.#releases.old.module(module), this.#releases.new.module(module)];
    if (!old || !next) return;
    const pair = { old, new: next };
    const deferred = this.#deferred.get(module) ?? this.#compareNames(pair);
    this.#deferred.set(module, deferred);
    for (const [name, dependencies] of deferred) {
      if (!dependencies.some((dependency) => differing.has(dependency))) continue;
      deferred.delete(name);
      this.#link(pair, name);
    }
  }

  /** Whether `import *` gets fewer of the module's old names, in which case its star importers lose them too. */
  exportsLess(module: string): boolean {
    const kept = new Set(this.#releases.new.starNames(module));
    return this.#releases.old.starNames(module).some((name) => !kept.has(name));
  }

  /** Records a module that the new release has no file for. */
  recordRemovedModule(name: string): void {
    const { old, new: next, removals, remedies } = this.#releases;
    const [module, parent, word] = [old.module(name), next.module(parentName(name)), lastName(name)];
    if (!module) return;
    const asAttribute = parent && next.lookup(parent, word);
    if (asAttribute?.status === "found" && asAttribute.values().length > 0) return;

    const described = { name: word, isPublic: !word.startsWith("_"), isInherited: false };
    // An sdist has no compiled modules until it is built.
    const isUnbuilt = next.release.distribution.kind === "sdist" && module.isCompiled;
    const mayComeFromGetattr = parent && asAttribute?.obstacle === "getattr" && removals.isNamed(parent, word);
    const fate = isUnbuilt ? "compiled" : mayComeFromGetattr ? "getattr" : removals.ofModule(name);
    const difference = this.difference(parentName(name));
    if (fate === "removed" || fate === "kept") {
      const details = once(() => ({
        ...whereBound(found([{ kind: "module", module }])),
        ...remedies.forModule(module),
      }));
      difference.removed.push({ ...described, identity: name, details });
    } else difference.hidden.push({ ...described, obstacle: fate });
  }

  #compareNames(pair: Pair): Map<string, string[]> {
    const { old, new: next } = this.#releases;
    const deferred = new Map<string, string[]>();
    const [before, after] = [old.names(pair.old), next.names(pair.new)];
    for (const [name, source] of before) {
      const dependencies = dependenciesIfUnchanged(name, source, after.get(name));
      if (dependencies) deferred.set(name, dependencies);
      else if (after.has(name) || this.#isKept(pair, name)) this.#link(pair, name);
    }
    for (const name of old.release.submodules(pair.old.name)) {
      if (!before.has(name) && next.module(`${pair.old.name}.${name}`)) this.#link(pair, name);
    }
    return deferred;
  }

  #describe(module: Module, name: string): OldName {
    return { name, isPublic: this.#releases.old.isPublic(module, name), isInherited: false };
  }

  #link(pair: Pair, name: string): void {
    const { old, new: next } = this.#releases;
    const [before, after] = [old.lookup(pair.old, name), next.lookup(pair.new, name)];
    if (!mayNameDefinition(before) || !mayNameDefinition(after)) return;
    const [was, is] = [soleValue(before.values()), soleValue(after.values())];
    const isSameModule = was?.kind === "module" && is?.kind === "module" && was.module.name === is.module.name;
    const target = isSameModule ? this.difference(was.module.name) : this.#objects.compare(was, is);
    if (target) this.difference(pair.old.name).links.push({ target, ...this.#describe(pair.old, name) });
  }

  /** Whether the new module still has the name. If not, this records the name as removed or hidden. */
  #isKept(pair: Pair, name: string): boolean {
    const { old, removals, remedies } = this.#releases;
    const before = old.lookup(pair.old, name);
    const fate = removals.fate(before, { kind: "module", module: pair.new }, name);
    // A submodule is accounted for as a module.
    if (fate === "kept" || old.module(`${pair.old.name}.${name}`)) return fate === "kept";
    const described = this.#describe(pair.old, name);
    const difference = this.difference(pair.old.name);
    this.lostNames++;
    if (fate === "removed") {
      const holder = { kind: "module", module: pair.new } as const;
      const details = once(() => ({ ...whereBound(before), ...remedies.forName(before, holder, name).remedy }));
      difference.removed.push({ ...described, identity: this.#identity(pair.old, described), details });
    } else difference.hidden.push({ ...described, obstacle: fate });
    return false;
  }

  #identity(module: Module, { name, isPublic }: OldName): string {
    const lookup = this.#releases.old.lookup(module, name);
    const value = isPublic && mayNameDefinition(lookup) ? soleValue(lookup.values()) : undefined;
    if (isClassOrFunction(value)) return `${qualifiedName(value)} ${name}`;
    const binding = lookup.sources[0]?.binding;
    if (binding?.kind !== "from") return `${module.name}.${name}`;
    return `${importedModule(binding.statement, module)}.${binding.imported === "*" ? name : binding.imported}`;
  }
}
