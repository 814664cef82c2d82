// What the renderer embeds in the page, and its script reads.
import type { FileChange, FilePatch } from "../../model/files.js";
import type { Finding } from "../../model/finding.js";

export const DATA_ID = "data";

export interface PagePackage {
  /** Its name, made unique in the page. */
  readonly id: string;
  readonly groups: readonly FileGroup[];
}

export interface FileGroup {
  readonly label: string;
  /** Starts closed, as noise. */
  readonly folded: boolean;
  readonly files: readonly PageFile[];
}

export interface PageFile extends FileChange, Pick<FilePatch, "additions" | "deletions"> {
  /** `omitted`: text that the page has no room for. */
  readonly content: FilePatch["content"] | "omitted";
  /** The id of the element that holds its `Hunk[]` as JSON, which is parsed only when it is needed. */
  readonly hunksId?: string;
  /** How many lines its hunks have. */
  readonly lines: number;
  readonly folded: boolean;
  readonly findings: readonly Pick<Finding, "severity" | "message" | "line">[];
}

/** The id of the element into which the script draws a package's files. */
export function filesId(packageId: string): string {
  return `files-${packageId}`;
}
