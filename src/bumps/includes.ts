import { posix } from "node:path";
import { DEFAULT_SOURCE, type PackageSource } from "../model/bumps.js";
import { originOf } from "./address.js";
import type { DependencyFile, Directive, Format } from "./dependency.js";
import { formatOf } from "./formats/formats.js";
import { requirements } from "./formats/requirements.js";
import { groupBy } from "../model/group.js";
import { combineEffects, NO_OPTIONS, type IndexEffect, effectOfOption } from "./pip/index-options.js";
import { fileIfListed, type Side } from "./sides.js";
import { strictestSource } from "./package-source.js";

/** The files that pip may read on one side, and how they include each other. */
export interface IncludeGraph {
  readonly files: ReadonlyMap<string, DependencyFile>;
  /** The files that include this one or that it includes, and its `.in` or `.txt` counterpart. */
  relativesOf(path: string): readonly string[];
  /** Index options apply to a whole run of pip, so this is the strictest source among the runs that read the file. */
  sourceOf(path: string): PackageSource;
}

/** The path of an included file. Null when it is outside the repository, or contains a variable. */
export function resolveInclude(includer: string, target: string): string | null {
  if (originOf(target) !== null || /^(?:[/\\~]|[a-z]:|file:)|\$\{/i.test(target)) return null;
  const path = posix.join(posix.dirname(includer), target.replaceAll("\\", "/"));
  return path === ".." || path.startsWith("../") ? null : path;
}

/** pip-tools compiles `x.in` to `x.txt`. */
export function counterpartOf(path: string): string | null {
  if (path.endsWith(".in")) return `${path.slice(0, -3)}.txt`;
  return path.endsWith(".txt") ? `${path.slice(0, -4)}.in` : null;
}

/** An included file is a requirements file, whatever it is called. */
export function formatOfIncluded(path: string): Format {
  return formatOf(path) ?? requirements;
}

/** Reads the files that `isRoot` selects from the listing, then the files that they include, breadth first. */
export async function walkIncludes(side: Side, isRoot: (path: string) => boolean): Promise<IncludeGraph> {
  const { entries } = await side.listing();
  const files = new Map<string, DependencyFile>();
  const links: { from: string; to: string }[] = [];
  const seen = new Set([...entries.keys()].filter(isRoot));
  for (let level = [...seen]; level.length > 0;) {
    await side.preload(level.filter((path) => entries.has(path)));
    const read = await Promise.all(
      level.map(async (path) => ({ path, file: await fileIfListed(side, path, formatOfIncluded(path)) })),
    );
    level = [];
    for (const { path, file } of read) {
      if (file === null) continue;
      files.set(path, file);
      for (const to of new Set(file.directives?.flatMap((directive) => targetOf(path, directive) ?? []))) {
        links.push({ from: path, to });
        if (!seen.has(to)) level.push(to);
        seen.add(to);
      }
    }
  }
  return graphOf(files, links);
}

function targetOf(includer: string, directive: Directive): string | null {
  return directive.kind === "include" ? resolveInclude(includer, directive.target) : null;
}

function graphOf(
  files: ReadonlyMap<string, DependencyFile>,
  links: readonly { from: string; to: string }[],
): IncludeGraph {
  const [linksTo, linksFrom] = [groupBy(links, ({ to }) => to), groupBy(links, ({ from }) => from)];
  const includersOf = (path: string) => linksTo.get(path)?.map(({ from }) => from) ?? [];
  const includesIn = (path: string) => linksFrom.get(path)?.map(({ to }) => to) ?? [];
  const counterpartsOf = (path: string) =>
    [counterpartOf(path) ?? []].flat().filter((counterpart) => files.has(counterpart));

  const effects = new Map<string | null, IndexEffect>();
  for (const path of leavesFirst(files.keys(), includesIn)) {
    const steps = files
      .get(path)
      ?.directives?.map((directive) => effects.get(targetOf(path, directive)) ?? effectOfOption(directive));
    effects.set(path, (steps ?? []).reduce(combineEffects, NO_OPTIONS));
  }
  const sources = new Map<string, PackageSource>();
  for (const path of leavesFirst(files.keys(), includersOf)) {
    // A compiled file often omits the options of its input file, or has options that the input lacks.
    const own = [path, ...counterpartsOf(path)].flatMap((each) => effects.get(each)?.source ?? []);
    const inherited = includersOf(path).flatMap(
      (includer) => sources.get(includer) ?? effects.get(includer)?.source ?? [],
    );
    sources.set(path, strictestSource([...own, ...inherited]));
  }
  return {
    files,
    sourceOf: (path) => sources.get(path) ?? DEFAULT_SOURCE,
    relativesOf: (path) => [...counterpartsOf(path), ...includersOf(path), ...includesIn(path)],
  };
}

/**
 * Orders the paths so that each comes after those it leads to, cycles aside. It uses no recursion, since chains can be
 * long.
 */
function leavesFirst(paths: Iterable<string>, nextOf: (path: string) => readonly string[]): Set<string> {
  const [entered, order] = [new Set<string>(), new Set<string>()];
  const stack = Array.from(paths, (path) => ({ path, leaving: false }));
  for (let step = stack.pop(); step !== undefined; step = stack.pop()) {
    if (step.leaving) order.add(step.path);
    if (entered.has(step.path)) continue;
    entered.add(step.path);
    stack.push({ path: step.path, leaving: true });
    for (const path of nextOf(step.path)) stack.push({ path, leaving: false });
  }
  return order;
}
