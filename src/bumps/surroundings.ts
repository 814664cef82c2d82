import { posix } from "node:path";
import { DEFAULT_SOURCE, type PackageSource, type Role } from "../model/bumps.js";
import { anyMarker, type Dependency, type DependencyFile, type Pinned, type Ranged } from "./dependency.js";
import { formatOf } from "./formats/formats.js";
import { groupBy } from "./groups.js";
import { memoize, once } from "./memo.js";
import { type IncludeGraph, twinOf, walkIncludes } from "./includes.js";
import { isScriptLock, locksIn, type Project, projectOf } from "./project.js";
import type { FileVersion } from "./select.js";
import type { Side } from "./sides.js";
import { sourceAt, sourceOfFiles, strictest } from "./source.js";

type Indexed = Pinned | Ranged;

/** What other files add to the entries of one file. */
export interface Context {
  readonly sourceOf: (dependency: Indexed) => PackageSource;
  /** Whether a lock or a compiled file of the same project pins the package. */
  isLocked(name: string): boolean;
  /** The role, marker and extras, completed from the manifest where a lock omits them. */
  describe(dependency: Indexed): Pick<Dependency, "role" | "marker" | "extras">;
}

/** One side's files, read when first needed. */
export interface Surroundings {
  includes(): Promise<IncludeGraph>;
  contextOf(file: FileVersion): Promise<Context>;
}

/** A file that may list the same packages, and where it takes each from. */
interface Companion {
  readonly content: DependencyFile;
  /** Its pins decide what is installed. */
  readonly locks: boolean;
  /** For the entries that state none. */
  readonly source?: PackageSource;
}

const entriesByName = memoize(
  (content: DependencyFile) => groupBy(content.dependencies, ({ name }) => name),
  new WeakMap(),
);

/** `alsoRoots` are requirements files that their names do not give away. */
export function surroundingsOf(side: Side, alsoRoots: ReadonlySet<string>): Surroundings {
  const isRoot = (path: string) =>
    formatOf(path)?.kind === "requirements" || alsoRoots.has(path) || alsoRoots.has(twinOf(path) ?? "");
  const includes = once(() => walkIncludes(side, isRoot));
  const projects = memoize((folder: string) => projectOf(side, folder));

  async function lockFiles({ folders }: Project): Promise<Companion[]> {
    const locks = await Promise.all(folders.map((folder) => locksIn(side, folder)));
    return locks.flat().map(({ content }) => ({ content, locks: true }));
  }

  /** Those beside a manifest, or in its `requirements` folder. */
  async function requirementsFiles(folder: string): Promise<Companion[]> {
    const { folders } = await side.listing();
    const paths = [folder, posix.join(folder, "requirements")]
      .flatMap((each) => folders.get(each) ?? [])
      .filter(isRoot);
    if (paths.length === 0) return [];
    const graph = await includes();
    return paths.flatMap((path) => {
      const content = graph.files.get(path);
      return content ? [{ content, locks: content.compiled === true, source: graph.sourceOf(path) }] : [];
    });
  }

  return {
    includes,
    async contextOf(file) {
      const folder = posix.dirname(file.path);
      if (file.format.kind === "lock")
        return lockContext(isScriptLock(file.path) ? [] : (await projects(folder)).manifests);
      if (file.format.kind === "manifest") {
        const project = await projects(folder);
        const companions = await Promise.all([lockFiles(project), requirementsFiles(folder)]);
        return manifestContext(project.manifests, companions.flat());
      }
      const [graph, project] = await Promise.all([includes(), projects(folder)]);
      return requirementsContext(file, graph, project.manifests, await lockFiles(project));
    },
  };
}

function lockContext(manifests: readonly FileVersion[]): Context {
  const declarations = (name: string) => manifests.flatMap(({ content }) => entriesByName(content).get(name) ?? []);
  // A manifest that takes its dependencies from other files does not tell which packages are transitive.
  const listsAll =
    manifests.some(({ content }) => content.dependencies.length > 0) &&
    manifests.every(({ content }) => !content.fault && !content.directives?.length);
  const general = generalSource(manifests);
  return {
    sourceOf(dependency) {
      const files = dependency.kind === "pin" ? dependency.files : [];
      return dependency.source ?? sourceOfFiles(files, singledOut(manifests, dependency.name) ?? general);
    },
    isLocked: () => false,
    describe(dependency) {
      if (dependency.role !== undefined) return dependency;
      const declared = declarations(dependency.name).filter(({ role }) => role === "direct");
      const role: Role | undefined = declared.length > 0 ? "direct" : listsAll ? "transitive" : undefined;
      const extras = [dependency, ...declared].flatMap((entry) => entry.extras ?? []);
      return { role, extras, marker: dependency.marker ?? anyMarker(declared.map(({ marker }) => marker)) };
    },
  };
}

function manifestContext(manifests: readonly FileVersion[], companions: readonly Companion[]): Context {
  const general = generalSource(manifests);
  return {
    sourceOf({ name, source }) {
      // A lock has seen the indexes, and knows which of them holds the package.
      const stated = source ?? singledOut(manifests, name);
      const recorded = recordedSources(companions, name);
      const fromLock = recordedSources(
        companions.filter((companion) => companion.source === undefined),
        name,
      );
      return stated ?? strictest(fromLock.length > 0 ? fromLock : [general, ...recorded]);
    },
    isLocked: (name) => companions.some((companion) => pins(companion, name)),
    describe: (dependency) => dependency,
  };
}

/** An export often drops the indexes of its lock, so a name that the project ties is tied here too. */
function requirementsContext(
  file: FileVersion,
  graph: IncludeGraph,
  manifests: readonly FileVersion[],
  locks: readonly Companion[],
): Context {
  const own = graph.sourceOf(file.path);
  const general = file.content.compiled ? generalSource(manifests) : DEFAULT_SOURCE;
  const related = graph.relativesOf(file.path).flatMap((path) => [path, twinOf(path) ?? path]);
  const relatives = [...new Set(related)].flatMap((path) => {
    const content = graph.files.get(path);
    const locksFile = content?.compiled === true || path === twinOf(file.path) || /constraint/i.test(path);
    return content && path !== file.path ? [{ content, locks: locksFile }] : [];
  });
  return {
    sourceOf({ name }) {
      const recorded = recordedSources(locks, name);
      return strictest([
        own,
        singledOut(manifests, name) ?? DEFAULT_SOURCE,
        ...(recorded.length > 0 ? recorded : [general]),
      ]);
    },
    isLocked: (name) => relatives.some((relative) => pins(relative, name)),
    describe: (dependency) => dependency,
  };
}

function singledOut(manifests: readonly FileVersion[], name: string): PackageSource | undefined {
  return manifests.map(({ content }) => content.policy?.sourceOf(name)).find(Boolean);
}

/** A manifest that cannot be read may name any index, so PyPI must not stand in for it. */
function generalSource(manifests: readonly FileVersion[]): PackageSource {
  return strictest(
    manifests.flatMap(({ path, content }) =>
      content.fault && path.endsWith(".toml") ? sourceAt(path) : (content.policy?.otherwise ?? []),
    ),
  );
}

function recordedSources(companions: readonly Companion[], name: string): PackageSource[] {
  return companions.flatMap(({ content, source }) => {
    if (content.own?.has(name)) return [sourceAt(".")];
    return (entriesByName(content).get(name) ?? []).flatMap((entry) => entry.source ?? source ?? []);
  });
}

function pins({ content, locks }: Companion, name: string): boolean {
  return (
    locks &&
    (entriesByName(content)
      .get(name)
      ?.some(({ kind }) => kind === "pin") ??
      false)
  );
}
