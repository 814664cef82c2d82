import { WheelwatchError } from "../model/errors.js";
import { limit } from "../model/limits.js";
import { memoize, once } from "../model/memo.js";
import type { RepositoryFile, Snapshot } from "../model/repository.js";
import type { RepositoryApi } from "./api.js";
import { readBlob, readContents } from "./contents.js";
import { type BlobEntry, type BlobTree, listTree } from "./tree.js";

/** Up to this many files are faster to fetch one by one than in an archive. */
const FEW_FILES = 8;
/** The most requests that one `readMany` spends on single files. */
const MAX_BLOBS = 100;
/** From this size on, downloading the archive is more costly than making `MAX_BLOBS` requests. */
const LARGE_REPOSITORY_BYTES = 100_000_000;

export interface BlobSnapshot extends Snapshot {
  tree(): Promise<BlobTree>;
}

/** A commit's files. A fork's commit is read through the base repository, which works even once the fork is gone. */
export function snapshotAt(api: RepositoryApi, commit: string): BlobSnapshot {
  const tree = once(() => listTree(api, commit));

  return {
    tree,
    read: memoize((path: string) => readContents(api, path, commit, "dependencyFileBytes")),
    async *readMany(paths) {
      if (paths.length === 0) return;
      const { entries } = await tree();
      const missing = readable(entries, new Set(paths));
      if (isArchiveCheaper(missing.size, entries)) yield* fromArchive(api, commit, missing);
      yield* fromBlobs(api, [...missing.values()].slice(0, MAX_BLOBS));
    },
  };
}

function readable(entries: readonly BlobEntry[], paths: ReadonlySet<string>): Map<string, BlobEntry> {
  const files = entries.filter(
    ({ path, symlink, size }) => paths.has(path) && !symlink && size <= limit("dependencyFileBytes"),
  );
  return new Map(files.map((file) => [file.path, file]));
}

function isArchiveCheaper(files: number, entries: readonly BlobEntry[]): boolean {
  const repositoryBytes = entries.reduce((sum, { size }) => sum + size, 0);
  return files > (repositoryBytes < LARGE_REPOSITORY_BYTES ? FEW_FILES : MAX_BLOBS);
}

/** Removes the files that it finds from `missing`. The rest are `export-ignore`, rewritten, or past the size limit. */
async function* fromArchive(
  api: RepositoryApi,
  commit: string,
  missing: Map<string, BlobEntry>,
): AsyncGenerator<RepositoryFile> {
  const { readTarball } = await import("./tarball.js");
  for (let tries = 0; ; tries++) {
    try {
      for await (const file of readTarball(api, commit, missing)) {
        if (missing.delete(file.path)) yield file;
        if (missing.size === 0) break;
      }
      return;
    } catch (error) {
      if (error instanceof WheelwatchError && !error.retryable) return;
      await api.recover(error, tries);
    }
  }
}

async function* fromBlobs(api: RepositoryApi, blobs: readonly BlobEntry[]): AsyncGenerator<RepositoryFile> {
  for (let start = 0; start < blobs.length; start += FEW_FILES) {
    const batch = blobs.slice(start, start + FEW_FILES).map(async ({ path, sha }) => {
      const bytes = await readBlob(api, sha);
      return bytes ? [{ path, bytes }] : [];
    });
    yield* (await Promise.all(batch)).flat();
  }
}
