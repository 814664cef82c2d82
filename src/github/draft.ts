import { encodePath, type ReportLinks } from "../model/links.js";
import { memoize } from "../model/memo.js";
import type { Review } from "../model/review.js";
import type { RepositorySettings } from "../model/settings.js";
import { isEmpty, needsLook, uncompared } from "../model/verdict.js";
import type { Gate } from "../report/acceptance.js";
import { renderMarkdown } from "../report/markdown/comment.js";
import type { Repository } from "./pull-request.js";

const ADDRESS = /https?:\/\/[^\s"#()<>]+/g;
const LINES_WORTH_A_THREAD = 2_000;

/** A review, ready to be written to GitHub. */
export interface Draft {
  /** `maxBytes` defaults to the size limit of a comment. */
  render(maxBytes?: number): string;
  /** Strips the parts of a body that change even when the results do not, so that two bodies can be compared. */
  resultsOf(body: string): string;
  /** Whether the review is worth a new comment. An existing comment is always kept up to date. */
  readonly startsComment: boolean;
}

interface DraftOptions {
  readonly repository: Repository;
  readonly sha: string;
  readonly settings: RepositorySettings;
  readonly fullDiff?: ReportLinks["fullDiff"] | undefined;
}

/** What a rendering needs, as plain data that can go to another thread. */
export interface Rendering {
  readonly review: Review;
  /** The address of the repository's files at the head. */
  readonly source: string;
  /** The address of each package's full diff. */
  readonly pages: readonly (string | null)[];
  readonly gate: Gate | undefined;
}

export type RenderInWorker = (rendering: Rendering, sizes: readonly (number | undefined)[]) => Promise<string[]>;

export function render({ review, source, pages, gate }: Rendering, maxBytes: number | undefined): string {
  const pageOf = new Map(review.packages.map((each, index) => [each, pages[index]]));
  const links: ReportLinks = {
    source: (file, line) => `${source}${encodePath(file)}${line ? `#L${line}` : ""}`,
    fullDiff: (each) => pageOf.get(each) ?? null,
  };
  return renderMarkdown(review, { links, maxBytes, gate });
}

/**
 * A draft that is rendered ahead at these sizes in a worker thread if the diff is large, to keep the event loop free.
 */
export async function preparedDraft(
  review: Review,
  options: DraftOptions,
  sizes: readonly (number | undefined)[],
  renderElsewhere: RenderInWorker | undefined,
): Promise<Draft> {
  const draft = draftOf(review, options);
  const lines = review.packages
    .flatMap(({ patches }) => patches)
    .reduce((sum, each) => sum + 1 + each.additions + each.deletions, 0);
  if (!renderElsewhere || lines < LINES_WORTH_A_THREAD) return draft;
  const bodies = await renderElsewhere(renderingOf(review, options), sizes);
  return { ...draft, render: (maxBytes) => bodies[sizes.indexOf(maxBytes)] ?? draft.render(maxBytes) };
}

export function draftOf(review: Review, options: DraftOptions): Draft {
  const { repository, settings, fullDiff } = options;
  const blobs = blobsOf(repository);
  // The link to a private package's diff ends in an expiry and a signature.
  const expiring = new Set(
    review.packages.filter((each) => each.private).map((each) => folderOf(fullDiff?.(each) ?? "")),
  );
  const stableUrl = (address: string): string => {
    if (address.startsWith(blobs)) return blobs + address.slice(blobs.length).replace(/^[0-9a-f]{40,64}\//, "COMMIT/");
    // Each run of the Action uploads the same page at a new URL.
    if (address.startsWith(runsOf(repository))) return runsOf(repository);
    return expiring.has(folderOf(address)) ? folderOf(address) : address;
  };
  return {
    render: memoize((maxBytes?: number) => render(renderingOf(review, options), maxBytes)),
    resultsOf: (body) => body.replaceAll("\r\n", "\n").replaceAll(ADDRESS, stableUrl).trim(),
    startsComment: settings.comment === "always" ? !isEmpty(review) : wantsAttention(review),
  };
}

function renderingOf(review: Review, { repository, sha, settings, fullDiff }: DraftOptions): Rendering {
  const pages = review.packages.map((each) => fullDiff?.(each) ?? null);
  const { failOn, failOnUnreadable, path } = settings;
  // When the settings cannot be read, there is no point in suggesting an ignore entry for them.
  const gate = failOn && !failOnUnreadable ? { level: failOn, path } : undefined;
  return { review, source: `${blobsOf(repository)}${sha}/`, pages, gate };
}

/** Something needs a look, or an update could not be compared or even found. */
export function wantsAttention(review: Review): boolean {
  return needsLook(review) || review.notChecked.length > 0 || uncompared(review).length > 0;
}

function blobsOf(repository: Repository): string {
  return `${repository.url}/blob/`;
}

export function runsOf(repository: Repository): string {
  return `${repository.url}/actions/runs/`;
}

function folderOf(address: string): string {
  return address.slice(0, address.lastIndexOf("/") + 1);
}
