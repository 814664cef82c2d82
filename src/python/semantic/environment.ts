import type { Importer } from "../syntax/imports.js";
import type { Block, PythonParser } from "../syntax/tree.js";

/** A module that can be imported. */
export interface Module extends Importer {
  /** The name of the distribution that provides it, or "" for the repository. */
  readonly origin: string;
  /** The path of the file that is parsed. Null for a namespace package, and for compiled code that has no stub. */
  readonly path: string | null;
  readonly isCompiled: boolean;
  text(): string;
  /** Null when the file's content was not fetched. */
  parse(): Block | null;
  /** The stub beside a source file, which may list the names that a lazy module provides. */
  stub?(): Block | null;
}

/** The modules of a release, or of a repository. */
export interface Provider {
  readonly origin: string;
  readonly version?: string;
  readonly modules: ReadonlyMap<string, Module>;
  /** The key in `modules` of what `importer` imports as `name`, where the two differ. */
  locate?(name: string, importer: Module): string | null;
}

export interface Installation {
  /** When several providers have a module, the first one wins. */
  readonly providers: readonly Provider[];
  readonly parser: PythonParser;
  /** The versions of other installed distributions, whose source is not available. */
  readonly versions?: ReadonlyMap<string, string>;
  /**
   * The releases that were replaced. A module found only in these is known to be missing, whereas a module found
   * nowhere is merely unknown.
   */
  readonly replaced?: readonly Provider[];
  /** A series such as "3.12". The default is the newest. */
  readonly python?: string;
}

/** What is installed. */
export class Environment {
  readonly installation: Installation;
  readonly #byOrigin: ReadonlyMap<string, Provider>;
  readonly #found = new Map<string, Module | undefined>();

  constructor(installation: Installation) {
    this.installation = installation;
    this.#byOrigin = new Map(installation.providers.map((provider) => [provider.origin, provider]));
  }

  module(name: string): Module | undefined {
    if (!this.#found.has(name)) {
      const all = this.installation.providers.flatMap(({ modules }) => modules.get(name) ?? []);
      this.#found.set(name, all.find((module) => !isNamespace(module)) ?? all[0]);
    }
    return this.#found.get(name);
  }

  locate(name: string, importer: Module): string {
    return this.#byOrigin.get(importer.origin)?.locate?.(name, importer) ?? name;
  }

  provider(origin: string): Provider | undefined {
    return this.#byOrigin.get(origin);
  }

  version(distribution: string): string | undefined {
    return this.#byOrigin.get(distribution)?.version ?? this.installation.versions?.get(distribution);
  }

  wasRemoved(name: string): boolean {
    const former = (this.installation.replaced ?? []).flatMap(({ modules }) => modules.get(name) ?? []);
    return former.some((module) => !isNamespace(module));
  }
}

/** A folder with no `__init__`, to which other distributions may add. */
export function isNamespace({ path, isCompiled }: Module): boolean {
  return path === null && !isCompiled;
}
