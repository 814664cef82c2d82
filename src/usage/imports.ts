// Imports that fail with the new release, and names that `import *` no longer brings.
import { whereBound } from "../compare/definitions.js";
import type { RemedyResult } from "../compare/remedies/remedies.js";
import type { Module } from "../python/semantic/environment.js";
import { UNKNOWN } from "../python/semantic/values.js";
import { importedModule, lastName, lineage, parentName } from "../python/syntax/imports.js";
import type { ExpressionOf, FromImport, Import, ImportedName } from "../python/syntax/tree.js";
import { deprecatedLookup, deprecatedModule } from "./deprecations.js";
import { lossBetween, moduleLoss, wasThere } from "./lost-names.js";
import type { PlacePair, Upgrade } from "./upgrade.js";
import type { Effect, Rewrite } from "./use.js";

export function checkImport(statement: Import | FromImport, importer: Module, upgrade: Upgrade): Effect[] {
  const located = (name: string) => upgrade.old.environment.locate(name, importer);
  if (statement.kind === "import") {
    return statement.names.flatMap(({ name, line }) => {
      const effect = moduleLoss(lineage(located(name)), upgrade) ?? deprecatedModule(located(name), upgrade);
      return effect ? { ...effect, line } : [];
    });
  }
  const from = located(importedModule(statement, importer));
  const { line } = statement;
  const lost = moduleLoss(lineage(from), upgrade);
  if (lost) return [{ ...lost, line, mend: () => fixModuleImport(statement, lost, importer, upgrade) }];
  const deprecated = deprecatedModule(from, upgrade);
  const names = statement.names.flatMap((name) =>
    name.name === "*" ? [] : (checkName(statement, name, importer, upgrade) ?? []),
  );
  return deprecated ? [{ ...deprecated, line }, ...names] : names;
}

function checkName(
  statement: FromImport,
  { name, line }: ImportedName,
  importer: Module,
  upgrade: Upgrade,
): Effect | null {
  const from = importedModule(statement, importer);
  const [[old], [next]] = [
    upgrade.old.modules.import(from, importer).values(),
    upgrade.new.modules.import(from, importer).values(),
  ];
  if (old?.kind !== "module" || next?.kind !== "module") return null;
  const holder = { old, new: next };
  const loss = lossBetween(holder, name, upgrade);
  if (!loss) {
    const effect = deprecatedLookup(holder, name, upgrade) ?? deprecatedModule(`${old.module.name}.${name}`, upgrade);
    return effect && { ...effect, line };
  }
  const mend = () => {
    const found = loss.mend();
    return {
      remedy: found.remedy,
      rewrite: upgrade.isOutside(old) ? importRewrite(statement, new Map([[name, found]])) : undefined,
    };
  };
  return { ...loss, line, error: "ImportError", mend };
}

/** A removed module has a replacement when all the names imported from it have moved to the same module. */
function fixModuleImport(statement: FromImport, lost: Omit<Effect, "line">, importer: Module, upgrade: Upgrade) {
  const fixes = new Map(
    statement.names.flatMap(({ name }): [string, RemedyResult][] => {
      const before = upgrade.old.modules.importName(statement, name, importer);
      return UNKNOWN.flatMap((holder) =>
        wasThere(before) ? [[name, upgrade.remedies.forName(before, holder, name)]] : [],
      );
    }),
  );
  const newModules = new Set(
    statement.names.map(({ name }) => {
      const replacement = fixes.get(name)?.remedy.replacement ?? "";
      return lastName(replacement) === name ? parentName(replacement) : "";
    }),
  );
  const [only] = fixes.size === 1 && statement.names.length === 1 ? fixes.values() : [];
  const replacement = only?.remedy.replacement ?? (newModules.size === 1 ? [...newModules][0] : "");
  const remedy = { ...only?.remedy, ...lost.mend?.().remedy, ...(replacement && { replacement }) };
  const areAllProved = statement.names.every(({ name }) => fixes.get(name)?.isProved);
  return { remedy, rewrite: areAllProved ? importRewrite(statement, fixes) : undefined };
}

function importRewrite(statement: FromImport, fixes: ReadonlyMap<string, RemedyResult>): Rewrite | undefined {
  const moves = new Map<string, string>();
  for (const [name, { remedy, isProved }] of fixes)
    if (isProved && remedy.replacement) moves.set(name, remedy.replacement);
  return moves.size > 0 ? { kind: "import", statement, moves } : undefined;
}

export function checkStarredName({ name, line }: ExpressionOf<"name">, at: PlacePair, upgrade: Upgrade): Effect[] {
  const { module } = at.old.frame;
  const stars = upgrade.old.modules.stars(upgrade.old.topLevel(module));
  const from = stars.findLast((star) => upgrade.old.modules.starBrings(star, name, module));
  if (from === undefined || upgrade.new.modules.starBrings(from, name, module)) return [];
  const isStarred = upgrade.old.names.lookup(name, at.old).sources.every(({ binding }) => binding.name === "*");
  const after = upgrade.new.names.lookup(name, at.new);
  const [[old], [next]] = [
    upgrade.old.modules.import(from, module).values(),
    upgrade.new.modules.import(from, module).values(),
  ];
  // A removed module is reported once at its import, and not at each name that it provided.
  if (!isStarred || after.sources.length > 0 || old?.kind !== "module" || next?.kind !== "module") return [];
  const loss = lossBetween({ old, new: next }, name, upgrade);
  // Another `import *` may provide the name, from a module whose source is not available.
  const isSure = stars.every((star) => upgrade.new.modules.import(star, module).status === "found") && !isBuiltin(name);
  if (loss) return [{ ...loss, line, isSure: isSure && loss.isSure, error: "NameError" }];
  const origin = upgrade.firstUpdated(old.module.origin);
  if (origin === undefined || upgrade.new.modules.exports(next.module)?.isComplete !== true) return [];
  const definition = whereBound(upgrade.old.modules.attribute(old.module, name));
  return [
    { origin, name: `${old.module.name}.${name}`, kind: "removed", line, isSure, error: "NameError", definition },
  ];
}

/** The builtins that packages most often shadow. */
function isBuiltin(name: string): boolean {
  return /^(?:abs|all|any|bool|bytes|complex|float|int|max|min|object|open|pow|range|round|str|sum|zip)$/.test(name);
}
