import { append } from "../../model/group.js";
import { limit } from "../../model/limits.js";
import { lastName, parentName } from "../../python/syntax/imports.js";
import { ModuleComparison } from "./compare-modules.js";
import { ObjectComparison } from "./compare-objects.js";
import type { Difference } from "./difference.js";
import type { ComparedReleases } from "./release-pair.js";

export interface Differences {
  /** By dotted name. The top-level modules are the members of "". */
  readonly modules: ReadonlyMap<string, Difference>;
  /** The objects that differ, or that link directly or indirectly to an object that differs. */
  readonly affected: ReadonlySet<Difference>;
  /** False when the modules lost more names than the `apiChanges` limit, and the rest were not examined. */
  readonly complete: boolean;
}

/** Examines the changed modules, then the modules that re-export something that differs, until none are left. */
export function findDifferences(releases: ComparedReleases): Differences {
  const { changes } = releases;
  const objects = new ObjectComparison(releases);
  const comparison = new ModuleComparison(releases, objects);
  for (const module of changes.removed) comparison.recordRemovedModule(module);
  const modules = new Map<string, Difference>();
  const propagation = new Propagation();
  const differingNames = new Set<string>();

  const narrowed = changes.changed.filter((module) => comparison.exportsLess(module));
  const starImporters = narrowed
    .flatMap((module) => releases.importers().ofStar(module))
    .filter((module) => changes.isShared(module));
  let pending = new Set([...changes.changed, ...starImporters, ...changes.removed.map(parentName)]);
  const isWithinLimit = () => comparison.lostNames <= limit("apiChanges");
  while (pending.size > 0 && isWithinLimit()) {
    for (const module of pending) {
      if (!isWithinLimit()) break;
      comparison.examine(module, differingNames);
      modules.set(module, comparison.difference(module));
    }
    objects.finish();
    const newlyAffected = propagation.advance([...pending].map(comparison.difference));
    pending = new Set();
    const visit = (names: readonly string[]) => names.forEach((name) => changes.isShared(name) && pending.add(name));
    for (const { module, name } of newlyAffected) {
      if (module === "") continue;
      pending.add(module).add(parentName(module));
      visit(releases.importers().ofStar(module));
      const word = name ?? lastName(module);
      if (!differingNames.has(word)) visit(releases.importers().ofName(word));
      differingNames.add(word);
    }
  }
  return { modules, affected: propagation.affected, complete: isWithinLimit() };
}

/** A module that has just been found to be affected or, when `name` is set, one of its members. */
interface NewlyAffected {
  readonly module: string;
  readonly name?: string;
}

/** Follows links backwards, from each object that differs to every object that links to it. Each link is read once. */
class Propagation {
  readonly affected = new Set<Difference>();
  readonly #linksSeen = new Map<Difference, number>();
  readonly #sources = new Map<Difference, { from: Difference; name: string }[]>();

  advance(examined: readonly Difference[]): NewlyAffected[] {
    const reached: { from: Difference; name?: string }[] = [];
    const unseen = [...examined];
    for (const from of unseen) {
      if (from.differs) reached.push({ from });
      const start = this.#linksSeen.get(from);
      this.#linksSeen.set(from, from.links.length);
      for (const { target, name } of from.links.slice(start)) {
        if (this.affected.has(target)) reached.push({ from, name });
        else append(this.#sources, target, { from, name });
        if (target.kind !== "module" && !this.#linksSeen.has(target)) {
          this.#linksSeen.set(target, 0);
          unseen.push(target);
        }
      }
    }

    const newlyAffected: NewlyAffected[] = [];
    for (const { from, name } of reached) {
      if (from.kind === "module" && name !== undefined) newlyAffected.push({ module: from.name, name });
      if (this.affected.has(from)) continue;
      this.affected.add(from);
      if (from.kind === "module") newlyAffected.push({ module: from.name });
      for (const source of this.#sources.get(from) ?? []) reached.push(source);
    }
    return newlyAffected;
  }
}
