// The modules that run when some others are imported.
import { RARE } from "../../python/semantic/conditions.js";
import type { Module } from "../../python/semantic/environment.js";
import type { Model } from "../../python/semantic/model.js";
import { isForTyping } from "../../python/semantic/scope.js";
import { importedModule, lineage } from "../../python/syntax/imports.js";

/** An import whose `ImportError` is caught is left out, since a break in that module stops nothing. */
export function loadedWith(names: readonly string[], model: Model): Set<Module> {
  const modulesOf = (name: string) => lineage(name).flatMap((part) => model.environment.module(part) ?? []);
  const loaded = new Set(names.flatMap(modulesOf));
  for (const module of loaded) {
    for (const imported of importsOf(module, model).flatMap(modulesOf)) loaded.add(imported);
  }
  return loaded;
}

function importsOf(module: Module, model: Model): string[] {
  const frame = model.topLevel(module);
  return frame.scope.steps.flatMap(({ statement, at }) => {
    if (statement.kind !== "import" && statement.kind !== "from") return [];
    const place = { frame, at };
    if (isForTyping(at) || model.conditions.at(place) <= RARE || model.conditions.handlerFor("ImportError", place))
      return [];
    if (statement.kind === "import") return statement.names.map(({ name }) => name);
    const from = importedModule(statement, module);
    return statement.names.flatMap(({ name }) => [`${from}.${name}`, ...lazyModulesFor(from, name, model)]);
  });
}

/** The module that a package's `__getattr__` loads lazily to provide a name. */
export function lazyModulesFor(from: string, name: string, model: Model): string[] {
  const holder = model.environment.module(from);
  if (!holder || !model.topLevel(holder).scope.bindings.has("__getattr__") || model.modules.bound(holder, name))
    return [];
  return model.modules
    .attribute(holder, name)
    .values()
    .flatMap((value) => (value.kind === "class" || value.kind === "function" ? value.place.frame.module.name : []));
}
