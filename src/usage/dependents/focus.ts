// Which code of a dependent is worth evaluating. Most of it has nothing to do with an update.
import { wordsOf, writtenImports } from "../../compare/import-words.js";
import { memoize } from "../../model/memo.js";
import type { Module } from "../../python/semantic/environment.js";
import { passesFilter } from "../../python/semantic/filters.js";
import { expressionsIn, type Step } from "../../python/semantic/scope.js";
import { descendants, keptText, lastWord } from "../../python/syntax/walk.js";
import { firstName } from "../../python/syntax/imports.js";
import { isTestModule } from "../../compare/api/public-names.js";
import type { Focus } from "../walk.js";

export interface Sought {
  /** What code that breaks is likely to spell out. `name=` stands for a keyword, or for a key that may become one. */
  readonly words: readonly string[];
  /** `Choice` explains the first two. `words` is `spelled`, in just the modules that hold one of the words. */
  readonly effort: "thorough" | "spelled" | "words";
}

/** Evaluating this much takes a few seconds. */
const MOST_CHARACTERS = 600_000;
const KEYWORD = /\b\w+(?= ?=[^=]|["'])/g;

export interface Choice {
  readonly modules: readonly Module[];
  /** Imports, subclasses, and the statements that hold a sought word. */
  readonly spelled: Focus;
  /**
   * Also the whole of every function that names the update, or something imported from it. Null where that was not
   * asked for, or would be too much, as for pandas under numpy.
   */
  readonly thorough: Focus | null;
}

/** The imports outside all functions and classes. */
export const IMPORTS: Focus = { hasFunction: () => false, hasStep: isImport };

export function focusOn(
  { words, effort }: Sought,
  packages: ReadonlySet<string>,
  candidates: readonly Module[],
): Choice {
  const sought = new Set(words);
  const imports = memoize((module: Module) => namesImportedFrom(packages, module));
  const holds = (text: string, more: ReadonlySet<string>) =>
    passesFilter(
      wordsOf(text).some((word) => sought.has(word) || more.has(word)) ||
        (text.match(KEYWORD) ?? []).some((word) => sought.has(`${word}=`)),
    );
  const anyImport = memoize((module: Module) => new Set([...packages, ...imports(module).flat()]));
  const aliases = memoize(
    (module: Module) => new Set(imports(module).flatMap(([name = "", ...alias]) => (sought.has(name) ? alias : []))),
  );
  const focusWith = (names: typeof aliases, isAlwaysChecked: (step: Step) => boolean): Focus => ({
    // Nobody runs the tests of a dependency, so only what they do on import is told.
    hasFunction: (text, module) => !isTestModule(module.name) && holds(text, names(module)),
    hasStep: (step, module) => isAlwaysChecked(step) || holds(textOf(step), names(module)),
  });

  const modules = candidates.filter((module) => holds(module.text(), effort === "words" ? aliases(module) : packages));
  const size = modules.reduce((sum, module) => sum + (isTestModule(module.name) ? 0 : module.text().length), 0);
  const isThorough = effort === "thorough" && size <= MOST_CHARACTERS;
  const isWanted = (module: Module) =>
    isThorough || !isTestModule(module.name) || holds(module.text(), aliases(module));
  return {
    modules: modules.filter(isWanted),
    // An import may name what is private, and a subclass may break without spelling anything.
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
  const text = keptText(step.statement);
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
