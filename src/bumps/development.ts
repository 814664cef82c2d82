import { posix } from "node:path";
import { groupBy } from "../model/group.js";
import type { Dependency } from "./dependency.js";

const WORDS = `dev devel develop development test tests testing pytest tox nox coverage e2e ci qa doc docs documentation
  sphinx mkdocs rtd lint linting linter linters format formatting style typing types typecheck mypy pyright ruff flake8
  pylint precommit bench benchmark benchmarks`;
const DEVELOPMENT_WORDS = new Set(WORDS.split(/\s+/));
const PRODUCTION_WORDS = new Set(["prod", "production", "runtime", "deploy"]);
const DEVELOPMENT_FOLDER = /(?:^|\/)(?:docs?|tests?|testing|benchmarks?|\.?ci|\.github|\.devcontainer)\//i;

/**
 * Whether the name of a group, an extra or a file marks it as being for development. Projects deploy from groups too,
 * so an unknown name such as `worker` counts as production.
 */
export function isDevelopmentName(name: string): boolean {
  const words = name
    .toLowerCase()
    .replace(/pre[-_]commit/, "precommit")
    .split(/[^a-z\d]+/);
  return words.some((word) => DEVELOPMENT_WORDS.has(word)) && !words.some((word) => PRODUCTION_WORDS.has(word));
}

/** Matches `requirements-dev.txt`, `requirements/test.txt`, `docs/requirements.txt` and the like. */
export function isDevelopmentFile(path: string): boolean {
  return DEVELOPMENT_FOLDER.test(path) || isDevelopmentName(posix.basename(path));
}

/** Whether all the groups that a lock lists for a package are for development. */
export function areDevelopmentGroups(groups: readonly string[]): boolean {
  return groups.length > 0 && groups.every(isDevelopmentName);
}

type Root = Pick<Dependency, "name" | "development">;

/** The packages that are reachable from a project's development dependencies, but not from its other dependencies. */
export function developmentOnly(
  roots: readonly Root[],
  packages: readonly Pick<Dependency, "name" | "requires">[],
): Set<string | null> {
  const byName = groupBy(packages, ({ name }) => name);
  const reachedFrom = (start: readonly Root[]) => {
    const reached = new Set(start.map(({ name }) => name));
    // The loop also visits the names that it adds to the set.
    for (const name of reached) {
      for (const { requires = [] } of byName.get(name) ?? []) requires.forEach((each) => reached.add(each));
    }
    return reached;
  };
  const production = reachedFrom(roots.filter(({ development }) => !development));
  return new Set([...reachedFrom(roots)].filter((name) => !production.has(name)));
}
