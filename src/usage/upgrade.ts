// Models the client (the code that is searched) twice: with the old releases of the updates, and with the new.
import { type ClassOrFunction, publicName } from "../compare/definitions.js";
import { Remedies } from "../compare/remedies/remedies.js";
import { Removals } from "../compare/removals.js";
import { memoize } from "../model/memo.js";
import { isResolvedClass } from "../python/semantic/classes.js";
import type { Module, Provider } from "../python/semantic/environment.js";
import { mayContain } from "../python/semantic/filters.js";
import type { Place } from "../python/semantic/frame.js";
import { Model } from "../python/semantic/model.js";
import type { Occurrence } from "../python/semantic/search.js";
import { type ClassValue, qualifiedName, type Value } from "../python/semantic/values.js";
import type { PythonParser } from "../python/syntax/tree.js";
import { inferParameter } from "./parameter-types.js";

export interface Both<T> {
  readonly old: T;
  readonly new: T;
}

/** One line of the client, in both environments. */
export type PlacePair = Both<Place>;

export interface InstalledProviders {
  readonly updates: readonly Both<Provider>[];
  /** Releases that only the new environment has. */
  readonly added?: readonly Provider[];
  /** Releases that both environments have. */
  readonly kept?: readonly Provider[];
  /** The versions of the other pins. */
  readonly versions?: ReadonlyMap<string, string>;
  readonly python?: string;
  readonly parser: PythonParser;
}

export class Upgrade implements Both<Model> {
  readonly old: Model;
  readonly new: Model;
  readonly removals: Removals;
  readonly remedies: Remedies;
  /** The origin of the code that is searched: a repository, or a package that depends on what is updated. */
  readonly client: string;
  readonly subjects: ReadonlySet<string>;

  constructor(client: Provider, { updates, added = [], kept = [], ...shared }: InstalledProviders) {
    this.client = client.origin;
    this.subjects = new Set(updates.map((update) => update.new.origin));
    const options = { subjects: this.subjects, inferParameter, isPreferred: (value: Value) => this.isOutside(value) };
    const [before, after] = [updates.map((update) => update.old), updates.map((update) => update.new)];
    this.old = new Model({ ...shared, providers: [client, ...before, ...kept] }, options);
    this.new = new Model({ ...shared, providers: [client, ...after, ...added, ...kept], replaced: before }, options);
    this.removals = new Removals(this.new, (origin) => modulesOf(origin, this.new));
    this.remedies = new Remedies(this.old, this.new);
  }

  isOutside(value: Value): boolean {
    return (originOf(value) ?? this.client) !== this.client;
  }

  /** The first of `origins` that is being updated. */
  firstUpdated(...origins: (string | undefined)[]): string | undefined {
    return origins.find((origin) => origin !== undefined && this.subjects.has(origin));
  }

  /** The ancestors of a class of the old environment that are not the client's own. */
  libraryAncestors(of: ClassValue): ClassValue[] {
    const ancestors = this.old.classes.resolutionOrder(of).filter(isResolvedClass);
    return ancestors.filter((ancestor) => this.isOutside(ancestor));
  }

  readonly publicName = memoize((value: ClassOrFunction) => publicName(value, this.old));
}

export function originOf(value: Value): string | undefined {
  if (value.kind === "module") return value.module.origin;
  const defined = value.kind === "instance" ? value.of : value;
  return defined.kind === "class" || defined.kind === "function" ? defined.place.frame.module.origin : undefined;
}

export function classOf(value: Value): ClassValue | undefined {
  if (value.kind === "super") return classOf(value.self);
  return value.kind === "instance" ? value.of : value.kind === "class" ? value : undefined;
}

/** A key that is equal for a value of the old environment and its counterpart in the new. */
export function counterpartKey(value: Value): string {
  switch (value.kind) {
    case "module":
      return value.module.name;
    case "class":
    case "function":
      return `${value.kind} ${qualifiedName(value)}`;
    case "instance":
      return `instance ${qualifiedName(value.of)}`;
    case "external":
      return value.name;
    case "collection":
      return value.type;
    default:
      return value.kind;
  }
}

export function modulesOf(origin: string, model: Model): Module[] {
  return [...(model.environment.provider(origin)?.modules.values() ?? [])];
}

/** The expressions of a distribution that may contain `word`. */
export function occurrencesIn(origin: string, word: string, model: Model): Occurrence[] {
  const modules = modulesOf(origin, model).filter((module) => mayContain(module.text(), word));
  return modules.flatMap((module) => model.search.everywhere(model.topLevel(module), word));
}
