import { readOwnCode } from "./own-code.js";
import { addDependents, findRelations } from "./dependents/add-dependents.js";
import { createPinGraphs } from "./dependents/pin-graph.js";
import { once } from "../model/memo.js";
import { findBumps, listDependencies } from "../bumps/find-bumps.js";
import { onlyPackages } from "../bumps/trial.js";
import type { Bumps } from "../model/bumps.js";
import type { NotChecked } from "../model/finding.js";
import { limit, pastLimit } from "../model/limits.js";
import type { Review } from "../model/review.js";
import { byText, quote } from "../model/text.js";
import { isEmpty } from "../model/verdict.js";
import { normalizeName } from "../python/name.js";
import { versionKey } from "../python/version.js";
import { reviewAddedFiles } from "./package/added-files.js";
import { addAdvisories } from "./package/advisories.js";
import { withCooldown } from "./policy/cooldown.js";
import { withholdPrivate } from "./policy/disclosure.js";
import { globMatcher } from "./glob.js";
import { ignoreFindings } from "./policy/ignoring.js";
import { addImpact } from "./impact.js";
import { parsingIn } from "./parsing.js";
import { createPatchBudget } from "./package/patch-budget.js";
import type { Pool } from "./workers/pool.js";
import { reviewRanges } from "./updates/ranges.js";
import { repinFindings } from "./policy/repins.js";
import {
  createPackageLimiters,
  type Draft,
  type ReviewContext,
  reviewPackage,
  type Subject,
  unreviewed,
} from "./package/review-package.js";
import type { ReviewRequest } from "./reviewer.js";
import { mistakesIn } from "./settings.js";
import { tryAll, tryNamed } from "./updates/trial.js";

/** The whole pipeline: bumps, then each package, then the steps that span them all. */
export async function reviewChange(request: ReviewRequest, context: ReviewContext, pool: Pool): Promise<Review> {
  const { settings, audience, parts } = request;
  const isIgnored = globMatcher(settings.ignorePackages);
  const withoutIgnored = <T extends { name: string | null }>(list: readonly T[]) =>
    list.filter(({ name }) => !isIgnored(name ?? ""));
  const limiters = createPackageLimiters();

  // With no cache, as on a CI runner, every update is compared, so a thread may as well start now.
  if (parts.analysis && context.store.isNew()) void pool.warmUp();
  const bumps = await bumpsOf(request, context, pool);
  const ranges = await reviewRanges(withoutIgnored(bumps.ranges), bumps.changes, context.catalog, limiters.toResolve);
  const updates = mergeSubjects(
    withoutIgnored(bumps.changes),
    ranges.flatMap(({ subject }) => subject ?? []),
  );
  const widened = new Set<Subject>(withoutIgnored(bumps.repins.flatMap((repin) => repin.widened ?? [])));
  const subjects = [...updates, ...widened];

  const overLimit = new Set(subjects.filter(({ to }) => to).slice(limit("packages")));
  const draftOf = async (subject: Subject): Promise<Draft> =>
    overLimit.has(subject)
      ? unreviewed(subject, { what: "its files", why: pastLimit("packages") })
      : (widened.has(subject) ? reviewAddedFiles : reviewPackage)(subject, context, limiters);
  const budget = createPatchBudget();
  const graphsOf = createPinGraphs(context);
  const analysed = parts.analysis
    ? updates.filter((subject) => subject.from && subject.to && !overLimit.has(subject))
    : [];
  const ownCode = once(() => readOwnCode(request, context));
  // The error can be dropped here, because `addImpact` reports why the code could not be read.
  const ownCodeIfAny = () => ownCode().catch(() => null);
  const comparing = subjects.map(async (subject) => budget.add(await draftOf(subject)));
  const [budgeted, relations] = await Promise.all([
    Promise.all(comparing),
    // An update's dependents are searched as soon as it is compared, so that no thread waits for the slowest update.
    Promise.all(
      comparing.map(async (one) => findRelations((await one)().compared, graphsOf, ownCodeIfAny, request, context)),
    ),
    // The other pins' metadata is fetched while the workers compare wheels.
    Promise.all([...new Set(analysed.flatMap(graphsOf))].map((graph) => graph.edges())),
  ]);
  const compared = budgeted.map((current) => current());
  const related = addDependents(compared, relations, request);
  const searched = await addImpact(related, ownCode, request, context);
  const drafts = searched.drafts;
  const packages = parts.analysis ? await addAdvisories(drafts, context.catalog) : drafts.map(({ review }) => review);
  request.signal?.throwIfAborted();

  const changedNames = [...bumps.changes, ...bumps.ranges, ...bumps.other].flatMap(({ name }) => name ?? []);
  const unreadRanges = ranges.flatMap(({ gap }): NotChecked[] => (gap ? [{ ...gap, hidesUpdates: true }] : []));
  const review: Review = {
    packages: packages
      .map((each) => withCooldown(each, settings.minAgeDays, Date.now()))
      .map((each) => withholdPrivate(ignoreFindings(each, settings.ignoreFindings), audience)),
    ranges: ranges.map(({ range }) => range),
    other: withoutIgnored(bumps.other),
    findings: repinFindings(bumps.repins, isIgnored, settings.ignoreFindings),
    ignored: [...new Set(changedNames.filter(isIgnored))].sort(byText),
    notChecked: [...bumps.notChecked, ...unreadRanges, ...searched.notChecked],
  };
  // A mistake in the settings is no reason to comment on a pull request that has no dependency change.
  return isEmpty(review) ? review : { ...review, notChecked: [...settingsGaps(request, review), ...review.notChecked] };
}

async function bumpsOf(request: ReviewRequest, context: ReviewContext, pool: Pool): Promise<Bumps> {
  const { change, settings, updates, only } = request;
  const [isIgnoredPath, parse] = [globMatcher(settings.ignorePaths), parsingIn(pool)];
  if (updates) {
    const current = await listDependencies(change.head, isIgnoredPath, parse);
    return updates === "all"
      ? tryAll(current, globMatcher(settings.ignorePackages), context)
      : tryNamed(current, updates, context);
  }
  const bumps = await findBumps(change, isIgnoredPath, parse);
  return only ? onlyPackages(bumps, only.map(normalizeName)) : bumps;
}

/** Merges duplicates, since a range often resolves to the same releases as a pin or another range. */
function mergeSubjects(pinned: readonly Subject[], ranged: readonly Subject[]): Subject[] {
  const keyOf = ({ name, from, to }: Subject) =>
    JSON.stringify([name, from?.source, to?.source, ...[from, to].map((pin) => pin && versionKey(pin.version))]);
  const subjects = [...pinned];
  const places = new Map(subjects.map((subject, index) => [keyOf(subject), index]));
  for (const subject of ranged) {
    const index = places.get(keyOf(subject)) ?? subjects.length;
    const known = subjects[index];
    subjects[index] = known ? { ...known, sites: [...known.sites, ...subject.sites] } : subject;
    places.set(keyOf(subject), index);
  }
  return subjects.map((subject) => {
    const isForDevelopment = subject.sites.length > 0 && subject.sites.every(({ development }) => development);
    return { ...subject, development: isForDevelopment || undefined };
  });
}

function settingsGaps({ settings }: ReviewRequest, { packages }: Review): NotChecked[] {
  const isUnsearched = !settings.impact && packages.some(({ api }) => api.length > 0);
  const unsearched = {
    what: "this repository's use of what changed",
    why: `${quote(settings.path)} turns the search off`,
  };
  return [...mistakesIn(settings), ...(isUnsearched ? [unsearched] : [])];
}
