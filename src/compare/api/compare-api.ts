import { append } from "../../model/group.js";
import type { ApiChange } from "../../model/api.js";
import type { Update } from "../../model/distribution.js";
import type { Finding, NotChecked } from "../../model/finding.js";
import { pastLimit } from "../../model/limits.js";
import { once } from "../../model/memo.js";
import { quoteSome } from "../../model/text.js";
import type { Sources } from "../sources.js";
import { type Breakage, UNBROKEN } from "./breakage.js";
import { findDifferences, type Releases } from "./differences.js";
import { Importers } from "./importers.js";
import { missingModules } from "./missing-modules.js";
import { ModuleChanges } from "./module-changes.js";
import { publicChanges } from "./public-changes.js";
import { isInTestSuite, isTestModule } from "./public-names.js";
import { explainObstacle, type Obstacle } from "./surface/obstacles.js";
import { Surface } from "./surface/surface.js";
import { toBreakage } from "./to-breakage.js";

export interface ApiComparison {
  readonly changes: ApiChange[];
  readonly breakage: Breakage;
  readonly findings: Finding[];
  readonly notChecked: NotChecked[];
}

export function compareApi(update: Update, sources: Sources): ApiComparison {
  const next = new Surface(update.new, sources);
  const checkImports = (suspects: readonly string[], old: Surface | null) => {
    // An sdist lacks whatever its build would make.
    return update.new.kind === "wheel" ? missingModules(suspects, old?.modules ?? null, next.modules, sources) : [];
  };
  if (!update.old) {
    return {
      changes: [],
      breakage: UNBROKEN,
      findings: checkImports(next.modules.submodules(""), null),
      notChecked: [],
    };
  }

  const old = new Surface(update.old, sources);
  const modules = new ModuleChanges(update, old.modules, next.modules);
  const importers = once(
    () =>
      new Importers(
        next.modules,
        [...next.modules.files.keys()].filter((name) => !isTestModule(name)),
      ),
  );
  const releases = { old, new: next, changes: modules, importers };
  const differences = findDifferences(releases);
  const { changes, hidden, complete } = publicChanges(differences);
  const orphaned = modules.removed.flatMap((module) => importers().ofModule(module));
  return {
    changes,
    breakage: toBreakage(differences, old.modules),
    findings: checkImports([...modules.changed, ...modules.added, ...orphaned], old),
    notChecked: [
      ...unreadModules(releases),
      ...grouped(hidden, (names) => `the possible removal of ${names}`),
      ...(complete ? [] : [{ what: "the rest of the API changes", why: `they are ${pastLimit("apiChanges")}` }]),
    ],
  };
}

function unreadModules({ old, new: next, changes }: Releases): NotChecked[] {
  const unread = new Map<Obstacle, string[]>();
  for (const module of changes.changed.filter((name) => !isInTestSuite(name))) {
    const obstacle = next.modules.source(module).unreadable ?? old.modules.source(module).unreadable;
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
