// Finds the pins of one file that an update breaks, and whether the repository reaches the broken code.
import { limit, pastLimit } from "../../model/limits.js";
import type { NotChecked } from "../../model/finding.js";
import { quoteSome } from "../../model/text.js";
import type { BrokenUse } from "../../usage/dependents/search-dependent.js";
import { createLimiter } from "../../model/concurrency.js";
import type { OwnCode } from "../own-code.js";
import type { ComparedUpdate, ReviewContext } from "../package/review-package.js";
import { cached } from "../result-cache.js";
import type { PinGraph, PinnedPackage } from "./pin-graph.js";
import { firstFixedVersion, type SearchedDependent, searchPin, wheelOf } from "./pinned-wheels.js";

export interface BrokenDependent extends SearchedDependent {
  readonly uses: readonly (BrokenUse & { readonly reached: boolean })[];
  readonly fixedIn?: string;
}

export interface Survey {
  readonly searched: readonly SearchedDependent[];
  readonly broken: readonly BrokenDependent[];
  /** The pins that could not be searched, with the error. */
  readonly failures: ReadonlyMap<string, unknown>;
  readonly notChecked: readonly NotChecked[];
}

/** Packages use these without declaring them. */
const UNDECLARED = new Set(["setuptools"]);
const WHEELS_AT_ONCE = 6;

/** When `code` gives null, only uses that fail as soon as their package is imported count as reached. */
export async function surveyDependents(
  update: ComparedUpdate,
  graph: PinGraph,
  code: () => Promise<OwnCode | null>,
  context: ReviewContext,
): Promise<Survey> {
  const failures = new Map<string, unknown>();
  const limiter = createLimiter(WHEELS_AT_ONCE);
  async function readEach<T>(pins: readonly PinnedPackage[], read: (pin: PinnedPackage) => Promise<T>): Promise<T[]> {
    const results = await Promise.allSettled(pins.map((pin) => limiter(() => read(pin))));
    context.signal?.throwIfAborted();
    return results.flatMap((result, index) => {
      if (result.status === "rejected") failures.set(pins[index]?.name ?? "", result.reason);
      return result.status === "fulfilled" ? [result.value] : [];
    });
  }

  const candidates = await candidatesFor(update.subject.name, graph);
  const overLimit = candidates.splice(limit("dependents")).map(({ name }) => name);
  const searched = await readEach(candidates, (pin) => searchPin(pin, update, graph, context));
  const affected = searched.filter(({ uses }) => uses.length > 0);
  const undecided = affected.flatMap(({ uses }) => needingReachCheck(uses));
  const own = undecided.length > 0 ? await code() : null;

  const reachedUses = new Set<BrokenUse>();
  const notChecked: NotChecked[] = [];
  if (own) {
    const ancestors = await graph.ancestorsOf(affected.map(({ pin }) => pin.name));
    const others = ancestors.filter(({ name }) => name !== update.subject.name).slice(0, limit("dependents"));
    const wheels = [
      ...affected.map(({ wheel }) => wheel),
      ...(await readEach(others, (pin) => wheelOf(pin, graph, context))),
    ];
    const { python } = graph.target;
    const versions = new Map([...graph.pins].map(([name, { version }]) => [name, version]));
    const run = async () => {
      const [updates, kept] = [
        [{ archives: await update.archives(), changes: [] }],
        await Promise.all(wheels.map((wheel) => wheel.archive())),
      ];
      return context.pool.run("findReach", {
        files: own.files,
        uses: undecided,
        installation: { updates, kept, versions, python },
      });
    };
    const inputs = [
      "reach",
      own.digest,
      undecided,
      update.identity,
      wheels.map(({ identity }) => identity),
      [...versions],
      python,
    ];
    const { reached, isComplete } = await cached(context.store, inputs, run);
    for (const use of undecided.filter((_, index) => reached[index])) reachedUses.add(use);
    const names = quoteSome(affected.map(({ pin }) => pin.name));
    if (!isComplete)
      notChecked.push({
        what: `whether this repository reaches all that breaks in ${names}`,
        why: "there are too many calls to follow",
      });
  }

  const broken = await Promise.all(
    affected.map(async (one): Promise<BrokenDependent> => {
      const uses = one.uses.map((use) => ({ ...use, reached: failsOnLoad(use) || reachedUses.has(use) }));
      const reached = uses.filter((use) => use.reached);
      const atImport = reached.filter(({ when }) => when === "import");
      const raising = atImport.length > 0 ? atImport : reached;
      // The fixed version is only advice, so the break is still reported when a later release cannot be read.
      const fixedIn =
        raising.length > 0
          ? await firstFixedVersion(one.pin, raising, update, graph, context).catch(() => undefined)
          : undefined;
      return { ...one, uses, fixedIn };
    }),
  );
  const unread = searched.flatMap(({ pin, unread: files }) => (files.length > 0 ? pin.name : []));
  if (unread.length > 0)
    notChecked.push({ what: `some of its uses in ${quoteSome(unread)}`, why: "part of the source could not be read" });
  if (overLimit.length > 0)
    notChecked.push({
      what: `what it does to ${quoteSome(overLimit)}`,
      why: pastLimit("dependents"),
      names: overLimit,
    });
  return { searched, broken, failures, notChecked };
}

function failsOnLoad({ when, isEager, isConditional }: BrokenUse): boolean {
  return when === "import" && isEager && !isConditional;
}

/** The uses that fail only if the repository reaches them. Calls into a package that fails on import are left out. */
function needingReachCheck(uses: readonly BrokenUse[]): BrokenUse[] {
  const canBeLoaded = !uses.some(failsOnLoad);
  return uses.filter((use) => !failsOnLoad(use) && !use.isConditional && (canBeLoaded || use.when === "import"));
}

/** A framework's extension often imports what the framework requires, without saying so. */
async function candidatesFor(name: string, graph: PinGraph): Promise<PinnedPackage[]> {
  const direct = await graph.requirersOf([name]);
  const others = UNDECLARED.has(name) ? graph.pins.values() : await graph.ancestorsOf([name], 2);
  return [...new Set([...direct, ...others])].filter((pin) => pin.name !== name);
}
