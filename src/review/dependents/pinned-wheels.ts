// The wheels of the other pins, and what an update does to each.
import { createLimiter } from "../../model/concurrency.js";
import { WheelwatchError } from "../../model/errors.js";
import { memoize } from "../../model/memo.js";
import { quote } from "../../model/text.js";
import type { BrokenUse, DependentSearch } from "../../usage/dependents/search-dependent.js";
import type { ComparedUpdate, PinnedArchive, ReviewContext } from "../package/review-package.js";
import { cached } from "../result-cache.js";
import { type PinGraph, type PinnedPackage, sdistOnly } from "./pin-graph.js";

export interface SearchedDependent extends DependentSearch {
  readonly pin: PinnedPackage;
  readonly wheel: PinnedArchive;
}

/** A binary search covers 255 releases in this many reads. */
const MAX_RELEASES_READ = 8;

/** Searching a small wheel takes less time than a new thread needs to start and to read the update again. */
const SMALL_WHEEL_BYTES = 200_000;
const oneAtATime = memoize((_update: ComparedUpdate) => createLimiter(1), new WeakMap());

/** Nothing is downloaded until `archive` is called. */
export async function wheelOf(
  { name, pin }: PinnedPackage,
  { target }: PinGraph,
  { catalog }: ReviewContext,
): Promise<PinnedArchive> {
  const { file, private: isPrivate } = await catalog.wheelFor({ name, pin, target });
  if (!file) throw sdistOnly();
  const download = async () => {
    const done = await catalog.download(file);
    if (done.trust === "mismatched") throw new WheelwatchError("bad-reply", `${quote(file.filename)} fails its hash`);
    return done;
  };
  return {
    identity: [catalog.scopeOf(name, pin.source), file.filename, file.sha256 ?? (await download()).sha256],
    isPrivate,
    size: file.size,
    archive: async () => ({ filename: file.filename, path: (await download()).path }),
  };
}

export async function searchPin(
  pin: PinnedPackage,
  update: ComparedUpdate,
  graph: PinGraph,
  context: ReviewContext,
  words?: readonly string[],
): Promise<SearchedDependent> {
  const wheel = await wheelOf(pin, graph, context);
  const required = await graph.requiredBy(pin);
  // A package that does not declare the update seldom takes more than a few names from it, and there may be hundreds.
  const effort = words ? "words" : required.includes(update.subject.name) ? "thorough" : "spelled";
  // Only the versions of its own requirements are passed, so that other repositories can share the cached result.
  const versions = new Map(
    required.toSorted().flatMap((name) => {
      const version = graph.pins.get(name)?.version;
      return version === undefined || name === update.subject.name ? [] : [[name, version] as const];
    }),
  );
  const { python } = graph.target;
  const run = async () => {
    const updates = [{ archives: await update.archives(), changes: [] }];
    const sought = { words: words ?? update.comparison.code?.brokenWords ?? [], effort } as const;
    const kept = [await wheel.archive()];
    const search = () => context.pool.run("searchDependent", { updates, kept, versions, python, sought });
    return (wheel.size ?? Infinity) < SMALL_WHEEL_BYTES ? oneAtATime(update)(search) : search();
  };
  const found = await cached(
    context.store,
    ["dependent", wheel.identity, update.identity, [...versions], python, words, effort],
    run,
  );
  return { ...found, pin, wheel };
}

/** The first later release that has none of `uses`. Undefined when the latest still has one. */
export async function firstFixedVersion(
  pinned: PinnedPackage,
  uses: readonly BrokenUse[],
  update: ComparedUpdate,
  graph: PinGraph,
  context: ReviewContext,
): Promise<string | undefined> {
  const { name, version, pin } = pinned;
  const later = await context.catalog.versionsAfter({ name, version, source: pin.source, target: graph.target });
  // A use that has moved to another file is still there, if it fails as soon as the package is imported.
  const remains = (use: BrokenUse) =>
    !use.isConditional &&
    uses.some(
      (old) =>
        old.name === use.name &&
        old.parameter === use.parameter &&
        (old.file === use.file || (use.isEager && use.when === "import")),
    );
  // Searching only for the removed names avoids reading most of each release.
  const removedNames = uses.flatMap(({ word }) => word ?? []);
  const words = removedNames.length === uses.length ? [...new Set(removedNames)].sort() : undefined;
  let [low, high] = [0, later.length];
  for (let reads = 0; low < high && reads < MAX_RELEASES_READ; reads++) {
    const middle = (low + high) >> 1;
    const candidate = later[middle] ?? version;
    const release = { ...pinned, version: candidate, pin: { source: pin.source, version: candidate, files: [] } };
    const found = await searchPin(release, update, graph, context, words);
    if (found.uses.some(remains)) low = middle + 1;
    else high = middle;
  }
  return later[high];
}
