// Which code of a dependent is worth evaluating. Most of it has nothing to do with an update.
import { wordsOf, writtenImports } from "../../compare/import-words.js";
import { memoize } from "../../model/memo.js";
import type { Module } from "../../python/semantic/environment.js";
import { passesFilter } from "../../python/semantic/filters.js";
import { expressionsIn, type Step } from "../../python/semantic/scope.js";
import { descendants, lastWord } from "../../python/syntax/walk.js";
import { firstName } from "../../python/syntax/imports.js";
import { isTestModule } from "../../compare/api/public-names.js";
import type { Focus } from "../walk.js";

export interface Sought {
  /** What code that breaks is likely to spell out. */
  readonly words: readonly string[];
  /** No other use is asked for. */
  readonly isExclusive?: boolean;
}

/** Evaluating this much takes a few seconds. */
const MOST_CHARACTERS = 600_000;
const BINDS = new Set(["import", "from", "def", "class"]);

/**
 * Every function that names the update, or something imported from it, is evaluated whole. Where that would be too
 * much, as for pandas under numpy, only the statements that hold a sought word are.
 */
export function focusOn(
  { words, isExclusive }: Sought,
  packages: ReadonlySet<string>,
  candidates: readonly Module[],
): { modules: Module[]; focus: Focus } {
  const sought = new Set(words);
  const imports = memoize((module: Module) => namesImportedFrom(packages, module));
  const holds = (text: string, more: ReadonlySet<string>) =>
    passesFilter(wordsOf(text).some((word) => sought.has(word) || more.has(word)));
  const anyImport = memoize((module: Module) => new Set([...packages, ...imports(module).flat()]));
  const aliases = memoize(
    (module: Module) => new Set(imports(module).flatMap(([name = "", ...alias]) => (sought.has(name) ? alias : []))),
  );

  const modules = candidates.filter((module) => holds(module.text(), isExclusive ? aliases(module) : packages));
  const size = modules.reduce((sum, module) => sum + (isTestModule(module.name) ? 0 : module.text().length), 0);
  const isWhole = !isExclusive && size <= MOST_CHARACTERS;
  return {
    modules,
    focus: {
      // Nobody runs the tests of a dependency, so only what they do on import is told.
      hasFunction: (text, module) => !isTestModule(module.name) && holds(text, (isWhole ? anyImport : aliases)(module)),
      hasStep: (step, module) => isWhole || BINDS.has(step.statement.kind) || holds(textOf(step), aliases(module)),
    },
  };
}

function textOf(step: Step): string {
  if ("text" in step.statement) return step.statement.text;
  const parts = expressionsIn(step).flatMap((expression) => descendants(expression));
  return parts
    .flatMap((part) => (part.kind === "call" ? part.arguments.map(({ keyword }) => keyword) : lastWord(part)))
    .join(" ");
}

/** The words of each imported item: `a.b as c` gives `b` and `c`. */
function namesImportedFrom(packages: ReadonlySet<string>, module: Module): string[][] {
  return writtenImports(module.text()).flatMap(({ from, names }) =>
    names
      .replaceAll(/#.*/g, "")
      .split(",")
      .flatMap((item) => {
        const words = wordsOf(item);
        if (!packages.has(firstName(from ?? words[0] ?? ""))) return [];
        return [words.includes("as") ? words.filter((word) => word !== "as").slice(-2) : words.slice(-1)];
      }),
  );
}
