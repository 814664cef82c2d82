import { groupBy } from "../grouping.js";
import { type Scan, withoutKnown } from "../scan.js";
import { type Analyses, type Analysis, numbered } from "./analysis.js";
import type { Reached } from "./import-time.js";
import { type Effect, fingerprint } from "./invocations.js";
import { importedBy, spell, UNKNOWN } from "./literals.js";
import { effectKey } from "./new-in-functions.js";
import { type Module, qualifiedName } from "./scope.js";

/** An effect that importing `module` newly has, by way of its line `line`. */
export interface ImportNews {
  readonly effect: Effect;
  readonly module: Module;
  readonly line: number;
}

/** `newEffects` are the calls that are new in changed functions, which an unchanged module may have been running all along. */
export function newAtImport(scan: Scan, analyses: Analyses, newEffects: readonly Effect[]): ImportNews[] {
  const { old, new: now } = analyses;
  const changed = [...scan.changed.keys()].flatMap((member) => now.program.moduleOf(member) ?? []);
  const callers = old ? now.importTime.modulesThatMayRun(newEffects.map(({ site }) => site.scope)) : [];
  const signs = [...new Set([...changed, ...callers])].flatMap((module) => signsOf(module, now));
  if (!old) return signs;
  return [...withoutOld(scan, old, signs), ...newlyImported(scan, old, now, changed)];
}

function signsOf(module: Module, { importTime }: Analysis) {
  const keyed = importTime.effectsOf(module).map((reached) => ({ ...reached, key: keyOf(reached) }));
  const distinct = groupBy(keyed, ({ effect }) => effect.site).flatMap((group) => groupBy(group, ({ key }) => key));
  return numbered(distinct.map(([{ key, effect, entry }]) => ({ key, effect, module, line: entry.call.line })));
}

/** A helper that runs or fetches whatever it is given is another call with each thing that it is given. */
function keyOf({ effect, entry }: Reached): string {
  const [first] = effect.arguments;
  const isOpen = entry !== effect.site && !!first && spell(first.value, effect.site.scope).includes(UNKNOWN);
  const given = isOpen && effect.effect !== "exec" ? fingerprint({ site: entry, arguments: entry.call.arguments }) : "";
  return `${effectKey(effect)} ${given}`.replaceAll(/ +/g, " ").trim();
}

/** Asks the old release's modules in the order of their likelihood, and stops once everything is accounted for. */
function withoutOld<S extends ImportNews & { key: string }>(scan: Scan, old: Analysis, signs: readonly S[]): S[] {
  if (signs.length === 0) return [];
  const predecessors = new Map(scan.pairs.map((pair) => [pair.new, pair.old]));
  const predecessor = ({ member }: Module) => {
    const before = predecessors.get(member);
    return (before && old.program.moduleOf(before)) || [];
  };
  const sameBodies = (left: readonly S[]) => {
    const scopes = left.map(({ effect }) => effect.site.scope).filter(({ definition }) => definition);
    const names = new Set(scopes.map(qualifiedName));
    const words = scopes.map((scope) => qualifiedName(scope).split(".").at(-1));
    const homes = [...new Set(scopes.flatMap(({ module }) => predecessor(module)))];
    const bodies = words.length > 0 ? homes.flatMap((home) => old.program.definitionsIn(home, () => true)) : [];
    return bodies.map(old.program.inside).filter((scope) => names.has(qualifiedName(scope)));
  };
  const searches: ((left: readonly S[]) => Iterable<Module>)[] = [
    (left) => left.flatMap(({ module }) => predecessor(module)),
    (left) => {
      const sizes = new Set(left.map(({ module }) => module.member.size));
      return old.program.modules.filter(({ member }) => scan.former.has(member) || sizes.has(member.size));
    },
    (left) => old.importTime.modulesThatMayRun(sameBodies(left)),
  ];
  return searches.reduce(
    (left, search) => {
      const known = left.length > 0 ? [...new Set(search(left))].flatMap((module) => signsOf(module, old)) : [];
      return withoutKnown(left, known);
    },
    [...signs],
  );
}

/** A module whose import always had an effect, and that the release itself now imports for the first time. */
function newlyImported(scan: Scan, old: Analysis, now: Analysis, changed: readonly Module[]): ImportNews[] {
  return changed.flatMap((module) => {
    if (module.runsOn !== "import" || isTest(module)) return [];
    const before = scan.changed.get(module.member);
    const oldModule = before && old.program.moduleOf(before);
    const oldLines = new Set(oldModule?.text.split("\n"));
    const lines = module.text.split("\n");
    return importsOf(module, now).flatMap(({ target, line }) => {
      if (oldLines.has(lines[line - 1] ?? "") || !old.program.moduleNamed(target.name)) return [];
      const effects = now.importTime.effectsOf(target);
      if (effects.length === 0 || wasImported(target, old)) return [];
      return effects.map(({ effect }) => ({ effect, module, line }));
    });
  });
}

function isTest({ name }: Module): boolean {
  return /(^|\.)test_/.test(name);
}

function importsOf(module: Module, { program, tracer }: Analysis): { target: Module; line: number }[] {
  const scope = program.topLevel(module);
  const dynamic = scope.sites.flatMap(({ call, dormant }) => {
    const isImport = !dormant && "name" in call.callee && /^(__import__|import_module)$/.test(call.callee.name);
    const name = isImport && tracer.resolver.apisOf(call.callee, scope)[0] && importedBy("", call.arguments, scope);
    return name ? { module: name, line: call.line } : [];
  });
  return [...scope.imports, ...dynamic].flatMap(({ module: name, line }) => {
    const target = program.moduleNamed(name);
    return target && !`${module.name}.`.startsWith(`${name}.`) ? { target, line } : [];
  });
}

function wasImported({ name }: Module, old: Analysis): boolean {
  const word = name.slice(name.lastIndexOf(".") + 1);
  const importers = old.program.modules.filter(({ text }) => text.includes(word));
  return importers.some((module) =>
    importsOf(module, old).some(({ target }) => `${target.name}.`.startsWith(`${name}.`)),
  );
}
