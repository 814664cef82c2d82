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

/** A pin. When `version` is null, it is a range, or a package that the repository does not have. */
interface Dependency {
  readonly name: string;
  readonly version: string | null;
  readonly source: PackageSource;
  readonly sites: readonly Site[];
  /** For a range, the specifiers of which a version must match at least one. */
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

/** Expresses the wanted updates as bumps. `current` lists the repository's dependencies as they stand. */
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

/** The bumps to the latest release, for every pin and for every range that excludes that release. */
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
  const notIgnored = all.filter(({ name }) => !isIgnored(name));
  const outcomes = await Promise.all(
    notIgnored.map((of) =>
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

/** An index that is down fails every look-up with the same error, so equal errors are reported as one gap. */
function lookupGaps(failures: readonly Failure[]): NotChecked[] {
  return Array.from(groupBy(failures, ({ error }) => explain(error)).values(), (group) => {
    const names = [...new Set(group.map(({ name }) => name))];
    return { ...gapFrom(`the later releases of ${quoteSome(names)}`, group[0].error), names, hidesUpdates: true };
  });
}

/** When a package has both a pin and a range, only the pin decides what is installed. */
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

/** A lock file may have one pin for each Python version, and each pin has its own latest release. */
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
