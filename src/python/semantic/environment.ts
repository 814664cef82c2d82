import type { Importer } from "../syntax/imports.js";
import type { Block, PythonParser } from "../syntax/tree.js";

/** A module that can be imported. */
export interface Module extends Importer {
  /** The name of the distribution that holds it, or "" for the repository. */
  readonly origin: string;
  /** Of the file that is read. Null for a namespace package, and for compiled code that has no stub. */
  readonly path: string | null;
  readonly isCompiled: boolean;
  text(): string;
  /** Null when the file's content was not fetched. */
  parse(): Block | null;
  /** The stub beside a source file, which may list what a lazy module serves. */
  stub?(): Block | null;
}

/** The modules of a release, or of a repository. */
export interface Provider {
  readonly origin: string;
  readonly version?: string;
  readonly modules: ReadonlyMap<string, Module>;
  /** The name under which it holds what one of its own modules imports as `name`, where that differs. */
  locate?(name: string, importer: Module): string | null;
}

export interface Installation {
  /** The first that has a module wins. */
  readonly providers: readonly Provider[];
  readonly parser: PythonParser;
  /** The versions of further distributions, whose code is not at hand. */
  readonly versions?: ReadonlyMap<string, string>;
  /** Releases that were replaced. A module that only they have is surely absent, where any other is merely unknown. */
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
