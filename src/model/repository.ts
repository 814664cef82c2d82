import type { NotChecked } from "./finding.js";

export interface ChangedFile {
  readonly status: "added" | "removed" | "modified" | "renamed";
  readonly path: string;
  /** Set for a rename. */
  readonly oldPath?: string;
  /** The hunks of its unified diff, where they come with the list. They spare reading a file that is of no interest. */
  readonly patch?: string;
}

export interface TreeEntry {
  readonly path: string;
  readonly size: number;
  readonly symlink: boolean;
}

export interface Tree {
  /** Files and symbolic links; no folders or submodules. */
  readonly entries: readonly TreeEntry[];
  /** False when the source could not list every file. */
  readonly complete: boolean;
}

export interface RepositoryFile {
  readonly path: string;
  readonly bytes: Uint8Array;
}

/** A repository's files at one commit, or in a working tree. Listings and reads are remembered. */
export interface Snapshot {
  tree(): Promise<Tree>;
  /**
   * A file's bytes, or null when there is none. A link to a file of the repository gives that file; any other
   * link gives null. Throws past the `dependencyFileBytes` limit.
   */
  read(path: string): Promise<Uint8Array | null>;
  /** Many regular files, in any order, for a bounded number of requests. One that cannot be had is left out. */
  readMany(paths: readonly string[]): AsyncIterable<RepositoryFile>;
}

/** What a pull request or a local branch does to a repository. */
export interface RepositoryChange {
  readonly files: readonly ChangedFile[];
  /** The merge base. */
  readonly base: Snapshot;
  readonly head: Snapshot;
  /** Gaps in `files`. */
  readonly notChecked: readonly NotChecked[];
}
