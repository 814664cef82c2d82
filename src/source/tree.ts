import { createHash } from "node:crypto";

/** The files of one commit. */
export interface Tree {
  readonly files: readonly TreeFile[];
  /** The paths at which other repositories are mounted. */
  readonly submodules: readonly string[];
  /** GitHub lists no more than 100,000 entries. */
  readonly truncated: boolean;
}

export interface TreeFile {
  readonly path: string;
  /** The git blob id of the file's content. */
  readonly id: string;
}

export function blobId(bytes: Uint8Array): string {
  return createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
