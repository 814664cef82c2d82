import { findBumps } from "../bumps/find-bumps.js";
import type { NotChecked } from "../model/finding.js";
import { limit, pastLimit } from "../model/limits.js";
import type { Review } from "../model/review.js";
import { SETTINGS_PATH } from "../model/settings.js";
import { byText, quote } from "../model/text.js";
import { isEmpty } from "../model/verdict.js";
import { versionKey } from "../python/version.js";
import { addAdvisories } from "./advisories.js";
import { disclose } from "./disclosure.js";
import { globMatcher } from "./glob.js";
import { ignoreFindings } from "./ignoring.js";
import { addImpact } from "./impact.js";
import { createLimiter } from "./limiter.js";
import { parsingIn } from "./parsing.js";
import { withinPatchShare } from "./patch-share.js";
import type { Pool } from "./pool.js";
import { reviewRanges } from "./ranges.js";
import { repinFindings } from "./repins.js";
import { type Draft, type ReviewContext, reviewPackage, type Subject, unreviewed } from "./review-package.js";
import type { ReviewRequest } from "./reviewer.js";

/** Enough to keep the network and the workers busy, and few enough that another review soon gets its turn. */
const PACKAGES_AT_ONCE = 12;

/** The whole pipeline: bumps, then each package, then the steps that span them all. */
export async function reviewChange(request: ReviewRequest, context: ReviewContext, pool: Pool): Promise<Review> {
  const { change, settings, audience, parts } = request;
  const isIgnored = globMatcher(settings.ignorePackages);
  const isIgnoredPath = globMatcher(settings.ignorePaths);
  const heeded = <T extends { name: string | null }>(list: readonly T[]) =>
    list.filter(({ name }) => !isIgnored(name ?? ""));
  const inTurn = createLimiter(PACKAGES_AT_ONCE);

  const bumps = await findBumps(change, isIgnoredPath, parsingIn(pool));
  const ranges = await reviewRanges(heeded(bumps.ranges), bumps.changes, context.catalog, inTurn);
  const subjects = mergeSubjects(
    heeded(bumps.changes),
    ranges.flatMap(({ subject }) => subject ?? []),
  );

  const surplus = new Set(subjects.filter(({ to }) => to).slice(limit("packages")));
  const compared = await Promise.all(
    subjects.map(async (subject): Promise<Draft> => {
      if (surplus.has(subject)) return unreviewed(subject, { what: "its files", why: pastLimit("packages") });
      const draft = await inTurn(() => reviewPackage(subject, context));
      return { ...draft, review: withinPatchShare(draft.review, subjects.length) };
    }),
  );
  const searched = await addImpact(compared, request, context);
  const drafts = searched.drafts;
  const packages = parts.analysis ? await addAdvisories(drafts, context.catalog) : drafts.map(({ review }) => review);
  request.signal?.throwIfAborted();

  const changedNames = [...bumps.changes, ...bumps.ranges, ...bumps.other].flatMap(({ name }) => name ?? []);
  const unseen = [...bumps.notChecked, ...ranges.flatMap(({ gap }) => gap ?? [])];
  const review: Review = {
    packages: packages.map((each) => disclose(ignoreFindings(each, settings.ignoreFindings), audience)),
    ranges: ranges.map(({ range }) => range),
    other: heeded(bumps.other),
    findings: repinFindings(bumps.repins, isIgnored, settings.ignoreFindings),
    ignored: [...new Set(changedNames.filter(isIgnored))].sort(byText),
    notChecked: [...unseen.map((gap) => ({ ...gap, hidesUpdates: true }) as const), ...searched.notChecked],
  };
  // A mistake in the settings is no reason to comment on a pull request that has no dependency change.
  return isEmpty(review) ? review : { ...review, notChecked: [...settingsGaps(request, review), ...review.notChecked] };
}

/** A range often stands for the very releases that a pin or another range does. */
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
    return { ...subject, development: subject.sites.every(({ development }) => development) || undefined };
  });
}

function settingsGaps({ settings }: ReviewRequest, { packages }: Review): NotChecked[] {
  const file = quote(SETTINGS_PATH);
  if (settings.mistake) return [{ what: file, why: `${settings.mistake}, so the default settings apply` }];
  const isUnsearched = !settings.impact && packages.some(({ api }) => api.length > 0);
  return isUnsearched ? [{ what: "this repository's use of what changed", why: `${file} turns the search off` }] : [];
}
