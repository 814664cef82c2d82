import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { codeOf, WheelwatchError } from "../../model/errors.js";
import { createStore, type Store } from "../store.js";

/** Where downloads are kept: in the cache or, when that cannot be written, in a temporary folder. */
export interface DownloadCache {
  find(scope: string, sha256: string): Promise<string | null>;
  /** Runs `fill` with the cache, and again with the temporary folder if that fails with a disk error. */
  keep<T>(fill: (store: Store) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

export function createDownloadCache(cache: Store, maxBytes: number): DownloadCache {
  let fallback: Promise<{ folder: string; store: Store }> | undefined;
  const openFallback = async () => {
    const folder = await mkdtemp(join(tmpdir(), "wheelwatch-"));
    return { folder, store: createStore(folder, maxBytes) };
  };
  const opened = async () => fallback?.catch(() => undefined);
  return {
    async find(scope, sha256) {
      return (await cache.findFile(scope, sha256)) ?? (await (await opened())?.store.findFile(scope, sha256)) ?? null;
    },
    async keep(fill) {
      try {
        return await fill(cache);
      } catch (error) {
        if (!isDiskError(error)) throw error;
      }
      try {
        return await fill((await (fallback ??= openFallback())).store);
      } catch (error) {
        if (!isDiskError(error)) throw error;
        throw new WheelwatchError(
          "config",
          `neither the cache nor a temporary folder can be written (${codeOf(error)})`,
          {
            remedy: "Set `WHEELWATCH_DATA_DIR` to a writable folder with free space.",
            retryable: true,
          },
        );
      }
    },
    async close() {
      const folder = (await opened())?.folder;
      if (folder) await rm(folder, { recursive: true, force: true });
    },
  };
}

/** Network errors were turned into `WheelwatchError`s earlier, so any system call that fails here is the disk's. */
function isDiskError(error: unknown): boolean {
  return typeof error === "object" && error !== null && "syscall" in error;
}
