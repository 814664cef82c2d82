export type FileStatus = "added" | "removed" | "modified" | "renamed";

/** A changed member. Paths are archive paths; a removed file has its old one. */
export interface FileChange {
  readonly status: FileStatus;
  readonly path: string;
  /** Set whenever the old and new archive paths differ, as they do in folders whose names include the version. */
  readonly oldPath?: string;
  readonly oldSize?: number;
  readonly newSize?: number;
  /** For a rename: how much content the sides share, up to 100 for the same bytes. */
  readonly similarity?: number;
}

export interface FileSummary {
  readonly added: number;
  readonly removed: number;
  readonly modified: number;
  readonly renamed: number;
  readonly unchanged: number;
  /** Bytes, unpacked. */
  readonly sizeDelta: number;
}

export interface Hunk {
  /** As in a unified diff's `@@` line: an empty side starts at the line before it. */
  readonly oldStart: number;
  readonly oldLines: number;
  readonly newStart: number;
  readonly newLines: number;
  /** The nearest definition above, or "". */
  readonly heading: string;
  /** Lines that each start with a space, `+`, `-` or `\` and end in "\n". A "\r" before that is the file's own. */
  readonly body: string;
}

/**
 * How one member's content changed. Unlike a `FileChange`, a patch also exists for RECORD, and for a member that moved
 * only because its folder's name includes the version.
 */
export interface FilePatch {
  readonly oldPath: string | null;
  readonly newPath: string | null;
  /** `unread`: past a limit, or not fetched by a ranged read. */
  readonly content: "text" | "binary" | "unread";
  readonly additions: number;
  readonly deletions: number;
  readonly hunks: readonly Hunk[];
  /**
   * The unchanged lines before each hunk and after the last, written as a hunk's body is. Absent unless the caller
   * asked for context, and for a file that is too large.
   */
  readonly context?: readonly string[];
}
