// Finds the names that a module imports from the rest of its release, from the text of its imports alone.
import { memoize } from "../../../model/memo.js";
import { absoluteName, type ScannedModule } from "./scope.js";
import type { Part } from "./parts.js";
import { aliasesOf, mayUseRiskyApi } from "./prefilter.js";

interface Modules {
  moduleNamed(name: string): ScannedModule | null;
  partsOf(module: ScannedModule): readonly Part[];
}

const FROM_IMPORT = /^from (\.*)([\w.]*) import\b/;
const IMPORTED_NAME = /(\w+|\*)(?:\s+as\s+(\w+))?/g;
const DEFINED_NAME = /\n(?:def|class) (\w+)/g;
/** The most modules that a re-exported name is followed through. */
const MAX_HOPS = 3;

/** The imported names that are aliases of a risky API, as `fetch` may be in `from ._compat import fetch`. */
export function importedAliases(module: ScannedModule, program: Modules): string[] {
  return [...importedNames(module, program)].flatMap(([local, { from, name }]) => {
    const whole = program.moduleNamed(name === "*" ? from : `${from}.${name}`);
    if (!whole) return isAlias(from, name, program, MAX_HOPS) ? local : [];
    return ownAliases(whole, program).filter(
      (alias) => alias !== "*" && (name === "*" || module.text.includes(`${local}.${alias}`)),
    );
  });
}

function isAlias(from: string, name: string, program: Modules, hops: number): boolean {
  const home = hops > 0 ? program.moduleNamed(from) : null;
  if (!home || definedNames(home).has(name) || !home.text.includes(name)) return false;
  const next = importedNames(home, program).get(name);
  return (
    ownAliases(home, program).includes(name) || (next !== undefined && isAlias(next.from, next.name, program, hops - 1))
  );
}

const definedNames = memoize(
  (module: ScannedModule) => new Set(Array.from(module.text.matchAll(DEFINED_NAME), ([, name]) => name)),
  new WeakMap(),
);

const known = {
  aliases: new WeakMap<ScannedModule, string[]>(),
  imports: new WeakMap<ScannedModule, Map<string, { from: string; name: string }>>(),
};

function ownAliases(module: ScannedModule, program: Modules): string[] {
  const aliases = known.aliases.get(module) ?? (mayUseRiskyApi(module) ? [...aliasesOf(program.partsOf(module))] : []);
  known.aliases.set(module, aliases);
  return aliases;
}

export function importedNames(module: ScannedModule, program: Modules) {
  let names = known.imports.get(module);
  if (names) return names;
  known.imports.set(module, (names = new Map()));
  for (const { kind, text } of program.partsOf(module)) {
    const [start, dots = "", relative = ""] = (kind === "line" && FROM_IMPORT.exec(text)) || [];
    if (!start) continue;
    const from = absoluteName(module, dots.length, relative);
    for (const [, name = "", alias] of text.slice(start.length).matchAll(IMPORTED_NAME)) {
      names.set(name === "*" ? `* ${from}` : (alias ?? name), { from, name });
    }
  }
  return names;
}
