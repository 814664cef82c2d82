import { lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { once } from "../../model/memo.js";
import { WheelwatchError } from "../../model/errors.js";
import { limit, limitError } from "../../model/limits.js";
import type { Snapshot, Tree, TreeEntry } from "../../model/repository.js";
import { splitOnNul, type Git } from "./run.js";

/** The files on disk that git tracks or would add. `root` is a real path. */
export function workingTreeSnapshot(git: Git, root: string): Snapshot {
  async function list(): Promise<Tree> {
    const paths = new Set(splitOnNul(await git(["ls-files", "-z", "--cached", "--others", "--exclude-standard"])));
    return { entries: [...paths].flatMap((path) => entryOf(root, path) ?? []), complete: true };
  }

  return {
    tree: once(list),
    read: async (path) => readInside(root, path),
    async *readMany(paths) {
      for (const path of paths) {
        const bytes = readInside(root, path);
        if (bytes) yield { path, bytes };
      }
    },
  };
}

function entryOf(root: string, path: string): TreeEntry | null {
  try {
    const stats = lstatSync(join(root, path));
    return stats.isFile() || stats.isSymbolicLink() ? { path, size: stats.size, symlink: !stats.isFile() } : null;
  } catch {
    return null;
  }
}

/**
 * A branch may add a symbolic link to any file on this machine, including those in .git, which can hold credentials.
 */
function readInside(root: string, path: string): Uint8Array | null {
  try {
    const real = realpathSync(join(root, path));
    const stats = statSync(real);
    if (!real.startsWith(root + sep) || real.slice(root.length).split(sep).includes(".git") || !stats.isFile())
      return null;
    if (stats.size > limit("dependencyFileBytes")) throw limitError("dependencyFileBytes", "it");
    return readFileSync(real);
  } catch (error) {
    if (error instanceof WheelwatchError) throw error;
    return null;
  }
}
