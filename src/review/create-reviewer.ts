import type { Catalog } from "../index/catalog.js";
import type { Http } from "../index/http/client.js";
import type { Store } from "../index/store.js";
import type { Audience } from "../model/review.js";
import { DEFAULT_SOURCE, type Pin } from "../model/bumps.js";
import type { Target } from "../model/settings.js";
import type { ReviewToken } from "../model/source.js";
import { normalizeName } from "../python/name.js";
import { createSourceClient } from "../source/client.js";
import type { SourceConfig } from "../source/config.js";
import { addAdvisories } from "./package/advisories.js";
import { createComparisons } from "./archives/cached-comparisons.js";
import { withholdPrivate } from "./policy/disclosure.js";
import { latestVersion } from "./updates/latest.js";
import { reviewOfOne } from "./package/result.js";
import { createPool } from "./workers/pool.js";
import { type ReviewContext, reviewPackage, type Subject, targetOf } from "./package/review-package.js";
import type { CompareRequest, NamedRelease, PackageRequest, Reviewer, ReviewRequest } from "./reviewer.js";

export interface ReviewerOptions {
  readonly indexes: {
    catalog(audience: Audience, options: { signal?: AbortSignal | undefined }): Catalog;
    readonly http: Http;
    close(): unknown;
  };
  readonly source: SourceConfig;
  /** The token to use when a request has none of its own. */
  readonly token?: ReviewToken | undefined;
  /** Caches finished comparisons. */
  readonly store: Store;
  /** Worker threads; with none, comparisons run in this thread. */
  readonly threads: number;
  /** Runs the worker threads at a lower priority than the main thread. */
  readonly background?: boolean;
  /** A wheel of this many bytes or more is read with HTTP range requests. */
  readonly rangesFrom?: number;
}

/** Below this size a full download takes only seconds, and lets the file's hash be verified. */
const RANGES_FROM = 64_000_000;

export function createReviewer(options: ReviewerOptions): Reviewer {
  const { indexes, source, store, threads, background, rangesFrom = RANGES_FROM } = options;
  const pool = createPool(threads, background);
  const compareFiles = createComparisons(store, pool, rangesFrom);

  const github = source.api && createSourceClient(source.api, indexes.http, store);

  function contextOf(
    { audience, parts, signal, token = options.token }: ReviewRequest | PackageRequest,
    target: Partial<Target>,
  ): ReviewContext {
    return {
      catalog: indexes.catalog(audience, { signal }),
      compareFiles,
      source: {
        trustedRoot: source.trustedRoot,
        github: github && { url: github.url, openSession: github.forReview(token, signal) },
      },
      store,
      pool,
      rangesFrom,
      parts,
      target,
      signal,
    };
  }

  return {
    async review(request) {
      const { reviewChange } = await import("./review-change.js");
      return reviewChange(request, contextOf(request, request.settings.target), pool);
    },

    async compare(request) {
      const context = contextOf(request, request.target ?? {});
      const draft = await reviewPackage(subjectOf(request), context);
      const [review = draft.review] = request.parts.analysis ? await addAdvisories([draft], context.catalog) : [];
      return reviewOfOne(withholdPrivate(review, request.audience));
    },

    latest(request) {
      const context = contextOf(request, request.target ?? {});
      const [name, target] = [normalizeName(request.name), targetOf({ sites: [] }, context)];
      return latestVersion(context.catalog, { name, version: null, source: DEFAULT_SOURCE, target });
    },

    async close() {
      await Promise.all([pool.close(), indexes.close()]);
    },
  };
}

function subjectOf({ name, from, to }: CompareRequest): Subject {
  const pinOf = ({ version, index, lockedUrl }: NamedRelease): Pin => ({
    version,
    source: index === undefined ? DEFAULT_SOURCE : { kind: "index", url: index },
    files: lockedUrl === undefined ? [] : [{ url: lockedUrl, hashes: {} }],
  });
  const filenames = to.filename === null ? undefined : { from: from?.filename ?? null, to: to.filename };
  return { name: normalizeName(name), from: from && pinOf(from), to: pinOf(to), sites: [], filenames };
}
