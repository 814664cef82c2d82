import { append } from "../../model/group.js";
import type { Impact } from "../../model/api.js";
import type { NotChecked } from "../../model/finding.js";
import type { RepositoryFile } from "../../model/repository.js";
import { byText, quoteSome } from "../../model/text.js";
import { explainProblem } from "../../python/syntax/parser.js";
import type { Problem, PythonParser } from "../../python/syntax/tree.js";
import type { Breakage } from "../api/breakage.js";
import { Packages } from "./packages.js";
import { Repository } from "./repository.js";
import { Resolver } from "./resolver.js";
import { Search } from "./search.js";

interface PackageImpact {
  readonly impact: Impact[];
  /** The package's modules that the repository imports or takes names from. */
  readonly modules: string[];
}

export interface ImpactSearch {
  /** In the order of the breakages. */
  readonly packages: PackageImpact[];
  readonly notChecked: NotChecked[];
}

export function findImpact(
  files: readonly RepositoryFile[],
  breakages: readonly Breakage[],
  parser: PythonParser,
): ImpactSearch {
  const packages = new Packages(breakages);
  const repository = new Repository(files, packages.roots, parser);
  const found = breakages.map(() => ({ uses: new Map<string, Impact>(), modules: new Set<string>() }));
  const problems = new Map<Problem, string[]>();
  const restored = new Set<string>();
  const search = new Search(packages, new Resolver(packages, repository), {
    use: (index, impact) => found[index]?.uses.set(JSON.stringify(impact), impact),
    imports: (module) => packages.owners(module).forEach((index) => found[index]?.modules.add(module)),
    restores: (name) => restored.add(name),
    problem: (problem, path) => append(problems, problem, path),
  });
  for (const path of [...repository.relevant].sort()) {
    const { block, scope } = repository.module(path);
    search.block(block, scope);
  }

  return {
    packages: found.map(({ uses, modules }) => ({
      impact: [...uses.values()]
        .filter(({ name }) => !restored.has(name))
        .sort((a, b) => byText(a.file, b.file) || a.line - b.line),
      modules: [...modules].sort(),
    })),
    notChecked: [...problems].map(([problem, paths]) => ({
      what: `some uses in ${quoteSome([...new Set(paths)])}`,
      why: `the source is ${explainProblem(problem)}`,
      ...(problem === "parseSeconds" && { retryable: true }),
    })),
  };
}
