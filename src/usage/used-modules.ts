// The modules of the updates that a client imports or takes names from.
import { isClassOrFunction } from "../compare/definitions.js";
import type { Module } from "../python/semantic/environment.js";
import type { Values } from "../python/semantic/values.js";
import { importedModule } from "../python/syntax/imports.js";
import type { ExpressionOf, FromImport, Import } from "../python/syntax/tree.js";
import type { PlacePair, Upgrade } from "./upgrade.js";

export function modulesOfImport(statement: Import | FromImport, importer: Module, upgrade: Upgrade): Module[] {
  const { modules } = upgrade.old;
  if (statement.kind === "import")
    return definingModules(
      statement.names.flatMap(({ name }) => modules.import(name, importer).values()),
      upgrade,
    );
  const from = definingModules(modules.import(importedModule(statement, importer), importer).values(), upgrade);
  const names = from.length > 0 ? statement.names.filter(({ name }) => name !== "*") : [];
  return [
    ...from,
    ...definingModules(
      names.flatMap(({ name }) => modules.importName(statement, name, importer).values()),
      upgrade,
    ),
  ];
}

export function modulesOfAttribute(expression: ExpressionOf<"attribute">, at: PlacePair, upgrade: Upgrade): Module[] {
  const isOfModule = upgrade.old
    .evaluate(expression.object, at.old)
    .some((holder) => holder.kind === "module" && upgrade.isOutside(holder));
  return isOfModule ? definingModules(upgrade.old.evaluate(expression, at.old), upgrade) : [];
}

function definingModules(values: Values, { subjects }: Upgrade): Module[] {
  const modules = values.flatMap((value) =>
    value.kind === "module" ? value.module : isClassOrFunction(value) ? value.place.frame.module : [],
  );
  return modules.filter(({ origin }) => subjects.has(origin));
}
