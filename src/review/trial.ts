import { bumpsTo } from "../bumps/trial.js";
import { targetPython } from "../compare/metadata/environments.js";
import { type Bumps, DEFAULT_SOURCE, type PinChange } from "../model/bumps.js";
import { WheelwatchError } from "../model/errors.js";
import { DEFAULT_TARGET } from "../model/settings.js";
import { quote } from "../model/text.js";
import { normalizeName } from "../python/name.js";
import type { ReviewContext } from "./review-package.js";
import type { WantedUpdate } from "./reviewer.js";

/** The bumps that these updates would be. `current` lists the repository's dependencies as they stand. */
export async function trialBumps(
  current: Bumps,
  updates: readonly WantedUpdate[],
  context: ReviewContext,
): Promise<Bumps> {
  const chosen = await Promise.all(
    updates.map(async (update) => {
      const name = normalizeName(update.name);
      return [name, update.version ?? (await latestOf(name, current, context))] as const;
    }),
  );
  const versions = new Map(chosen);
  const bumps = bumpsTo(current, versions);
  const known = new Set([...current.changes, ...current.ranges].map(({ name }) => name));
  const added = [...versions]
    .filter(([name]) => !known.has(name))
    .map(([name, version]): PinChange => ({
      name,
      from: null,
      to: { version, source: DEFAULT_SOURCE, files: [] },
      sites: [],
    }));
  return { ...bumps, changes: [...bumps.changes, ...added] };
}

/** The newest version that the project's Python can install, on the index that the project takes the package from. */
async function latestOf(name: string, current: Bumps, context: ReviewContext): Promise<string> {
  const pinned = current.changes.findLast((each) => each.name === name);
  const range = current.ranges.find((each) => each.name === name);
  const [site] = (pinned ?? range)?.sites ?? [];
  const target = {
    python: context.target.python ?? targetPython(site, site?.usualPython ?? DEFAULT_TARGET.python),
    platform: context.target.platform ?? DEFAULT_TARGET.platform,
  };
  const version = pinned?.to?.version ?? null;
  const source = pinned?.to?.source ?? range?.source ?? DEFAULT_SOURCE;
  const latest = (await context.catalog.versionsAfter({ name, version, source, target })).at(-1) ?? version;
  if (latest !== null) return latest;
  throw new WheelwatchError("not-found", `${quote(name)} has no release for Python ${target.python}`, {
    remedy: "Name a version, as in NAME==VERSION.",
  });
}
