import type { Distribution, Update } from "../../model/distribution.js";
import { once } from "../../model/memo.js";
import { Remedies } from "../remedies/remedies.js";
import { Removals } from "../removals.js";
import type { Sources } from "../sources.js";
import { Importers } from "./importers.js";
import { ModuleChanges } from "./module-changes.js";
import { isTestModule } from "./public-names.js";
import { Surface } from "./surface.js";

/** The old and new release of an update, with the helpers that every step of the API comparison uses. */
export interface ComparedReleases {
  readonly old: Surface;
  readonly new: Surface;
  readonly changes: ModuleChanges;
  readonly removals: Removals;
  readonly remedies: Remedies;
  importers(): Importers;
}

export function releasesOf(update: Update, before: Distribution, sources: Sources): ComparedReleases {
  const old = new Surface(before, sources);
  const next = new Surface(update.new, sources, old);
  const changes = new ModuleChanges(update, old.release, next.release);
  const touched = () => [...changes.changed, ...changes.added].flatMap((name) => next.module(name) ?? []);
  return {
    old,
    new: next,
    changes,
    removals: new Removals(next.model, touched),
    remedies: new Remedies(old.model, next.model),
    importers: once(() => new Importers([...next.release.modules.values()].filter(({ name }) => !isTestModule(name)))),
  };
}
