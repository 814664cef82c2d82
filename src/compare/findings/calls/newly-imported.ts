import { apisOf, type ScannedModule } from "./scope.js";
import { groupBy } from "../../../model/group.js";
import { memoize } from "../../../model/memo.js";
import { lastName } from "../../../python/syntax/imports.js";
import type { AnalysisPair, Analysis } from "./analysis.js";
import { importedBy } from "./literals.js";
import type { NewImportEffect } from "./new-at-import.js";
import { linesOf } from "./parts.js";
import { mayUseRiskyApi, mayCall } from "./prefilter.js";

/** The import-time effects of existing modules that the release itself imports for the first time. */
export function newlyImported({ old, new: now, changes }: AnalysisPair): NewImportEffect[] {
  if (!old) return [];
  const { program, importTime } = now;
  const kept = [...program.importable.keys()].filter((name) => old.program.importable.has(name));
  const byLastName = groupBy(kept, lastName);
  const mayHaveEffects = memoize((name: string) => {
    const module = program.moduleNamed(name);
    const parts = module && mayUseRiskyApi(module) ? program.partsOf(module) : [];
    return parts.some(({ kind, text }) => kind === "line" && mayCall(text));
  });
  const namesModuleWithEffects = memoize((word: string) => byLastName.get(word)?.some(mayHaveEffects) ?? false);
  const newEffects = memoize((target: ScannedModule) => {
    const effects =
      old.program.importable.has(target.name) && mayHaveEffects(target.name) ? importTime.effectsOf(target) : [];
    return effects.length > 0 && isImportedInRelease(target, old) ? [] : effects;
  });

  return changes.flatMap(({ module, parts }) => {
    const imports = parts.filter(({ kind, text }) => kind === "line" && text.includes("import"));
    const lines = linesOf(imports.filter(({ text }) => text.match(/\w+/g)?.some(namesModuleWithEffects)));
    // A test imports whatever it tests.
    if (lines.size === 0 || module.runsOn !== "import" || /(^|\.)test_/.test(module.name)) return [];
    return importsOf(module, now)
      .filter(({ line }) => lines.has(line))
      .flatMap(({ target, line }) => newEffects(target).map(({ effect }) => ({ effect, module, line })));
  });
}

/** Whether the top level of another module imports this one. */
export function isImportedInRelease(
  { name }: ScannedModule,
  analysis: Analysis,
  counts = (_module: ScannedModule) => true,
): boolean {
  const word = lastName(name);
  const { program } = analysis;
  const mentionsIt = (module: ScannedModule) =>
    module.text.includes(word) &&
    program.partsOf(module).some(({ kind, text }) => kind === "line" && text.includes(word));
  const importsIt = (module: ScannedModule) =>
    importsOf(module, analysis).some(({ target }) => isWithin(target.name, name));
  return program.modules.some(
    (module) => counts(module) && !isWithin(module.name, name) && mentionsIt(module) && importsIt(module),
  );
}

function importsOf(module: ScannedModule, { program }: Analysis): { target: ScannedModule; line: number }[] {
  const scope = program.topLevel(module);
  const dynamic = scope.sites.flatMap(({ call, dormant }) => {
    const isImport = !dormant && "name" in call.callee && /^(__import__|import_module)$/.test(call.callee.name);
    const name = isImport && apisOf(call.callee, scope).length > 0 && importedBy("", call.arguments, scope);
    return name ? { module: name, line: call.line } : [];
  });
  return [...scope.imports, ...dynamic].flatMap(({ module: name, line }) => {
    // A module's parent packages are already imported when it runs.
    const target = !isWithin(module.name, name) && program.moduleNamed(name);
    return target ? { target, line } : [];
  });
}

function isWithin(name: string, outer: string): boolean {
  return `${name}.`.startsWith(`${outer}.`);
}
