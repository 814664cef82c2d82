// The dependency graph of the pins in one file.
import { WheelwatchError } from "../../model/errors.js";
import { mayApply, pythonEnvironment, LATEST_PATCH } from "../../compare/metadata/environments.js";
import { parseRequirements } from "../../compare/metadata/requirements.js";
import type { SiblingPin, Site } from "../../model/bumps.js";
import { distinct } from "../../model/group.js";
import type { Target } from "../../model/settings.js";
import { evaluateMarker, type MarkerEnvironment, markerExtras } from "../../python/marker.js";
import type { Requirement } from "../../python/requirement.js";
import { wheelMetadata } from "../archives/wheel-metadata.js";
import { once } from "../../model/memo.js";
import { cached } from "../result-cache.js";
import { createLimiter } from "../../model/concurrency.js";
import { type ReviewContext, type Subject, targetOf } from "../package/review-package.js";

export interface PinnedPackage extends SiblingPin {
  readonly name: string;
}

export interface PinRequirement extends Requirement {
  /** The requirement applies only with an extra. */
  readonly isOptional: boolean;
}

const PINS_AT_ONCE = 16;

export class PinGraph {
  readonly file: string;
  readonly target: Target;
  readonly pins: ReadonlyMap<string, PinnedPackage>;
  /** The pins whose metadata could not be read, with the error. */
  readonly failures = new Map<string, unknown>();
  readonly #context: ReviewContext;
  readonly #environment: MarkerEnvironment;
  readonly #needs = new Map<string, Promise<readonly PinRequirement[]>>();
  readonly #limiter = createLimiter(PINS_AT_ONCE);

  constructor({ file, neighbours }: Site, target: Target, context: ReviewContext) {
    this.file = file;
    this.target = target;
    this.#context = context;
    this.#environment = pythonEnvironment(`${target.python.replace("t", "")}.${LATEST_PATCH}`);
    this.pins = new Map(
      [...neighbours].flatMap(([name, all]) => {
        const pin = all.find(({ marker }) => mayApply(marker, this.#environment));
        return pin ? [[name, { ...pin, name }]] : [];
      }),
    );
  }

  /** The pins that require any of `names`. A requirement under an extra counts, since its package is pinned. */
  async requirersOf(names: readonly string[]): Promise<PinnedPackage[]> {
    const required = await this.edges();
    return [...this.pins.values()].filter(
      (pin, index) => !names.includes(pin.name) && required[index]?.some((name) => names.includes(name)),
    );
  }

  /** What each pin requires, in the order of `pins`. It is cached per file, to avoid one cache read for each pin. */
  readonly edges = once(async () => {
    const { catalog, store } = this.#context;
    const pins = [...this.pins.values()];
    // A pin whose index is not allowed has no scope. Reading its metadata fails, so nothing is cached.
    const scopes = await Promise.allSettled(pins.map(async ({ name, pin }) => catalog.scopeOf(name, pin.source)));
    const inputs = ["edges", pins, scopes.map((scope) => scope.status === "fulfilled" && scope.value), this.target];
    const read = () => Promise.all(pins.map((pin) => this.requiredBy(pin)));
    return cached(store, inputs, read, () => this.failures.size === 0);
  });

  /** The pins that depend on any of `names`, directly or not, the nearest first. Optional requirements do not count. */
  async ancestorsOf(names: readonly string[], maxDepth = Infinity): Promise<PinnedPackage[]> {
    const found: PinnedPackage[] = [];
    for (let level = 0, count = -1; level < maxDepth && found.length > count; level++) {
      const known = [...names, ...found.map(({ name }) => name)];
      count = found.length;
      for (const pin of await this.requirersOf(known)) {
        if (pin.requires || (await this.needsOf(pin)).some((need) => !need.isOptional && known.includes(need.name)))
          found.push(pin);
      }
    }
    return found;
  }

  /** The names that a pin requires. They come from the lock file when it lists them, which saves a request. */
  async requiredBy(pin: PinnedPackage): Promise<readonly string[]> {
    return pin.requires ?? (await this.needsOf(pin)).map(({ name }) => name);
  }

  /** The requirements in a pin's metadata, without those whose markers never apply to the target's Python. */
  needsOf(pinned: PinnedPackage): Promise<readonly PinRequirement[]> {
    const needs = this.#needs.get(pinned.name) ?? this.#limiter(() => this.#read(pinned));
    this.#needs.set(pinned.name, needs);
    return needs;
  }

  async #read({ name, pin }: PinnedPackage): Promise<PinRequirement[]> {
    try {
      const { requirements } = await wheelMetadata({ name, pin, target: this.target }, this.#context);
      if (requirements === null) throw sdistOnly();
      return parseRequirements(requirements).flatMap((requirement) => {
        const { marker } = requirement;
        const applies = (extra: string) => !marker || evaluateMarker(marker, { ...this.#environment, extra }) !== false;
        if (applies("")) return { ...requirement, isOptional: false };
        return marker && markerExtras(marker).some(applies) ? { ...requirement, isOptional: true } : [];
      });
    } catch (error) {
      this.#context.signal?.throwIfAborted();
      this.failures.set(name, error);
      return [];
    }
  }
}

/** The environments in which a package is pinned. */
export type PinGraphs = (subject: Subject) => PinGraph[];

export function createPinGraphs(context: ReviewContext): PinGraphs {
  const graphs = new Map<string, PinGraph>();
  return (subject) => {
    const target = targetOf(subject, context);
    const found = distinct(subject.sites, ({ neighbours }) => neighbours).map((site) => {
      // Files with the same pins are one environment.
      const key = JSON.stringify([[...site.neighbours], target]);
      const graph = graphs.get(key) ?? new PinGraph(site, target, context);
      graphs.set(key, graph);
      return graph;
    });
    return [...new Set(found)];
  };
}

export function sdistOnly(): WheelwatchError {
  return new WheelwatchError("not-found", "the pinned release has no wheel");
}
