import { encodePath, type ReportLinks } from "../model/links.js";
import { memoize } from "../model/memo.js";
import type { Review } from "../model/review.js";
import type { RepositorySettings } from "../model/settings.js";
import { isEmpty, needsLook, uncompared } from "../model/verdict.js";
import { renderMarkdown } from "../report/markdown/comment.js";
import type { Repository } from "./pull-request.js";

const ADDRESS = /https?:\/\/[^\s"#()<>]+/g;

/** A review, ready to be written to GitHub. */
export interface Draft {
  /** By default, as much as a comment holds. */
  render(maxBytes?: number): string;
  /** A rendering less whatever changes while the results do not. Two are compared by this. */
  resultsOf(body: string): string;
  /** Whether it is worth a new comment. One that is already there is always kept up to date. */
  readonly startsComment: boolean;
}

interface DraftOptions {
  readonly repository: Repository;
  readonly sha: string;
  readonly settings: RepositorySettings;
  readonly fullDiff?: ReportLinks["fullDiff"] | undefined;
}

export function draftOf(review: Review, { repository, sha, settings, fullDiff }: DraftOptions): Draft {
  const links = { ...sourceLinks(repository, sha), ...(fullDiff && { fullDiff }) };
  const blobs = blobsOf(repository);
  // The link to a private package's diff ends in an expiry and a signature.
  const expiring = new Set(
    review.packages.filter((each) => each.private).map((each) => folderOf(fullDiff?.(each) ?? "")),
  );
  const lasting = (address: string): string => {
    if (address.startsWith(blobs)) return blobs + address.slice(blobs.length).replace(/^[0-9a-f]{40,64}\//, "COMMIT/");
    return expiring.has(folderOf(address)) ? folderOf(address) : address;
  };
  return {
    render: memoize((maxBytes?: number) => renderMarkdown(review, { links, maxBytes })),
    resultsOf: (body) => body.replaceAll("\r\n", "\n").replaceAll(ADDRESS, lasting).trim(),
    startsComment: settings.comment === "always" ? !isEmpty(review) : wantsAttention(review),
  };
}

function sourceLinks(repository: Repository, sha: string): ReportLinks {
  return { source: (file, line) => `${blobsOf(repository)}${sha}/${encodePath(file)}${line ? `#L${line}` : ""}` };
}

/** Something needs a look, or an update could not be compared or even found. */
export function wantsAttention(review: Review): boolean {
  return needsLook(review) || review.notChecked.length > 0 || uncompared(review).length > 0;
}

function blobsOf(repository: Repository): string {
  return `${repository.url}/blob/`;
}

function folderOf(address: string): string {
  return address.slice(0, address.lastIndexOf("/") + 1);
}
