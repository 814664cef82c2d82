import { DEFAULT_SOURCE, type PackageSource } from "../model/bumps.js";
import { anyMarker, type Dependency, type DependencyFile, type Pinned, type Ranged } from "./dependency.js";
import { developmentOnly } from "./development.js";
import type { FileVersion } from "./file-pair.js";
import { groupBy } from "../model/group.js";
import { type IncludeGraph, counterpartOf } from "./includes.js";
import { memoize, once } from "../model/memo.js";
import { sourceAt, sourceOfFiles, strictestSource } from "./package-source.js";

type IndexDependency = Pinned | Ranged;

/** What the project's other files say about the entries of one file. */
export interface ProjectContext {
  readonly sourceOf: (dependency: IndexDependency) => PackageSource;
  /** Whether a lock or a compiled file of the same project pins the package. */
  isLocked(name: string): boolean;
  /** Whether a manifest's entry names a member of its own workspace. */
  isMember(dependency: IndexDependency): boolean;
  /** How the project uses the package, completed from the manifest where a lock does not say. */
  describe(dependency: IndexDependency): Pick<Dependency, "role" | "marker" | "extras" | "development">;
}

/** Another file of the project, which may list the same packages and say where they come from. */
export interface RelatedFile {
  readonly content: DependencyFile;
  /** Whether this file's pins decide what is installed. */
  readonly locks: boolean;
  /** The source for entries that do not name one. */
  readonly source?: PackageSource;
}

export function lockContext(lock: DependencyFile, manifests: readonly FileVersion[]): ProjectContext {
  const declarations = (name: string) => manifests.flatMap(({ content }) => entriesOf(content, name));
  // A manifest that takes its dependencies from other files does not tell which packages are transitive.
  const listsAll =
    manifests.some(({ content }) => content.dependencies.some(({ isolated }) => !isolated)) &&
    manifests.every(({ content }) => !content.fault && !content.directives?.length);
  const undeclaredRole = listsAll ? "transitive" : undefined;
  const fallback = fallbackSource(manifests);
  const forDevelopment = once(() => {
    const hasGraph = lock.dependencies.every(({ requires }) => requires !== undefined);
    const roots = manifests.flatMap(({ content }) => content.dependencies).filter(isDeclared);
    return developmentOnly(listsAll && hasGraph ? roots : [], lock.dependencies);
  });
  return {
    sourceOf(dependency) {
      const files = dependency.kind === "pin" ? dependency.files : [];
      return dependency.source ?? sourceOfFiles(files, assignedSource(manifests, dependency.name) ?? fallback);
    },
    isLocked: () => false,
    isMember: () => false,
    describe(dependency) {
      if (dependency.role !== undefined) return dependency;
      const declared = declarations(dependency.name).filter(isDeclared);
      const role = declared.length > 0 ? "direct" : undeclaredRole;
      const extras = [dependency, ...declared].flatMap((entry) => entry.extras ?? []);
      const marker = dependency.marker ?? anyMarker(declared.map((entry) => entry.marker));
      return { role, extras, marker, development: dependency.development || forDevelopment().has(dependency.name) };
    },
  };
}

function isDeclared({ role, isolated }: Dependency): boolean {
  return role === "direct" && !isolated;
}

export function manifestContext(
  manifests: readonly FileVersion[],
  locks: readonly RelatedFile[],
  requirements: readonly RelatedFile[],
): ProjectContext {
  const fallback = fallbackSource(manifests);
  return {
    sourceOf({ name, source }) {
      // The tool that wrote a lock queried the indexes, so the lock knows which of them has the package.
      const locked = recordedSources(locks, name);
      const inferred = locked.length > 0 ? locked : [fallback, ...recordedSources(requirements, name)];
      return source ?? assignedSource(manifests, name) ?? strictestSource(inferred);
    },
    isLocked: (name) => [...locks, ...requirements].some((companion) => pinsPackage(companion, name)),
    isMember({ name, isolated }) {
      const assigned = assignedSource(manifests, name);
      const isInWorkspace = assigned?.kind === "index" && assigned.url === ".";
      return !isolated && (isInWorkspace || locks.some(({ content }) => content.own?.has(name)));
    },
    describe: (dependency) => dependency,
  };
}

/**
 * An exported file often omits its lock's indexes, so a package that the project ties to an index is tied to it here
 * too.
 */
export function requirementsContext(
  file: FileVersion,
  graph: IncludeGraph,
  manifests: readonly FileVersion[],
  locks: readonly RelatedFile[],
): ProjectContext {
  const own = graph.sourceOf(file.path);
  const fallback = file.content.compiled ? fallbackSource(manifests) : DEFAULT_SOURCE;
  const related = graph.relativesOf(file.path).flatMap((path) => [path, counterpartOf(path) ?? path]);
  const relatives = [...new Set(related)].flatMap((path) => {
    const content = graph.files.get(path);
    const locksFile = content?.compiled === true || path === counterpartOf(file.path) || /constraint/i.test(path);
    return content && path !== file.path ? [{ content, locks: locksFile }] : [];
  });
  return {
    sourceOf({ name }) {
      const recorded = recordedSources(locks, name);
      return strictestSource([
        own,
        assignedSource(manifests, name) ?? DEFAULT_SOURCE,
        ...(recorded.length > 0 ? recorded : [fallback]),
      ]);
    },
    isLocked: (name) => relatives.some((relative) => pinsPackage(relative, name)),
    isMember: () => false,
    describe: (dependency) => dependency,
  };
}

function assignedSource(manifests: readonly FileVersion[], name: string): PackageSource | undefined {
  return manifests.map(({ content }) => content.policy?.sourceOf(name)).find(Boolean);
}

/**
 * The source for packages that have none of their own. An unreadable manifest may name any index, so PyPI is not
 * assumed for it.
 */
function fallbackSource(manifests: readonly FileVersion[]): PackageSource {
  return strictestSource(
    manifests.flatMap(({ path, content }) =>
      content.fault && path.endsWith(".toml") ? sourceAt(path) : (content.policy?.otherwise ?? []),
    ),
  );
}

function recordedSources(companions: readonly RelatedFile[], name: string): PackageSource[] {
  return companions.flatMap(({ content, source }) => {
    if (content.own?.has(name)) return [sourceAt(".")];
    return entriesOf(content, name).flatMap((entry) => entry.source ?? source ?? []);
  });
}

function pinsPackage({ content, locks }: RelatedFile, name: string): boolean {
  return locks && entriesOf(content, name).some(({ kind }) => kind === "pin");
}

const entriesByName = memoize(
  (content: DependencyFile) => groupBy(content.dependencies, ({ name }) => name),
  new WeakMap(),
);

function entriesOf(content: DependencyFile, name: string): readonly Dependency[] {
  return entriesByName(content).get(name) ?? [];
}
