import type { Distribution, Member } from "../model/distribution.js";
import { append } from "../model/group.js";
import { normalizeName } from "../python/name.js";
import { isNamespace, type Module, type Provider } from "../python/semantic/environment.js";
import { lastName, lineage, parentName } from "../python/syntax/imports.js";
import type { ModuleFiles, Sources } from "./sources.js";

export interface ReleaseModule extends Module {
  readonly files: ModuleFiles;
}

const EMPTY = { statements: [], docstring: null, omission: null, problem: null };

/** The modules that a wheel or an sdist makes importable. Each is read when it is first asked for. */
export class Release implements Provider {
  readonly origin: string;
  readonly version: string;
  readonly distribution: Distribution;
  readonly modules = new Map<string, ReleaseModule>();
  readonly #submodules = new Map<string, string[]>();

  constructor(distribution: Distribution, sources: Sources) {
    this.origin = normalizeName(distribution.name);
    this.version = distribution.version;
    this.distribution = distribution;
    const all = sources.modules(distribution);
    for (const [name, files] of all) {
      const compiled = isCompiled(name, all);
      if (!files.source && !files.isPackage && !compiled) continue;
      // A stub is used only for compiled code, since a stub next to a source file may be out of date.
      const file: Member | undefined = files.source ?? (compiled ? files.stub : undefined);
      this.modules.set(name, {
        name,
        files,
        isPackage: files.isPackage,
        origin: this.origin,
        path: file?.path ?? null,
        isCompiled: compiled,
        text: () => (file && sources.text(file)) ?? "",
        parse: () => (file ? sources.parse(file) : EMPTY),
        stub: () => (files.stub && files.stub !== file ? sources.parse(files.stub) : null),
      });
      append(this.#submodules, parentName(name), lastName(name));
    }
  }

  /** Top-level modules are the submodules of "". */
  submodules(name: string): readonly string[] {
    return this.#submodules.get(name) ?? [];
  }

  /** The module itself or, for a namespace package (which other distributions may share), the modules in it. */
  withoutNamespaces(name: string): string[] {
    const isShared = lineage(name).every((part) => {
      const module = this.modules.get(part);
      return !module || isNamespace(module);
    });
    return isShared ? this.submodules(name).flatMap((inner) => this.withoutNamespaces(`${name}.${inner}`)) : [name];
  }

  /** The names by which users import this release. */
  get importNames(): string[] {
    return this.submodules("")
      .flatMap((name) => this.withoutNamespaces(name))
      .sort();
  }
}

/** An extension module may have submodules, which only their stubs show. */
function isCompiled(name: string, all: ReadonlyMap<string, ModuleFiles>): boolean {
  const files = all.get(name);
  if (!files || files.source) return false;
  return files.compiled !== undefined || (files.stub !== undefined && isCompiled(parentName(name), all));
}
