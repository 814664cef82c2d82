import { Release } from "../compare/release.js";
import { createSources } from "../compare/sources.js";
import type { ApiChange } from "../model/api.js";
import type { RepositoryFile } from "../model/repository.js";
import type { InstalledReleases, UpdatedPackage } from "../usage/search-repository.js";
import { completeSides, type OldAndNew, withDistributions } from "../wheel/open-pair.js";
import type { ArchiveInput } from "../wheel/open.js";
import { loadPythonParser } from "./workers/python-parser.js";

/** What is installed, as plain data that can be handed to a worker. */
export interface Installation {
  /** A package with no old side is one that the change adds. */
  readonly updates: readonly { readonly archives: OldAndNew<ArchiveInput>; readonly changes: readonly ApiChange[] }[];
  readonly kept: readonly ArchiveInput[];
  readonly versions: ReadonlyMap<string, string>;
  readonly python: string;
}

export interface RepositorySearch {
  readonly files: readonly RepositoryFile[];
  readonly installation: Installation;
}

/** The archives stay open while `use` runs. */
export async function withReleases<T>(
  { updates, kept, ...rest }: Installation,
  use: (releases: InstalledReleases) => T,
): Promise<T> {
  const sources = createSources(await loadPythonParser());
  const opened: OldAndNew<Release>[] = [];
  const archives = [
    ...updates.map((update) => update.archives),
    ...kept.map((archive) => ({ old: null, new: archive })),
  ];
  async function openNext(): Promise<T> {
    const next = archives[opened.length];
    if (!next) return use({ ...rest, ...byRole(), parser: sources.parser });
    return withDistributions(next, async (sides) => {
      await completeSides(sides);
      opened.push({ old: sides.old && new Release(sides.old, sources), new: new Release(sides.new, sources) });
      return openNext();
    });
  }
  function byRole() {
    const moved = opened.slice(0, updates.length);
    return {
      updates: moved.flatMap(({ old, new: next }, index): UpdatedPackage[] =>
        old ? [{ old, new: next, changes: updates[index]?.changes ?? [] }] : [],
      ),
      added: moved.flatMap((sides) => (sides.old ? [] : sides.new)),
      kept: opened.slice(updates.length).map((sides) => sides.new),
    };
  }
  return openNext();
}
