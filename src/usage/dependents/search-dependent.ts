// Finds what an update does to a package that depends on it. The result is the same for every repository.
import { isInTestSuite } from "../../compare/api/public-names.js";
import type { Release } from "../../compare/release.js";
import type { DependentUse } from "../../model/api.js";
import { once } from "../../model/memo.js";
import type { Module } from "../../python/semantic/environment.js";
import { firstName, lastName } from "../../python/syntax/imports.js";
import { findUses } from "../find-uses.js";
import { wordsIn } from "../import-scan.js";
import { type InstalledProviders, Upgrade } from "../upgrade.js";
import type { InstalledReleases } from "../search-repository.js";
import type { Focus } from "../walk.js";
import { requiredEntryPoints } from "./start-up.js";
import { loadedWith } from "./import-graph.js";
import { focusOn, IMPORTS, type SearchTerms } from "./focus.js";

export interface BrokenUse extends Omit<DependentUse, "reached"> {
  readonly module: string;
  /** The qualified name of the function in which the use fails. */
  readonly within: string | null;
  /** The use is in a module that is loaded with the package's top level, a plugin or a command. */
  readonly isEager: boolean;
  /** The call passes the keyword only under some condition, usually that its own caller supplied it. */
  readonly isConditional?: boolean;
  /** The removed name, when it appears literally in the module's text. */
  readonly word?: string;
}

export interface DependentSearch {
  readonly importNames: readonly string[];
  readonly uses: readonly BrokenUse[];
  /** The files that could be read only in part. */
  readonly unread: readonly string[];
}

/** Folders that some wheels install by accident, and that nobody imports. */
const STRAY_FOLDERS = /^(?:tests?|docs?|examples?|samples?|benchmarks?|scripts|setup|conftest)$/;

export function searchDependent(
  dependent: Release,
  installed: InstalledReleases,
  sought: SearchTerms,
): DependentSearch {
  const names = new Set(installed.updates.flatMap(({ old }) => old.importNames.map(firstName)));
  const { modules, spelled, thorough } = focusOn(sought, names, modulesUsing(names, dependent));
  const eager = once(() => eagerModules(dependent, installed));
  const search = (focus: Focus) => findUses({ client: dependent, modules, installed, focus });
  // If a package fails on import, the report shows only that, so a thorough search would be wasted.
  const failsOnLoad = () =>
    search(IMPORTS).uses.some(({ isSure, raises, module }) => isSure && raises && eager().has(module));
  const { uses, gaps } = search(thorough && !failsOnLoad() ? thorough : spelled);
  const broken = uses.filter(({ isSure, kind }) => isSure && kind !== "deprecated");
  return {
    importNames: dependent.importNames,
    uses: broken.flatMap(({ name, kind, parameter, module, line, within, raises, isConditional }) => {
      if (kind === "deprecated") return [];
      const when = raises && within === null ? "import" : "call";
      return {
        name,
        kind,
        parameter,
        file: module.path ?? "",
        line,
        when,
        module: module.name,
        within,
        isEager: eager().has(module),
        isConditional,
        word: kind === "removed" && module.text().includes(lastName(name)) ? lastName(name) : undefined,
      };
    }),
    unread: [...gaps.keys(), ...modules.filter((module) => !module.parse())].map(({ path }) => path ?? ""),
  };
}

/** The modules that import any of the top-level modules in `names`, and the modules that import those. */
function modulesUsing(names: ReadonlySet<string>, dependent: Release): Module[] {
  const all = [...dependent.modules.values()].filter(({ isCompiled, path }) => path !== null && !isCompiled);
  const words = new Map(all.map((module) => [module, [...wordsIn(module.path ?? "", module.text(), names)]]));
  const direct = new Set(all.filter((module) => words.get(module)?.some((word) => names.has(word))));
  const directNames = new Set([...direct].map(({ name }) => lastName(name)));
  const isIndirect = (module: (typeof all)[number]) =>
    !isInTestSuite(module.name) && words.get(module)?.some((word) => directNames.has(word));
  return all.filter((module) => direct.has(module) || isIndirect(module));
}

function eagerModules(dependent: Release, installed: InstalledProviders): ReadonlySet<Module> {
  const entries = requiredEntryPoints(dependent).map(({ target }) => target.replace(/:.*/, ""));
  const topModules = dependent.importNames.filter(
    (name) => !STRAY_FOLDERS.test(firstName(name)) && !name.startsWith("_"),
  );
  return loadedWith([...topModules, ...entries], new Upgrade(dependent, installed).new);
}
