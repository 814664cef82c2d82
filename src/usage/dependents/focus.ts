// Which code of a dependent is worth evaluating. Most of it has nothing to do with an update.
import { wordsOf, scanImports } from "../../compare/import-scan.js";
import { memoize } from "../../model/memo.js";
import type { Module } from "../../python/semantic/environment.js";
import { passesFilter } from "../../python/semantic/filters.js";
import { expressionsIn, type Step } from "../../python/semantic/scope.js";
import { descendants, sourceTextOf, lastWord } from "../../python/syntax/walk.js";
import { firstName } from "../../python/syntax/imports.js";
import { isTestModule } from "../../compare/api/public-names.js";
import type { Focus } from "../walk.js";

export interface SearchTerms {
  /** Words that broken code is likely to contain. `name=` means a keyword argument, or a key that may become one. */
  readonly words: readonly string[];
  /** See `FocusChoice` for the first two. `words` is `spelled`, limited to modules that contain one of the words. */
  readonly effort: "thorough" | "spelled" | "words";
}

/** Evaluating this much source takes a few seconds. */
const MAX_CHARACTERS = 600_000;
const KEYWORD = /\b\w+(?= ?=[^=]|["'])/g;

export interface FocusChoice {
  readonly modules: readonly Module[];
  /** Selects imports, classes, and the statements that contain one of the search words. */
  readonly spelled: Focus;
  /**
   * Also selects the whole of every function that names the update, or something imported from it. Null when that was
   * not requested, or would be too much code, as for pandas in an update of numpy.
   */
  readonly thorough: Focus | null;
}

/** The imports outside all functions and classes. */
export const IMPORTS: Focus = { hasFunction: () => false, hasStep: isImport };

export function focusOn(
  { words, effort }: SearchTerms,
  packages: ReadonlySet<string>,
  candidates: readonly Module[],
): FocusChoice {
  const sought = new Set(words);
  const imports = memoize((module: Module) => namesImportedFrom(packages, module));
  const containsWord = (text: string, more: ReadonlySet<string>) =>
    passesFilter(
      wordsOf(text).some((word) => sought.has(word) || more.has(word)) ||
        (text.match(KEYWORD) ?? []).some((word) => sought.has(`${word}=`)),
    );
  const anyImport = memoize((module: Module) => new Set([...packages, ...imports(module).flat()]));
  const aliases = memoize(
    (module: Module) => new Set(imports(module).flatMap(([name = "", ...alias]) => (sought.has(name) ? alias : []))),
  );
  const focusWith = (names: typeof aliases, isAlwaysChecked: (step: Step) => boolean): Focus => ({
    // Nobody runs the tests of a dependency, so only what they do on import is reported.
    hasFunction: (text, module) => !isTestModule(module.name) && containsWord(text, names(module)),
    hasStep: (step, module) => isAlwaysChecked(step) || containsWord(textOf(step), names(module)),
  });

  const modules = candidates.filter((module) =>
    containsWord(module.text(), effort === "words" ? aliases(module) : packages),
  );
  const size = modules.reduce((sum, module) => sum + (isTestModule(module.name) ? 0 : module.text().length), 0);
  const isThorough = effort === "thorough" && size <= MAX_CHARACTERS;
  const isWanted = (module: Module) =>
    isThorough || !isTestModule(module.name) || containsWord(module.text(), aliases(module));
  return {
    modules: modules.filter(isWanted),
    // An import may name something private, and a subclass may break without containing any search word.
    spelled: focusWith(aliases, (step) => isImport(step) || step.statement.kind === "class"),
    thorough: isThorough ? focusWith(anyImport, ({ statement }) => statement.kind !== "def") : null,
  };
}

function isImport({ statement: { kind } }: Step): boolean {
  return kind === "import" || kind === "from";
}

function textOf(step: Step): string {
  if (step.statement.kind === "def")
    return [step.statement.text, step.statement.signature.text, step.statement.body.text].join("\n");
  const text = sourceTextOf(step.statement);
  if (text !== null) return text;
  const parts = expressionsIn(step).flatMap((expression) => descendants(expression));
  return parts
    .flatMap((part) =>
      part.kind === "call" ? part.arguments.map(({ keyword }) => `${keyword ?? ""}=`) : lastWord(part),
    )
    .map((word) => `${word} `)
    .join("");
}

/** The words of each imported item: `a.b as c` gives `b` and `c`. */
function namesImportedFrom(packages: ReadonlySet<string>, module: Module): string[][] {
  return scanImports(module.text()).flatMap(({ from, names }) =>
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
