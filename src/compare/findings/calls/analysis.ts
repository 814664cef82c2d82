import type { Distribution, Member } from "../../../model/distribution.js";
import type { Sources } from "../../sources.js";
import { Behaviour } from "./combinations.js";
import { ImportTime } from "./import-time.js";
import { Tracer } from "./origins.js";
import { Program } from "./program.js";
import type { ScannedModule } from "./scope.js";
import type { Part } from "./parts.js";

/** The analyses of one release that the call rules use. They are lazy, so nothing is read until a rule needs it. */
export interface Analysis {
  readonly program: Program;
  readonly importTime: ImportTime;
  readonly behaviour: Behaviour;
}

export function analyse(distribution: Distribution, sources: Sources): Analysis {
  const program = new Program(distribution, sources);
  return { program, importTime: new ImportTime(program), behaviour: new Behaviour(new Tracer(program)) };
}

/** The analyses of both releases. `old` is null for a newly added package. */
export interface AnalysisPair {
  readonly old: Analysis | null;
  readonly new: Analysis;
  readonly changes: readonly ChangedModule[];
}

/** The parts of a module that its other version lacks. */
function partsNotIn(parts: readonly Part[], others: readonly Part[]): Part[] {
  const counts = new Map<string, number>();
  for (const { key } of others) counts.set(key, (counts.get(key) ?? 0) + 1);
  return parts.filter(({ key }) => {
    const count = counts.get(key) ?? 0;
    if (count > 0) counts.set(key, count - 1);
    return count === 0;
  });
}

/** The changed Python files among `pairs`, each with the parts that its other version lacks. */
export function changedModulesOf(
  pairs: Iterable<readonly [Member, Member | null]>,
  side: Analysis,
  other: Analysis | null,
): ChangedModule[] {
  return [...pairs].flatMap(([member, counterpart]) => {
    const module = side.program.moduleOf(member);
    if (!module) return [];
    const before = counterpart && other?.program.moduleOf(counterpart);
    return {
      module,
      parts: partsNotIn(side.program.partsOf(module), (before && other?.program.partsOf(before)) || []),
    };
  });
}

export interface ChangedModule {
  readonly module: ScannedModule;
  readonly parts: readonly Part[];
}

/** Makes the keys in a list unique, by appending a number to each repeat of a key. */
export function numbered<T extends { readonly key: string }>(items: readonly T[]): T[] {
  const counts = new Map<string, number>();
  return items.map((item) => {
    const count = counts.get(item.key) ?? 0;
    counts.set(item.key, count + 1);
    return count === 0 ? item : { ...item, key: `${item.key} #${count}` };
  });
}
