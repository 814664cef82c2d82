import { append } from "../../../model/group.js";
import type { Distribution, Member } from "../../../model/distribution.js";
import { memoize } from "../../../model/memo.js";
import { lastName, lineage, parentName } from "../../../python/syntax/imports.js";
import { memoizeRecursive } from "../../recursion.js";
import type { ModuleFiles, Sources } from "../../sources.js";
import { type ExportList, exportList } from "./export-list.js";
import { describingFile, type ModuleSource, readModule } from "./module-source.js";
import type { Obstacle } from "./obstacles.js";
import { type Binding, prevailing, type Standing, UNKNOWN_VALUE, weaker } from "./scope.js";

/** Every name that a module has once it is imported, its submodules aside. */
interface Namespace {
  readonly names: ReadonlyMap<string, Binding>;
  /** Why it may have more, its own `__getattr__` aside. */
  readonly obstacle: Obstacle | null;
}

const ALTERS_IMPORTS =
  /sys\.modules(?:\[[^\n=]{0,200}\] ?=[^=]|\.setdefault|\.update)|meta_path|__path__ ?(?:\+?=|\.)|declare_namespace/;

/** The modules of one release, each read when first asked for. */
export class Modules {
  readonly files: ReadonlyMap<string, ModuleFiles>;
  readonly #all: ReadonlyMap<string, ModuleFiles>;
  readonly #submodules = new Map<string, string[]>();
  readonly #sources: Sources;

  constructor(distribution: Distribution, sources: Sources) {
    this.#sources = sources;
    this.#all = sources.modules(distribution);
    this.files = new Map(
      [...this.#all].filter(([name, files]) => files.source ?? (files.isPackage || this.isCompiled(name))),
    );
    for (const name of this.files.keys()) append(this.#submodules, parentName(name), lastName(name));
  }

  /** Top-level modules are the submodules of "". */
  submodules(name: string): readonly string[] {
    return this.#submodules.get(name) ?? [];
  }

  /** An extension module may have submodules, which only their stubs show. */
  isCompiled(name: string): boolean {
    const files = this.#all.get(name);
    if (!files || files.source) return false;
    return files.compiled !== undefined || (files.stub !== undefined && this.isCompiled(parentName(name)));
  }

  file(name: string): Member | undefined {
    const files = this.files.get(name);
    return files && describingFile(files, this.isCompiled(name));
  }

  /** A module, unless it is a namespace package, which other distributions may share: then the modules in it. */
  withoutNamespaces(name: string): string[] {
    const isShared = lineage(name).every((part) => !this.file(part) && !this.isCompiled(part));
    return isShared ? this.submodules(name).flatMap((inner) => this.withoutNamespaces(`${name}.${inner}`)) : [name];
  }

  /** Its text, without the cost of parsing it. */
  text(name: string): string {
    const file = this.file(name);
    return (file && this.#sources.text(file)) ?? "";
  }

  /** Why a module that has no file may be importable all the same. */
  mayProvide(name: string): Obstacle | null {
    for (const ancestor of lineage(parentName(name))) {
      const file = this.file(ancestor);
      if (this.isCompiled(ancestor)) return "compiled";
      if (file && this.#sources.text(file) === null) return "unread";
      if (this.#altersImports(ancestor)) return "computed";
    }
    return null;
  }

  readonly #altersImports = memoize((name: string) => ALTERS_IMPORTS.test(this.text(name)));

  readonly source = memoize((name: string): ModuleSource => {
    return readModule(this.files.get(name) ?? { name, isPackage: false }, this.isCompiled(name), this.#sources);
  });

  readonly exports: (name: string) => ExportList | null = memoizeRecursive(
    (name) => exportList(this.source(name).scope, (other) => this.exports(other)),
    () => ({ names: new Set(), exact: false }),
  );

  readonly namespace: (name: string) => Namespace = memoizeRecursive(
    (name) => this.#namespace(name),
    () => ({ names: new Map(), obstacle: "computed" }),
  );

  /** What `from module import *` binds. */
  readonly starNames = memoize((module: string): { names: Map<string, Standing>; obstacle: Obstacle | null } => {
    if (!this.files.has(module)) return { names: new Map(), obstacle: "foreign-star" };
    const list = this.exports(module);
    const names = new Map<string, Standing>([...(list?.names ?? [])].map((name) => [name, "usual"]));
    if (list?.exact) return { names, obstacle: null };
    const namespace = this.namespace(module);
    const offer = (name: string, standing: Standing) => {
      if (!name.startsWith("_") && !names.has(name)) names.set(name, standing);
    };
    for (const [name, { standing }] of namespace.names) offer(name, list ? weaker(standing, "incidental") : standing);
    for (const name of this.submodules(module)) offer(name, "incidental");
    return { names, obstacle: namespace.obstacle ?? (list ? "computed" : null) };
  });

  #namespace(module: string): Namespace {
    const source = this.source(module);
    const names = new Map<string, Binding>();
    let obstacle = source.unreadable ?? (source.computesNames ? "computed" : null);
    const offer = (name: string, binding: Binding | undefined) => {
      const known = names.get(name);
      if (!binding || (known && weaker(known.standing, binding.standing) !== known.standing)) return;
      if (!known || known.standing !== binding.standing || known.line <= binding.line) names.set(name, binding);
    };

    for (const [name, bindings] of source.scope.bindings) offer(name, prevailing(bindings));
    for (const { module: from, standing, line } of source.scope.stars) {
      const star = this.starNames(from);
      if (standing !== "typing") obstacle ??= star.obstacle;
      for (const [name, own] of star.names) {
        offer(name, { kind: "import", module: from, name, explicit: false, standing: weaker(standing, own), line });
      }
    }
    for (const name of source.globals) offer(name, { ...UNKNOWN_VALUE, standing: "incidental", line: 0 });
    for (const [name, binding] of this.#lazyBindings(module, names)) offer(name, binding);
    return { names, obstacle };
  }

  /** A lazy module lists its names in tables, in `__all__`, or as imports for type checkers. */
  #lazyBindings(module: string, bound: ReadonlyMap<string, Binding>): [string, Binding][] {
    const { lazy, lazyStub } = this.source(module);
    if (!lazy) return [];
    const listed = new Map(lazy.listed);
    const stubImports = [...(lazyStub?.scope.bindings ?? [])].flatMap(([name, bindings]): [string, Binding][] => {
      const binding = prevailing(bindings);
      return binding?.kind === "import" && binding.explicit ? [[name, binding]] : [];
    });
    const declared = new Map([...stubImports, ...[...bound].filter(([, { standing }]) => standing === "typing")]);
    if (!lazy.closed) {
      const isOwn = ([, binding]: [string, Binding]) => binding.kind === "import" && binding.module.startsWith(module);
      const more = [...(this.exports(module)?.names ?? []), ...[...declared].filter(isOwn).map(([name]) => name)];
      for (const name of more) listed.set(name, listed.get(name) ?? []);
    }
    return [...listed].map(([name, hints]) => {
      const import_ = declared.get(name);
      const stated = import_?.kind === "import" ? [`${import_.module}:${import_.name}`] : [];
      return [name, { kind: "lazy", name, hints: [...stated, ...hints], standing: "fallback", line: 0 }];
    });
  }
}
