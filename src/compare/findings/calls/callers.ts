import type { ChangedModule } from "./analysis.js";
import type { Program } from "./program.js";
import type { ScannedModule } from "./scope.js";
import { nameInCalls, type Part } from "./parts.js";
import { mentions, type TextTest } from "./prefilter.js";

const MAX_ROUNDS = 4;

export interface Located {
  readonly module: ScannedModule;
  readonly part: Part;
}

/**
 * The lines outside functions that may call these functions, directly or through other functions, judged by names
 * alone. A match in another module counts only if that module also names the function's module or class.
 */
export function linesLeadingTo(functions: readonly Located[], program: Program): Located[] {
  const lines = new Map<Part, Located>();
  const known = new Set(functions.map(({ part }) => part));
  let wanted = functions;
  for (let round = 0; round < MAX_ROUNDS && wanted.length > 0; round++) {
    const mentionsAny = mentions(new Set(wanted.map(({ part }) => nameInCalls(part))));
    const mentionsOwner = mentions(new Set(wanted.flatMap(ownerNames)));
    const homes = new Set(wanted.map(({ module }) => module));
    const found = program.modules
      .filter((module) => homes.has(module) || (mentionsAny(module.text) && mentionsOwner(module.text)))
      .flatMap((module) => program.partsOf(module).flatMap((part) => (mentionsAny(part.text) ? { module, part } : [])));
    for (const one of found) if (one.part.kind === "line") lines.set(one.part, one);
    wanted = found.filter(({ part }) => part.kind === "function" && !known.has(part));
    for (const { part } of wanted) known.add(part);
  }
  return [...lines.values()];
}

/** A top-level function may be re-exported from anywhere, so only its own name can be required. */
function ownerNames({ module, part }: Located): string[] {
  const owner = part.classes.at(-1);
  return owner ? [owner.name, module.name.slice(module.name.lastIndexOf(".") + 1)] : [part.name];
}

/** The lines outside functions whose behaviour may have changed, because something that they name has changed. */
export function linesUsingChanges(changes: readonly ChangedModule[], program: Program): Located[] {
  const linesUsing = (module: ScannedModule, uses: TextTest) =>
    program
      .partsOf(module)
      .filter(({ kind, text }) => kind === "line" && uses(text) && !/^(from|import) [^;]*$/.test(text))
      .map((part) => ({ module, part }));

  // Every import begins in a top-level package, so those are searched for the changed functions of any module.
  const packages = new Set(
    changes.flatMap(({ module }) => program.moduleNamed(module.name.split(".", 1)[0] ?? "") ?? []),
  );
  const mentionsChanged = mentions(new Set(changes.flatMap(({ parts }) => parts.filter(isFunction).map(nameInCalls))));
  return [
    ...[...packages].flatMap((module) => linesUsing(module, mentionsChanged)),
    ...changes.flatMap((change) => linesUsing(change.module, usesChange(change, program))),
  ];
}

/**
 * A test for code in the changed module that names a changed function, or a function that names one. Code that names a
 * risky API also passes, if a changed line may have rebound that API.
 */
function usesChange({ module, parts }: ChangedModule, program: Program): TextTest {
  const names = new Set(parts.filter(isFunction).map(nameInCalls));
  const mentionsChanged = mentions(names);
  const plainFunctions = program.partsOf(module).filter((part) => isFunction(part) && part.classes.length === 0);
  const callers = plainFunctions.filter(({ text }) => mentionsChanged(text)).map(({ name }) => name);
  const mentionsAny = mentions(new Set([...names, ...callers]));
  const mentionsRiskyApi = program.riskyApiFilterFor(module);
  const mayBeRebound = parts.some(({ kind, text }) => kind === "line" && mentionsRiskyApi(text));
  return (text) => mentionsAny(text) || (mayBeRebound && mentionsRiskyApi(text));
}

function isFunction({ kind }: Part): boolean {
  return kind === "function";
}
