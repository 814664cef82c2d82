import type { IncomingMessage, ServerResponse } from "node:http";
import { createLimiter, createShare } from "../../model/concurrency.js";
import { WheelwatchError } from "../../model/errors.js";
import type { NotChecked } from "../../model/finding.js";
import { packageFile } from "../../model/package-file.js";
import type { PackageReview, ReleaseInfo, Review } from "../../model/review.js";
import { isIncomplete } from "../../model/verdict.js";
import { visible } from "../../report/visible.js";
import type { NamedRelease, Reviewer } from "../../review/reviewer.js";
import { createRenderer } from "../renderer.js";
import { fingerprintOf, type Link, type LinkedRelease, readLink, writeLink } from "./links.js";
import type { PackedPage } from "./render-worker.js";
import { REFUSALS, type Reply, send } from "./replies.js";

const ROUTE = "/diff/";
const PAGES = { running: 2, waiting: 32 };
const PRIVATE_LINK_DAYS = 7;
const DAY_MS = 86_400_000;

/** Without this, a page could look clean beside a comment that reports a broken use. */
const NO_REPOSITORY: NotChecked = {
  what: "your repository's code, pins and settings",
  why: "this page knows only the releases, so see the pull request's comment for those",
};

export interface DiffPagesOptions {
  /** Where the server can be reached. It may have a path. */
  readonly publicUrl: string;
  readonly secret: string;
  /** Whether packages from a private index get links too. */
  readonly privateLinks: boolean;
  readonly reviewer: Pick<Reviewer, "compare">;
  /** Called with the error when a valid link could not be answered with a page. */
  readonly onError?: (error: unknown) => void;
}

export interface DiffPages {
  /** The address of a package's page; null when it has none. */
  readonly fullDiff: (review: PackageReview) => string | null;
  /** Answers a request for a page. False when the request is for something else, and was left alone. */
  readonly handle: (request: IncomingMessage, response: ServerResponse) => Promise<boolean>;
  readonly close: () => Promise<void>;
}

export function createDiffPages(options: DiffPagesOptions): DiffPages {
  const { secret, privateLinks, reviewer, onError = () => {} } = options;
  const { origin, pathname } = new URL(options.publicUrl);
  const publicRoute = pathname.replace(/\/$/, "") + ROUTE;
  const renderer = createRenderer<Review, PackedPage>(packageFile("dist/threads/page.js"), PAGES.running, onError);
  const share = createShare<Reply>();
  const inTurn = createLimiter(PAGES.running);
  const closing = new AbortController();
  let pagesUnderWay = 0;

  async function makePage(link: Link): Promise<Reply> {
    try {
      const review = await reviewer.compare({
        name: link.name,
        from: link.from && named(link.from),
        to: named(link.to),
        audience: { kind: "link" },
        parts: { patches: true, context: true, analysis: true },
        signal: closing.signal,
      });
      const refusal = refusalOf(review, link, secret);
      if (refusal) return refusal;
      closing.signal.throwIfAborted();
      const page = await renderer.render({ ...review, notChecked: [...review.notChecked, NO_REPOSITORY] });
      return { page, cacheable: link.expires === null && !isIncomplete(review) };
    } catch (error) {
      if (closing.signal.aborted) return REFUSALS.busy;
      onError(error);
      return error instanceof WheelwatchError && error.retryable ? REFUSALS.outage : REFUSALS.fault;
    }
  }

  async function queuePage(link: Link): Promise<Reply> {
    if (pagesUnderWay >= PAGES.running + PAGES.waiting) return REFUSALS.busy;
    pagesUnderWay += 1;
    return inTurn(() => makePage(link)).finally(() => (pagesUnderWay -= 1));
  }

  async function answer(method: string | undefined, text: string): Promise<Reply> {
    const link = readLink(text, secret);
    if (!link || (link.expires !== null && (!privateLinks || today() >= link.expires))) return REFUSALS.notFound;
    if (method !== "GET" && method !== "HEAD") return REFUSALS.method;
    return share(JSON.stringify(link), undefined, () => queuePage(link));
  }

  return {
    fullDiff(review) {
      const link = review.private && !privateLinks ? null : linkTo(review, secret);
      return link && origin + publicRoute + writeLink(link, secret);
    },
    async handle(request, response) {
      const [path = ""] = (request.url ?? "").split("?", 1);
      // A proxy may pass the public prefix on, or strip it.
      const route = [publicRoute, ROUTE].find((start) => path.startsWith(start));
      if (route === undefined) return false;
      await send(await answer(request.method, path.slice(route.length)), request, response);
      return true;
    },
    async close() {
      closing.abort();
      await renderer.close();
    },
  };
}

function today(): number {
  return Math.floor(Date.now() / DAY_MS);
}

function linkTo(review: PackageReview, secret: string): Link | null {
  const hasDiff = review.outcome === "compared" || (review.outcome === "added" && review.files.length > 0);
  if (!hasDiff || review.withheld) return null;
  const from = linked(review.from, secret);
  const to = linked(review.to, secret);
  if (!to || (review.from && !from)) return null;
  return { name: review.name, from, to, expires: review.private ? today() + 1 + PRIVATE_LINK_DAYS : null };
}

function linked(release: ReleaseInfo | null, secret: string): LinkedRelease | null {
  if (!release?.filename) return null;
  return { ...named(release), filename: release.filename, fingerprint: fingerprintOf(release, secret) };
}

function named({ version, filename, index, lockedUrl }: NamedRelease): NamedRelease {
  return { version, filename, ...(index !== undefined && { index }), ...(lockedUrl && { lockedUrl }) };
}

/** Why today's comparison cannot stand for the one that was linked to. An outage is thrown, so that it is logged. */
function refusalOf(review: Review, link: Link, secret: string): Reply | null {
  const [found] = review.packages;
  // The package may have moved to a private index since a link that never expires was signed.
  if (!found || found.withheld || (found.private && link.expires === null)) return REFUSALS.notFound;
  if (found.outcome === "failed") {
    const [reason] = found.notChecked;
    const why = reason?.why ?? "no reason was given";
    if (reason?.retryable) throw new WheelwatchError("unreachable", why, { retryable: true });
    return { status: 410, text: `These releases can no longer be compared: ${visible(why)}.` };
  }
  const isSameFile = (signed: LinkedRelease | null, release: ReleaseInfo | null) =>
    !signed?.fingerprint || (release !== null && fingerprintOf(release, secret) === signed.fingerprint);
  return isSameFile(link.from, found.from) && isSameFile(link.to, found.to) ? null : REFUSALS.changed;
}
