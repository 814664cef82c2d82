import type { NotChecked } from "./finding.js";

export interface ChangedFile {
  readonly status: "added" | "removed" | "modified" | "renamed";
  readonly path: string;
  /** Set for a rename. */
  readonly oldPath?: string;
  /** The hunks of its unified diff, if the file list includes them. They can show that the file need not be read. */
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

/** A repository's files at one commit, or in a working tree. Listings and reads are cached. */
export interface Snapshot {
  tree(): Promise<Tree>;
  /**
   * A file's bytes, or null when there is no such file. A symbolic link is followed only to a file in the repository;
   * any other link gives null. Throws past the `dependencyFileBytes` limit.
   */
  read(path: string): Promise<Uint8Array | null>;
  /** Reads many regular files, in any order, with a bounded number of requests. Unreadable files are left out. */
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
