import type { PackageReview } from "./review.js";

/** URLs that only the caller of a renderer knows. Wheelwatch builds them itself, and they are already URL-encoded. */
export interface ReportLinks {
  /** A line of the reviewed repository, at the head commit. */
  readonly source?: (file: string, line?: number) => string;
  /** The page with a package's full diff; null when it has none. */
  readonly fullDiff?: (review: PackageReview) => string | null;
}

/** Percent-encodes a path, including the characters that have a meaning inside a Markdown link. */
export function encodePath(path: string): string {
  const encoded = encodeURIComponent(path.replaceAll(/\p{Surrogate}/gu, "\uFFFD")).replaceAll("%2F", "/");
  return encoded.replaceAll(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** The fragment of a file, or of one of its lines, in the diff page. `path` is that of a `FileChange`. */
export function pageFragment(path: string, line?: number, side: "old" | "new" = "new"): string {
  return `#file=${encodePath(path)}${line === undefined ? "" : `&${side}=${line}`}`;
}
