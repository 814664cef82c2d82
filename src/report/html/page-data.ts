// The data that the renderer embeds in the page for the page's script to read.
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
  /** True when the group starts closed because its changes are noise. */
  readonly folded: boolean;
  /** True when the summary's file counts include this group's files. */
  readonly counted: boolean;
  readonly files: readonly PageFile[];
}

export interface PageFile extends FileChange, Pick<FilePatch, "additions" | "deletions"> {
  /** `omitted`: text that the page has no space for. */
  readonly content: FilePatch["content"] | "omitted";
  /** The id of the element that holds its `Hunk[]` as JSON, which is parsed only when it is needed. */
  readonly hunksId?: string;
  /** The id of the element with the unchanged lines around the hunks (`FilePatch.context`). Absent if none. */
  readonly contextId?: string;
  /** Set when the file may have more lines that are not embedded in the page. */
  readonly contextOmitted?: true;
  /** How many lines its hunks have. */
  readonly lines: number;
  readonly folded: boolean;
  readonly findings: readonly Pick<Finding, "severity" | "message" | "line">[];
  /** The broken and deprecated names in this file, so that the search can find them. */
  readonly definitions: readonly { readonly name: string; readonly line: LineNumber }[];
}

/** The id of the element into which the script draws a package's files. */
export function filesId(packageId: string): string {
  return `files-${packageId}`;
}
