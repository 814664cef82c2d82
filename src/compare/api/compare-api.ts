import type { ApiChange, Deprecation } from "../../model/api.js";
import type { Update } from "../../model/distribution.js";
import type { Finding, NotChecked } from "../../model/finding.js";
import { append } from "../../model/group.js";
import { pastLimit } from "../../model/limits.js";
import { quoteSome } from "../../model/text.js";
import { explainObstacle, type Obstacle } from "../../python/semantic/lookup.js";
import type { Release } from "../release.js";
import type { Sources } from "../sources.js";
import { newDeprecations } from "./deprecations.js";
import { findDifferences } from "./find-differences.js";
import { missingModules } from "./missing-modules.js";
import { publicChanges } from "./public-changes.js";
import { isInTestSuite } from "./public-names.js";
import { type ComparedReleases, releasesOf } from "./release-pair.js";
import { Surface } from "./surface.js";

/** The facts that decide whether other code needs to be searched for uses of the updated package. */
export interface CodeChange {
  /** The top-level modules, where a namespace package is replaced by the modules in it. */
  readonly importNames: readonly string[];
  /** A module was changed or removed. */
  readonly hasChanges: boolean;
  /** A name was removed or a signature accepts fewer calls. Private names count too. */
  readonly breaks: boolean;
  /** The last part of each broken name, and each changed parameter as `name=`. */
  readonly brokenWords: readonly string[];
}

export interface ApiComparison {
  readonly changes: ApiChange[];
  /** The new deprecations. Their `uses` are empty, since those depend on the repository. */
  readonly deprecated: Deprecation[];
  readonly code: CodeChange;
  readonly findings: Finding[];
  readonly notChecked: NotChecked[];
}

export function compareApi(update: Update, sources: Sources): ApiComparison {
  const checkImports = (suspects: readonly string[], old: Surface | null, next: Surface) => {
    // An sdist is not checked, since its build may generate the missing modules.
    return update.new.kind === "wheel" ? missingModules(suspects, old, next) : [];
  };
  if (!update.old) {
    const next = new Surface(update.new, sources);
    return { ...withoutChanges(next.release), findings: checkImports(next.release.submodules(""), null, next) };
  }

  const releases = releasesOf(update, update.old, sources);
  const { changed, added, removed } = releases.changes;
  const differences = findDifferences(releases);
  const { changes, hidden, complete } = publicChanges(differences);
  const importersOfRemoved = removed.flatMap((module) => releases.importers().ofModule(module));
  return {
    changes,
    deprecated: newDeprecations(releases),
    code: {
      importNames: releases.old.release.importNames,
      hasChanges: changed.length + removed.length > 0,
      breaks: differences.affected.size > 0,
      brokenWords: [...new Set([...differences.affected].flatMap((difference) => difference.brokenWords))],
    },
    findings: checkImports([...changed, ...added, ...importersOfRemoved], releases.old, releases.new),
    notChecked: [
      ...unreadModules(releases),
      ...grouped(hidden, (names) => `the possible removal of ${names}`),
      ...(complete ? [] : [{ what: "the rest of the API changes", why: `they are ${pastLimit("apiChanges")}` }]),
    ],
  };
}

/** The result for a release whose API is not compared with that of another release. */
export function withoutChanges({ importNames }: Release): ApiComparison {
  const code = { importNames, hasChanges: false, breaks: false, brokenWords: [] };
  return { changes: [], deprecated: [], code, findings: [], notChecked: [] };
}

function unreadModules({ old, new: next, changes }: ComparedReleases): NotChecked[] {
  const unread = new Map<Obstacle, string[]>();
  for (const module of changes.changed.filter((name) => !isInTestSuite(name))) {
    const [obstacle] = [next, old].flatMap((surface) => {
      const found = surface.module(module);
      return (found && surface.model.modules.unreadable(found)) ?? [];
    });
    if (obstacle) append(unread, obstacle, module);
  }
  return grouped(unread, (names) => `the API of ${names}`);
}

function grouped(names: ReadonlyMap<Obstacle, readonly string[]>, what: (names: string) => string): NotChecked[] {
  return [...names].map(([obstacle, list]) => ({
    what: what(quoteSome([...new Set(list)].sort())),
    why: explainObstacle(obstacle),
    names: [...new Set(list)].sort(),
    apiOnly: true,
    ...(obstacle === "parseSeconds" && { retryable: true }),
  }));
}
