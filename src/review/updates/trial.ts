// Which updates `wheelwatch try` reviews: those that were named, or every dependency that is behind.
import { bumpsTo } from "../../bumps/trial.js";
import { allows } from "../../compare/metadata/environments.js";
import { type Bumps, DEFAULT_SOURCE, type PackageSource, type PinChange, type Site } from "../../model/bumps.js";
import { explain, WheelwatchError } from "../../model/errors.js";
import type { NotChecked } from "../../model/finding.js";
import { groupBy } from "../../model/group.js";
import { quote, quoteSome } from "../../model/text.js";
import { normalizeName } from "../../python/name.js";
import { versionKey } from "../../python/version.js";
import { gapFrom } from "../package/result.js";
import { latestVersion } from "./latest.js";
import { type ReviewContext, targetOf } from "../package/review-package.js";
import type { WantedUpdate } from "../reviewer.js";

/** A pin, or with no version a range or a package that the repository lacks. */
interface Dependency {
  readonly name: string;
  readonly version: string | null;
  readonly source: PackageSource;
  readonly sites: readonly Site[];
  /** A range's alternatives. */
  readonly admits?: readonly string[];
}

interface Update {
  readonly of: Dependency;
  readonly to: string;
}

interface Failure {
  readonly name: string;
  readonly error: unknown;
}

/** The bumps that these updates would be. `current` lists the repository's dependencies as they stand. */
export async function tryNamed(
  current: Bumps,
  wanted: readonly WantedUpdate[],
  context: ReviewContext,
): Promise<Bumps> {
  const known = groupBy(dependenciesIn(current), ({ name }) => name);
  const updates = await Promise.all(
    wanted.flatMap(({ name: written, version }) => {
      const name = normalizeName(written);
      return (known.get(name) ?? [newDependency(name, current)]).map(async (of) => ({
        of,
        to: version ?? (await latestOf(of, context)),
      }));
    }),
  );
  const bumps = withUpdates(current, updates);
  const added = updates
    .filter(({ of }) => !known.has(of.name))
    .map(({ of: { name, source }, to }): PinChange => ({
      name,
      from: null,
      to: { version: to, source, files: [] },
      sites: [],
    }));
  return { ...bumps, changes: [...bumps.changes, ...added] };
}

/** The bumps that would bring every pin, and every range that rules it out, to the latest release. */
export async function tryAll(
  current: Bumps,
  isIgnored: (name: string) => boolean,
  context: ReviewContext,
): Promise<Bumps> {
  const all = dependenciesIn(current);
  if (all.length === 0 && current.notChecked.length === 0) {
    throw new WheelwatchError("usage", "no dependency file here takes a package from an index", {
      remedy: "To see a new one, name it: wheelwatch try NAME",
    });
  }
  const heeded = all.filter(({ name }) => !isIgnored(name));
  const outcomes = await Promise.all(
    heeded.map((of) =>
      latestOf(of, context).then(
        (to): Update => ({ of, to }),
        (error: unknown): Failure => ({ name: of.name, error }),
      ),
    ),
  );
  context.signal?.throwIfAborted();
  const behind = outcomes
    .filter((outcome) => "to" in outcome)
    .filter(({ of, to }) => !of.admits?.some((specifier) => allows(specifier, to)));
  const bumps = withUpdates(current, behind);
  const failures = outcomes.filter((outcome) => "error" in outcome);
  return { ...bumps, notChecked: [...bumps.notChecked, ...lookupGaps(failures)] };
}

/** An index that is down fails every look-up alike, which is one gap. */
function lookupGaps(failures: readonly Failure[]): NotChecked[] {
  return Array.from(groupBy(failures, ({ error }) => explain(error)).values(), (group) => {
    const names = [...new Set(group.map(({ name }) => name))];
    return { ...gapFrom(`the later releases of ${quoteSome(names)}`, group[0].error), names, hidesUpdates: true };
  });
}

/** Where a package has both, its pin decides what is installed, and its range does not. */
function dependenciesIn({ changes, ranges }: Bumps): Dependency[] {
  const pins = changes.flatMap(({ name, to, sites }) =>
    to ? [{ name, version: to.version, source: to.source, sites }] : [],
  );
  const pinned = new Set(pins.map(({ name }) => name));
  const unpinned = ranges
    .filter(({ name }) => !pinned.has(name))
    .map(({ name, source, sites, admits }) => ({ name, version: null, source, sites, admits: admits.to ?? [] }));
  return [...pins, ...unpinned];
}

function newDependency(name: string, { other }: Bumps): Dependency {
  const direct = other.find((each) => each.name === name);
  if (!direct) return { name, version: null, source: DEFAULT_SOURCE, sites: [] };
  throw new WheelwatchError("usage", `${quote(name)} is a ${direct.why} requirement here, so it has no release to try`);
}

/** A lock may hold one pin for each Python, and each has a latest release of its own. */
function latestOf({ name, version, source, sites }: Dependency, context: ReviewContext): Promise<string> {
  return latestVersion(context.catalog, { name, version, source, target: targetOf({ sites }, context) });
}

function withUpdates(current: Bumps, updates: readonly Update[]): Bumps {
  const versions = new Map(updates.map(({ of, to }) => [keyOf(of.name, of.version), to]));
  return bumpsTo(current, (name, version) => versions.get(keyOf(name, version)));
}

function keyOf(name: string, version: string | null): string {
  return version === null ? name : `${name} ${versionKey(version)}`;
}
