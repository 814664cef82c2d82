// Finds what the updates do to a repository, and puts it in the form that is reported.
import { lostMembers } from "./member-names.js";
import type { Release } from "../compare/release.js";
import type { ApiChange, Deprecation, Edit, Impact, SourceLine } from "../model/api.js";
import type { NotChecked } from "../model/finding.js";
import { distinct, groupBy } from "../model/group.js";
import { limit, pastLimit } from "../model/limits.js";
import type { RepositoryFile } from "../model/repository.js";
import { byText, plural, quoteSome } from "../model/text.js";
import type { Module } from "../python/semantic/environment.js";
import { firstName } from "../python/syntax/imports.js";
import { explainProblem } from "../python/syntax/parser.js";
import { planEdits } from "./edits/plan.js";
import { findUses } from "./find-uses.js";
import { Repository } from "./repository.js";
import type { Both, InstalledProviders } from "./upgrade.js";
import type { Use } from "./use.js";

export interface UpdatedPackage extends Both<Release> {
  readonly changes: readonly ApiChange[];
}

export interface InstalledReleases extends InstalledProviders {
  readonly updates: readonly UpdatedPackage[];
  /** The pinned packages through which the repository may be given an updated package's objects. */
  readonly kept?: readonly Release[];
}

export interface Usage {
  readonly impact: Impact[];
  readonly possibleImpact: Impact[];
  /** Only the deprecations that the repository uses. */
  readonly deprecated: Deprecation[];
  readonly edits: Edit[];
  readonly modules: string[];
}

/** `packages` is in the order of the updates. */
export function searchRepository(
  files: readonly RepositoryFile[],
  installed: InstalledReleases,
): { packages: Usage[]; notChecked: NotChecked[] } {
  const { updates, kept = [], parser } = installed;
  const topNames = (releases: readonly Release[]) => releases.flatMap(({ importNames }) => importNames.map(firstName));
  const all = topNames([...updates.flatMap((update) => [update.old, update.new]), ...kept]);
  const repository = new Repository(files, new Set(all), parser);
  const importers = updates.map(({ old }) => ({
    origin: old.origin,
    files: repository.importersOf(topNames([old, ...kept])) as ReadonlySet<Module>,
  }));
  const reached = repository.reachedBy(all, new Set(updates.flatMap(({ changes }) => lostMembers(changes))));
  let bytes = 0;
  const modules = reached.filter((file) => (bytes += file.size) <= limit("evaluatedBytes"));
  const { uses, imported, gaps } = findUses({
    client: repository,
    modules,
    installed,
    changes: updates.flatMap(({ changes, old: { origin } }) => changes.map((change) => ({ ...change, origin }))),
    importedBy: (module) => new Set(importers.flatMap(({ origin, files }) => (files.has(module) ? origin : []))),
  });

  const lineOf = ({ module: { path }, line }: Use): SourceLine => ({
    file: path ?? "",
    line: repository.files.get(path ?? "")?.lineOf(line) ?? line,
  });
  const sortedUses = uses.toSorted((a, b) => byText(a.module.path ?? "", b.module.path ?? "") || a.line - b.line);
  const packages = updates.map(({ old: { origin } }): Usage => {
    const own = sortedUses.filter((use) => use.origin === origin);
    const { edits, mended, left } = planEdits(own, parser);
    const impactOf = (use: Use): Impact[] => {
      const { name, kind, parameter, definition, remedy } = use;
      return kind === "deprecated"
        ? []
        : [
            {
              name,
              kind,
              ...(parameter !== undefined && { parameter }),
              ...lineOf(use),
              ...remedy,
              ...(definition && { definition }),
              ...(mended.has(use) && { fixable: true }),
              ...(left.has(use) && { whyLeft: left.get(use) }),
            },
          ];
    };
    const deprecations = groupBy(
      own.filter(({ kind }) => kind === "deprecated"),
      ({ name, parameter }) => `${name} ${parameter}`,
    );
    const impact = own.filter(({ isSure }) => isSure).flatMap(impactOf);
    const sure = new Set(impact.map(({ file, line }) => `${line} ${file}`));
    return {
      impact,
      possibleImpact: own
        .flatMap((use) => (use.isSure ? [] : impactOf(use)))
        .filter(({ file, line }) => !sure.has(`${line} ${file}`)),
      deprecated: [...deprecations.values()].map((group) => {
        const [{ name, parameter, remedy, definition }] = group;
        return { name, ...(parameter !== undefined && { parameter }), ...remedy, definition, uses: group.map(lineOf) };
      }),
      edits,
      modules: distinct(
        [...imported].flatMap((module) => (module.origin === origin ? module.name : [])),
        (name) => name,
      ).sort(),
    };
  });

  const partlySearched = [...groupBy(gaps, ([, problem]) => problem)].map(([problem, list]) => ({
    what: `some uses in ${quoteSome(list.map(([{ path }]) => path ?? ""))}`,
    why: `the source is ${explainProblem(problem)}`,
  }));
  const { unreadable } = repository;
  const notebooks =
    unreadable.length > 0
      ? [{ what: `uses in ${quoteSome(unreadable)}`, why: "it is not a notebook of format 4" }]
      : [];
  const left = reached.length - modules.length;
  const rest: NotChecked[] =
    left > 0
      ? [{ what: `uses in ${plural(left, "Python file")}`, why: pastLimit("evaluatedBytes"), hidesUses: true }]
      : [];
  return { packages, notChecked: [...rest, ...partlySearched, ...notebooks] };
}
