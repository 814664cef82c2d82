import type { Distribution } from "../../model/distribution.js";
import type { Module } from "../../python/semantic/environment.js";
import type { Lookup, Source } from "../../python/semantic/lookup.js";
import { Model } from "../../python/semantic/model.js";
import type { Binding } from "../../python/semantic/scope.js";
import { importedModule } from "../../python/syntax/imports.js";
import { Release } from "../release.js";
import type { Sources } from "../sources.js";
import { isModuleDunder } from "./public-names.js";

/** The names of a module, each with the statement that binds it, or null when a `__getattr__` provides it. */
export type Names = ReadonlyMap<string, Source | null>;

const TYPE_VARIABLE = /^\w+\s*=\s*(?:\w+\.)?(?:TypeVar|ParamSpec|TypeVarTuple)\(/;
const NONE: Names = new Map();

/** The API of one release, as an importer sees it when nothing else is installed. */
export class Surface {
  readonly release: Release;
  readonly model: Model;

  constructor(distribution: Distribution, sources: Sources, replaced?: Surface) {
    this.release = new Release(distribution, sources);
    const installation = {
      providers: [this.release],
      parser: sources.parser,
      replaced: replaced && [replaced.release],
    };
    this.model = new Model(installation, { subjects: new Set([this.release.origin]) });
  }

  module(name: string): Module | undefined {
    return this.release.modules.get(name);
  }

  lookup(module: Module, name: string): Lookup {
    return this.model.modules.attribute(module, name);
  }

  /** The names that a module defines or imports, without its submodules and leftovers such as a loop variable. */
  names(module: Module): Names {
    const { hooks, modules, names } = this.model;
    const frame = this.model.topLevel(module);
    const list = () => {
      const found = new Map<string, Source | null>();
      const starred = modules.stars(frame).flatMap((from) => this.starNames(from));
      for (const name of new Set([...frame.scope.bindings.keys(), ...starred])) {
        if (!/^[^.*]+$/.test(name) || isModuleDunder(name)) continue;
        const source = names.at(name, frame.end).sources.find(({ binding }) => isDeliberateBinding(binding, module));
        if (source) found.set(name, source);
      }
      for (const name of hooks.candidates(module)) {
        if (found.has(name) || isModuleDunder(name) || modules.bound(module, name)) continue;
        if (hooks.ofModule(module, name)?.status === "found") found.set(name, null);
      }
      return found;
    };
    return this.model.remember<Names>(frame, "offered names", list, NONE);
  }

  /** Whether a name is part of a module's public API. */
  isPublic(module: Module, name: string): boolean {
    const list = this.model.modules.exports(module);
    if (list?.names.has(name)) return true;
    if (list?.isComplete && list.names.size > 0) return false;
    if (name.startsWith("_") && !(name.startsWith("__") && name.endsWith("__"))) return false;
    const binding = this.names(module).get(name)?.binding;
    switch (binding?.kind) {
      case "import":
        return binding.module.startsWith(`${module.name}.`);
      case "from":
        return binding.isExplicit || this.#isReExport(module, name, binding);
      case "assign":
        return !TYPE_VARIABLE.test(binding.source.text ?? "");
      default:
        return this.names(module).has(name);
    }
  }

  /**
   * A package re-exports what it imports from its own submodules. A module that has only imports re-exports everything
   * that it imports from the same release.
   */
  #isReExport(module: Module, name: string, { statement, imported }: Extract<Binding, { kind: "from" }>): boolean {
    const from = this.module(importedModule(statement, module));
    const isFacade = () => module.parse()?.statements.every(({ kind }) => kind === "from" || kind === "import");
    if (!from || !(`${from.name}.`.startsWith(`${module.name}.`) || isFacade())) return false;
    // A star import also brings the names that the other module only imported for its own use.
    const isPassedOn = () => imported !== "*" || this.isPublic(from, name);
    return this.model.remember(this.model.topLevel(module), `passed on ${name}`, isPassedOn, false);
  }

  /** What `import *` takes from a module. */
  starNames(from: string): string[] {
    const module = this.module(from);
    if (!module) return [];
    const list = this.model.modules.exports(module);
    return list ? [...list.names] : [...this.names(module).keys()].filter((name) => !name.startsWith("_"));
  }
}

function isDeliberateBinding(binding: Binding, module: Module): boolean {
  if (binding.kind === "assign") return binding.path.every((access) => typeof access === "number");
  return binding.kind === "declared" ? module.isCompiled : binding.kind !== "unknown";
}
