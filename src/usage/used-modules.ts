// The modules of the updates that a client imports or takes names from.
import { isDefined } from "../compare/definitions.js";
import type { Module } from "../python/semantic/environment.js";
import type { Values } from "../python/semantic/values.js";
import { importedModule } from "../python/syntax/imports.js";
import type { ExpressionOf, FromImport, Import } from "../python/syntax/tree.js";
import type { Spot, Upgrade } from "./upgrade.js";

export function modulesBehind(statement: Import | FromImport, importer: Module, upgrade: Upgrade): Module[] {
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

export function modulesOfAttribute(expression: ExpressionOf<"attribute">, at: Spot, upgrade: Upgrade): Module[] {
  const isOfModule = upgrade.old
    .evaluate(expression.object, at.old)
    .some((holder) => holder.kind === "module" && upgrade.isOutside(holder));
  return isOfModule ? definingModules(upgrade.old.evaluate(expression, at.old), upgrade) : [];
}

function definingModules(values: Values, { subjects }: Upgrade): Module[] {
  const modules = values.flatMap((value) =>
    value.kind === "module" ? value.module : isDefined(value) ? value.place.frame.module : [],
  );
  return modules.filter(({ origin }) => subjects.has(origin));
}
