import { DEFAULT_SOURCE, type PackageSource } from "../../model/bumps.js";
import type { Dependency, DependencyFile, Directive } from "../dependency.js";
import { extraIndexesOf, sourceAt, withExtraIndexes } from "../package-source.js";

/** The effect of a sequence of pip options on the indexes that were set before it. */
export interface IndexEffect {
  readonly effect: "adds" | "replaces" | "ends";
  readonly source: PackageSource;
}

export const NO_OPTIONS: IndexEffect = { effect: "adds", source: DEFAULT_SOURCE };

export function effectOfOption(directive: Directive): IndexEffect {
  switch (directive.kind) {
    case "index":
      return { effect: "replaces", source: sourceAt(directive.url) };
    case "extra-index":
      return { effect: "adds", source: withExtraIndexes(DEFAULT_SOURCE, [directive.url]) };
    case "no-index":
      return { effect: "ends", source: { kind: "index", url: "--no-index" } };
    case "include":
      return NO_OPTIONS;
  }
}

export function combineEffects(first: IndexEffect, second: IndexEffect): IndexEffect {
  if (first.effect === "ends") return first;
  return second.effect === "adds"
    ? { ...first, source: withExtraIndexes(first.source, extraIndexesOf(second.source)) }
    : second;
}

/** The entries of a list that a tool installs with pip into a separate environment, each with the list's indexes. */
export function isolatedEntries({ dependencies, directives = [] }: DependencyFile): Dependency[] {
  const options = directives.filter(({ kind }) => kind !== "include");
  const source = options.length > 0 ? options.map(effectOfOption).reduce(combineEffects).source : undefined;
  return dependencies.map((entry) => ({ ...entry, source, role: "direct", development: true, isolated: true }));
}
