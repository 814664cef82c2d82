// Which broken lines of other packages a repository's own code leads to.
import type { Release } from "../../compare/release.js";
import type { RepositoryFile } from "../../model/repository.js";
import { Model } from "../../python/semantic/model.js";
import { scanImports } from "../../compare/import-scan.js";
import { firstName } from "../../python/syntax/imports.js";
import { inferParameter } from "../parameter-types.js";
import { Repository } from "../repository.js";
import type { InstalledReleases } from "../search-repository.js";
import { CallGraph } from "./call-graph.js";
import { appModules } from "./django-apps.js";
import { loadedWith, lazyModulesFor } from "./import-graph.js";
import type { BrokenUse } from "./search-dependent.js";
import { runsAtStart } from "./start-up.js";

export interface Reach {
  /** Whether each use is reached, in the order of the uses. */
  readonly reached: readonly boolean[];
  /** False when there were too many calls to follow them all. */
  readonly isComplete: boolean;
}

/** These bound the memory that the syntax trees take. */
const MAX_BODIES = 20_000;
const MAX_CHARACTERS = 3_000_000;
const QUOTED_NAME = /["']([A-Za-z_][\w.]{0,200})[:"']/g;

/** `installed` has the broken packages, and the packages through which the repository may reach them. */
export function findReach(
  files: readonly RepositoryFile[],
  uses: readonly BrokenUse[],
  installed: InstalledReleases,
): Reach {
  const { updates, kept = [], parser, versions, python } = installed;
  const releases: Release[] = [...kept, ...updates.map((update) => update.new)];
  const topModules = (some: readonly Release[]) => some.flatMap(({ importNames }) => importNames.map(firstName));
  const repository = new Repository(files, new Set(topModules(releases)), parser);
  const model = new Model({ providers: [repository, ...releases], parser, versions, python }, { inferParameter });

  const keptTopModules = new Set(topModules(kept));
  const clients = repository.reachedBy([...keptTopModules], new Set());
  const named = new Set(
    [...repository.files.values()].flatMap((file) => modulesNamed(file.text(), keptTopModules, model)),
  );
  const keptModules = kept.flatMap(({ modules }) => [...modules.keys()]);
  const loaded = loadedWith([...named, ...appModules(keptModules, [...repository.files.values()], model)], model);
  const loadedNames = new Set([...loaded].map(({ name }) => name));

  const graph = new CallGraph(model);
  const isAtStart = runsAtStart(
    kept.filter(({ modules }) => uses.some(({ module }) => modules.has(module))),
    model,
  );
  const wanted = uses.flatMap(({ within, line }) => (within === null || isAtStart(within, line) ? [] : within));
  const hasUnreached = () => wanted.some((name) => !graph.functions.has(name));
  const shouldContinue = () => graph.size < MAX_BODIES && hasUnreached();
  let characters = 0;
  const starts = [...clients, ...[...loaded].filter(({ origin }) => kept.some((release) => release.origin === origin))];
  const isFinished = starts.every((module) => {
    if (!hasUnreached() || (characters += module.origin === "" ? module.text().length : 0) > MAX_CHARACTERS)
      return false;
    graph.add(model.topLevel(module));
    return graph.follow(shouldContinue);
  });
  return {
    reached: uses.map(({ when, module, within, line }) =>
      within === null
        ? when === "import" && loadedNames.has(module)
        : graph.functions.has(within) || isAtStart(within, line),
    ),
    isComplete: isFinished || !hasUnreached(),
  };
}

/** The modules that a file imports or names in a string. */
function modulesNamed(text: string, topModules: ReadonlySet<string>, model: Model): string[] {
  const imported = scanImports(text).flatMap(({ from, names }) => {
    const each = names.split(",").flatMap((name) => /[\w.]+/.exec(name)?.[0] ?? []);
    if (from === null) return each;
    return topModules.has(firstName(from))
      ? [from, ...each.flatMap((name) => [`${from}.${name}`, ...lazyModulesFor(from, name, model)])]
      : [];
  });
  const quoted = [...text.matchAll(QUOTED_NAME)]
    .map(([, name = ""]) => name)
    .filter((name) => topModules.has(firstName(name)));
  return [...imported, ...quoted]
    .filter((name) => topModules.has(firstName(name)))
    .map((name) => structuredClone(name));
}
