import { groupsOf } from "../grouping.js";
import { type Scan, withoutKnown } from "../scan.js";
import { type AnalysisPair, type Analysis, numbered } from "./analysis.js";
import { linesLeadingTo, linesUsingChanges, type Located } from "./callers.js";
import type { Reached } from "./import-time.js";
import { type Effect, fingerprint } from "./invocations.js";
import { staticText, UNKNOWN } from "./literals.js";
import { effectKey } from "./new-in-functions.js";
import type { Program } from "./program.js";
import { calledName, type ScannedModule, ownerName } from "./scope.js";
import { linesOf } from "./parts.js";
import { mentionsRiskyApi, mayCall, mentions } from "./prefilter.js";

/** A new effect of importing `module`. `line` is the line of that module that leads to the effect. */
export interface NewImportEffect {
  readonly effect: Effect;
  readonly module: ScannedModule;
  readonly line: number;
}

/** `newEffects` are the new calls in changed functions. An unchanged module may call those functions at import. */
export function newAtImport(scan: Scan, analyses: AnalysisPair, newEffects: readonly Effect[]): NewImportEffect[] {
  const { old, new: now, changes } = analyses;
  const located = changes.flatMap(({ module, parts }) => parts.map((part) => ({ module, part })));
  const lines = [
    ...located.filter(({ part }) => part.kind === "line" && mayCall(part.text)),
    ...(old ? linesUsingChanges(changes, now.program) : []),
    ...(old
      ? linesLeadingTo(
          functionsWith(newEffects, now.program, (module) => module),
          now.program,
        )
      : []),
  ];
  const builds = changes.map(({ module }) => module).filter(({ runsOn }) => runsOn === "build");
  const signs = [...new Set([...modulesWithEffects(lines, now), ...builds])].flatMap((module) => signsOf(module, now));
  return old ? withoutOld(scan, old, signs) : signs;
}

/** The functions that contain these effects, or the functions of the same name in another version of their module. */
function functionsWith(
  effects: readonly Effect[],
  program: Program,
  find: (module: ScannedModule) => ScannedModule | null,
): Located[] {
  return groupsOf(effects, ({ site }) => site.scope.module).flatMap((group) => {
    const names = new Set(group.map(({ site }) => ownerName(site.scope)).filter(Boolean));
    const module = find(group[0].site.scope.module);
    return module ? program.partsOf(module).flatMap((part) => (names.has(part.name) ? { module, part } : [])) : [];
  });
}

/** Analysing a few lines is cheap, so a whole module is analysed only if those lines reach an effect. */
function modulesWithEffects(lines: readonly Located[], { importTime }: Analysis): ScannedModule[] {
  return groupsOf(lines, ({ module }) => module).flatMap((group) => {
    const [{ module }] = group;
    const numbers = linesOf(group.map(({ part }) => part));
    return importTime.effectsOn(module, (line) => numbers.has(line)).length > 0 ? module : [];
  });
}

function signsOf(module: ScannedModule, { importTime }: Analysis) {
  const keyed = importTime.effectsOf(module).map((reached) => ({ ...reached, key: keyOf(reached) }));
  const distinct = groupsOf(keyed, ({ effect }) => effect.site).flatMap((group) => groupsOf(group, ({ key }) => key));
  return numbered(distinct.map(([{ key, effect, entry }]) => ({ key, effect, module, line: entry.call.line })));
}

/** When a helper runs or fetches whatever it is passed, each different argument counts as a different call. */
function keyOf({ effect, entry }: Reached): string {
  const [first] = effect.arguments;
  const hasUnknownArgument =
    entry !== effect.site && !!first && staticText(first.value, effect.site.scope).includes(UNKNOWN);
  const given =
    hasUnknownArgument && effect.effect !== "exec" ? fingerprint({ site: entry, arguments: entry.call.arguments }) : "";
  return `${effectKey(effect)} ${given}`.replaceAll(/ +/g, " ").trim();
}

/** Drops the signs that the old release had. The likeliest modules are searched first, until no sign is left. */
function withoutOld<S extends NewImportEffect & { key: string }>(scan: Scan, old: Analysis, signs: readonly S[]): S[] {
  if (signs.length === 0) return [];
  const predecessors = new Map(scan.pairs.map((pair) => [pair.new, pair.old]));
  const predecessor = ({ member }: ScannedModule) => {
    const before = predecessors.get(member);
    return (before && old.program.moduleOf(before)) || null;
  };
  const searches: ((left: readonly S[]) => ScannedModule[])[] = [
    (left) => left.flatMap(({ module }) => predecessor(module) ?? []),
    (left) => {
      const functions = functionsWith(
        left.map(({ effect }) => effect),
        old.program,
        predecessor,
      );
      return modulesWithEffects(linesLeadingTo(functions, old.program), old);
    },
    (left) => {
      const sizes = new Set(left.map(({ module }) => module.member.size));
      // Code that moved from another file still contains the name of its call or function.
      const mentionsCall = mentions(
        new Set(left.flatMap(({ effect: { site } }) => [calledName(site), ownerName(site.scope)])),
      );
      const mayBeOrigin = (module: ScannedModule) =>
        (scan.former.has(module.member) || sizes.has(module.member.size)) &&
        (mentionsCall(module.text) ||
          old.program.partsOf(module).some(({ kind, text }) => kind === "line" && mentionsRiskyApi(text)));
      return old.program.modules.filter(mayBeOrigin);
    },
  ];
  return searches.reduce(
    (left, search) => {
      const known = left.length > 0 ? [...new Set(search(left))].flatMap((module) => signsOf(module, old)) : [];
      return withoutKnown(left, known);
    },
    [...signs],
  );
}
