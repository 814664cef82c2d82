import { compatibilityFindings } from "../../compare/metadata/compatibility.js";
import { targetPython } from "../../compare/metadata/environments.js";
import { dependencyNames } from "../../compare/metadata/requirements.js";
import type { Catalog, RemoteFile, Resolution, ResolveRequest } from "../../index/catalog.js";
import type { Store } from "../../index/store.js";
import type { Location, Pin, PinChange, Site } from "../../model/bumps.js";
import { createLimiter, type Limiter } from "../../model/concurrency.js";
import type { NotChecked } from "../../model/finding.js";
import type { PackageReview, Parts, ReleaseInfo } from "../../model/review.js";
import { DEFAULT_TARGET, type Target } from "../../model/settings.js";
import type { OldAndNew } from "../../wheel/open-pair.js";
import type { ArchiveInput } from "../../wheel/open.js";
import type { Comparison } from "../comparison.js";
import type { ComparisonResult, CompareFiles } from "../archives/cached-comparisons.js";
import { blankReview, failedReview, gapFrom, addToReview } from "./result.js";
import type { Pool } from "../workers/pool.js";
import type { SourceAccess } from "./source.js";

/** An update to review: a pin that changed, or the releases chosen to represent a changed range. */
export type Subject = PinChange & Pick<ResolveRequest, "filenames">;

export interface ReviewContext {
  readonly catalog: Catalog;
  readonly compareFiles: CompareFiles;
  readonly source: SourceAccess;
  readonly store: Store;
  readonly pool: Pool;
  /** A wheel of this many bytes or more is read with HTTP range requests. */
  readonly rangesFrom: number;
  readonly parts: Parts;
  readonly target: Partial<Target>;
  readonly signal: AbortSignal | undefined;
}

/** A compared update, with the data that the steps spanning all packages still need. */
export interface ComparedUpdate {
  readonly subject: Subject;
  readonly target: Target;
  readonly files: OldAndNew<RemoteFile>;
  readonly comparison: Comparison;
  /** Identifies these two files in cache keys. */
  readonly identity: unknown;
  readonly archives: () => Promise<OldAndNew<ArchiveInput>>;
  /** The other pins that were searched for uses of this package. */
  readonly dependents?: readonly { readonly importNames: readonly string[]; readonly wheel: PinnedArchive }[];
}

export interface PinnedArchive {
  /** Identifies this file in cache keys. */
  readonly identity: unknown;
  readonly isPrivate: boolean;
  /** In bytes, where the index states it. */
  readonly size: number | undefined;
  readonly archive: () => Promise<ArchiveInput>;
}

export interface Draft {
  readonly review: PackageReview;
  /** Absent when nothing was compared. */
  readonly compared?: ComparedUpdate;
  /** The name may be sent to the advisory service. */
  readonly isPublic: boolean;
}

/** Limits how many packages of one review are resolved, and how many are compared, at once. */
export interface PackageLimiters {
  readonly toResolve: Limiter;
  readonly toCompare: Limiter;
}

/** Enough to keep the network and the workers busy, and few enough that another review soon gets its turn. */
const PACKAGES_AT_ONCE = 12;

export function createPackageLimiters(): PackageLimiters {
  return { toResolve: createLimiter(PACKAGES_AT_ONCE), toCompare: createLimiter(PACKAGES_AT_ONCE) };
}

/** Rejects only on abort. Any other error becomes the package's "not checked" entry. */
export async function reviewPackage(
  subject: Subject,
  context: ReviewContext,
  limiters = createPackageLimiters(),
): Promise<Draft> {
  const { name, from, to, filenames } = subject;
  const started = startReview(subject);
  if (!to) return { review: started, isPublic: false };

  const { catalog, signal } = context;
  const target = targetOf(subject, context);
  try {
    const resolution = await limiters.toResolve(() => catalog.resolve({ name, from, to, target, filenames }), signal);
    const { findings, notChecked } = resolution;
    const review = addToReview(started, { private: resolution.private, findings, notChecked });
    if (resolution.outcome === "failed") {
      return { review: { ...review, outcome: "failed" }, isPublic: !resolution.private && resolution.isOnDefaultIndex };
    }
    // The largest waiting package goes next, so that a review does not end with one thread busy and the rest idle.
    return await limiters.toCompare(
      () => reviewFiles(subject, resolution, review, context),
      signal,
      resolution.to.size,
    );
  } catch (error) {
    signal?.throwIfAborted();
    return { review: failedReview(started, gapFrom("its files", error)), isPublic: false };
  }
}

async function reviewFiles(
  subject: Subject,
  resolution: Exclude<Resolution, { outcome: "failed" }>,
  soFar: PackageReview,
  context: ReviewContext,
): Promise<Draft> {
  const { catalog, parts } = context;
  const target = targetOf(subject, context);
  const isPublic = !resolution.private && resolution.to.index === undefined;
  const files = { old: resolution.from, new: resolution.to };
  let review = addToReview(soFar, {
    ...releasesOf(files),
    notes: resolution.notes,
    ...(resolution.hasChoice && { target }),
  });
  try {
    const compared = await context.compareFiles(files, parts, catalog);
    const { readings, comparison, identity, archives } = compared;
    review = addToReview(review, {
      ...comparison.contents,
      ...releasesOf(files, readings),
      metadata: [...comparison.contents.metadata, ...resolution.metadata],
      findings: [...(readings.old?.findings ?? []), ...readings.new.findings, ...comparison.contents.findings],
    });
    if (comparison.needs) {
      review = addToReview(review, { findings: compatibilityFindings(comparison.needs, subject.sites, target.python) });
      const names = newDependencies(comparison.needs, subject);
      if (names.length > 0) review = addToReview(review, await catalog.checkNewDependencies(resolution.to, names));
    }
    if (parts.analysis) {
      const { reviewSource } = await import("./source.js");
      review = addToReview(review, await reviewSource({ ...compared, files, private: resolution.private }, context));
    }
    // Only the review keeps the patches, so that dropping a patch from it frees the memory.
    const withoutPatches = { ...comparison, contents: { ...comparison.contents, patches: [] } };
    return { review, compared: { subject, target, files, comparison: withoutPatches, identity, archives }, isPublic };
  } catch (error) {
    context.signal?.throwIfAborted();
    return { review: failedReview(review, gapFrom("its files", error)), isPublic };
  }
}

export function targetOf({ sites: [site] }: Pick<Subject, "sites">, { target }: ReviewContext): Target {
  return {
    python: target.python ?? targetPython(site, site?.usualPython ?? DEFAULT_TARGET.python),
    platform: target.platform ?? DEFAULT_TARGET.platform,
  };
}

export function unreviewed(subject: Subject, cause: NotChecked): Draft {
  return { review: failedReview(startReview(subject), cause), isPublic: false };
}

function startReview({ name, from, to, role, development, sites }: Subject): PackageReview {
  const unread = (pin: Pin | null) => pin && { version: pin.version, filename: null };
  return { ...blankReview(name, unread(from), unread(to)), role, development, locations: locationsOf(sites) };
}

export function locationsOf(sites: readonly Site[]): Location[] {
  return sites.map(({ file, line }) => ({ file, line }));
}

function releasesOf(
  files: OldAndNew<RemoteFile>,
  readings?: ComparisonResult["readings"],
): Pick<PackageReview, "from" | "to"> {
  return { from: files.old && releaseOf(files.old, readings?.old), to: releaseOf(files.new, readings?.new) };
}

function releaseOf(file: RemoteFile, reading?: ComparisonResult["readings"]["old"]): ReleaseInfo {
  const { version, filename, uploaded, index, url, unlisted } = file;
  const known = { sha256: reading?.sha256, trust: reading?.trust };
  return { version, filename, ...known, uploaded, index, ...(unlisted && { lockedUrl: url }) };
}

function newDependencies(needs: NonNullable<Comparison["needs"]>, { name, sites }: Subject): string[] {
  const extras = [...new Set(sites.flatMap((site) => site.extras))];
  const known = new Set([name, ...dependencyNames(needs.old?.requirements, extras)]);
  return dependencyNames(needs.new?.requirements, extras).filter((dependency) => !known.has(dependency));
}
