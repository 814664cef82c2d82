import { memoize, once } from "../../model/memo.js";
import { limit, limitError } from "../../model/limits.js";
import type { RepositoryFile, Snapshot, Tree } from "../../model/repository.js";
import { createLimiter } from "../../model/concurrency.js";
import { splitOnNul, type Git } from "./run.js";

const SYMLINK_MODE = "120000";
const BATCH_BYTES = 32_000_000;
const PROCESSES = 8;

export function commitSnapshot(git: Git, commit: string): Snapshot {
  const limiter = createLimiter(PROCESSES);
  const tree = once(() => listTree(git, commit));

  async function readOne(path: string): Promise<Uint8Array | null> {
    const [file] = await limiter(() => readFiles(git, commit, [path]));
    if (file && file.bytes.length > limit("dependencyFileBytes")) throw limitError("dependencyFileBytes", "it");
    return file?.bytes ?? null;
  }

  return {
    tree,
    read: memoize(readOne),
    async *readMany(paths) {
      const sizes = new Map((await tree()).entries.map(({ path, size }) => [path, size]));
      let [batch, bytes]: [string[], number] = [[], 0];
      for (const [index, path] of paths.entries()) {
        batch.push(path);
        bytes += sizes.get(path) ?? 0;
        if (bytes < BATCH_BYTES && index < paths.length - 1) continue;
        yield* await readFiles(git, commit, batch);
        [batch, bytes] = [[], 0];
      }
    },
  };
}

async function listTree(git: Git, commit: string): Promise<Tree> {
  const entries = splitOnNul(await git(["ls-tree", "-r", "-l", "-z", "--full-tree", commit])).flatMap((row) => {
    const tab = row.indexOf("\t");
    const [mode, type, , size] = row.slice(0, tab).split(/ +/);
    return type === "blob" ? { path: row.slice(tab + 1), size: Number(size), symlink: mode === SYMLINK_MODE } : [];
  });
  return { entries, complete: true };
}

async function readFiles(git: Git, commit: string, wanted: readonly string[]): Promise<RepositoryFile[]> {
  // git reads one path per line, and aborts on a path that leads outside the repository.
  const paths = wanted.filter((path) => !/[\r\n\0]|^\.\.?\//.test(path));
  const input = paths.map((path) => `${commit}:${path}\n`).join("");
  const output = await git(["cat-file", "--batch", "--follow-symlinks"], { input });
  let at = 0;
  return paths.flatMap((path) => {
    const start = output.indexOf("\n", at) + 1;
    // Every reply but "missing" ends with the size of what follows it.
    const [, kind, size] = /^(?:[\da-f]+ )?(\w+) (\d+)\n$/.exec(output.toString("latin1", at, start)) ?? [];
    at = size === undefined ? start : start + Number(size) + 1;
    return kind === "blob" ? { path, bytes: output.subarray(start, at - 1) } : [];
  });
}
