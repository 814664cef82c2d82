// What the renderer embeds in the page, and its script reads.
import type { FileChange, FilePatch } from "../../model/files.js";
import type { Finding } from "../../model/finding.js";
import type { LineNumber } from "./fragment.js";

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
  /** Its files are among those that the summary counts. */
  readonly counted: boolean;
  readonly files: readonly PageFile[];
}

export interface PageFile extends FileChange, Pick<FilePatch, "additions" | "deletions"> {
  /** `omitted`: text that the page has no room for. */
  readonly content: FilePatch["content"] | "omitted";
  /** The id of the element that holds its `Hunk[]` as JSON, which is parsed only when it is needed. */
  readonly hunksId?: string;
  /** Likewise for the unchanged lines around the hunks, as in `FilePatch.context`. Absent when there are none. */
  readonly contextId?: string;
  /** The file may have more lines, which the page does not hold. */
  readonly contextOmitted?: true;
  /** How many lines its hunks have. */
  readonly lines: number;
  readonly folded: boolean;
  readonly findings: readonly Pick<Finding, "severity" | "message" | "line">[];
  /** The broken and deprecated names that stand in it, for the search. */
  readonly definitions: readonly { readonly name: string; readonly line: LineNumber }[];
}

/** The id of the element into which the script draws a package's files. */
export function filesId(packageId: string): string {
  return `files-${packageId}`;
}
