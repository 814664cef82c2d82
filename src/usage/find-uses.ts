// Searches the modules of one client: a repository, or a package that depends on what is updated.
import { distinct } from "../model/group.js";
import type { Module, Provider } from "../python/semantic/environment.js";
import type { Problem } from "../python/syntax/tree.js";
import { Shims } from "./shims.js";
import { type ChangeWithOrigin, Untraced } from "./untraced.js";
import { type InstalledProviders, Upgrade } from "./upgrade.js";
import type { Use } from "./use.js";
import { type Focus, Walk } from "./walk.js";

export interface Client extends Provider {
  /** Frees the syntax trees of its modules. */
  forget?(): void;
}

export interface Search {
  readonly client: Client;
  readonly modules: readonly Module[];
  readonly installed: InstalledProviders;
  /** The changes to the public API. They are matched by name when an object's type cannot be inferred. */
  readonly changes?: readonly ChangeWithOrigin[];
  /** The updates that a module imports. */
  readonly importedBy?: (module: Module) => ReadonlySet<string>;
  readonly focus?: Focus;
}

export interface Found {
  readonly uses: readonly Use[];
  /** The modules of the updates that the client imports or takes names from. */
  readonly imported: ReadonlySet<Module>;
  /** The modules that were searched only in part. */
  readonly gaps: ReadonlyMap<Module, Problem>;
}

/** A syntax tree and its analysis take about 100 times the size of the source, so they are freed in batches. */
const BATCH_CHARACTERS = 1_000_000;
/** A repository with more modules than this leaves less memory free, so it gets smaller batches. */
const MANY_MODULES = 2000;

export function findUses({ client, modules, installed, changes = [], importedBy, focus }: Search): Found {
  const [shims, untraced] = [new Shims(), new Untraced(changes)];
  const uses: Use[] = [];
  const imported = new Set<Module>();
  const gaps = new Map<Module, Problem>();
  let upgrade = new Upgrade(client, installed);
  const batch = modules.length > MANY_MODULES ? BATCH_CHARACTERS / 4 : BATCH_CHARACTERS;
  let characters = 0;
  for (const module of modules) {
    if (characters > batch) {
      client.forget?.();
      [upgrade, characters] = [new Upgrade(client, installed), 0];
    }
    characters += module.text().length;
    const walk = new Walk(module, { upgrade, shims, untraced, imported: importedBy?.(module) ?? new Set(), focus });
    for (const use of walk.uses) uses.push(use);
    for (const one of walk.imported) imported.add(one);
    const isTooDeep = upgrade.old.tooDeep.has(module) || upgrade.new.tooDeep.has(module);
    const problem = walk.omission ?? (isTooDeep ? "nestingDepth" : null);
    if (problem) gaps.set(module, problem);
  }
  const sureFirst = uses.filter((use) => !shims.covers(use)).toSorted((a, b) => Number(b.isSure) - Number(a.isSure));
  const keyOf = ({ module, line, name, parameter, kind }: Use) =>
    [module.path, line, name, parameter, kind === "deprecated"].join("\n");
  return { uses: distinct(sureFirst, keyOf), imported, gaps };
}
