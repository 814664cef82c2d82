import { createLimiter } from "../model/concurrency.js";
import { WheelwatchError } from "../model/errors.js";
import { limit, limitError } from "../model/limits.js";
import type { Snapshot } from "../model/repository.js";
import type { DependencyFile, Format } from "./dependency.js";
import { memoize } from "../model/memo.js";
import { faulty, type ParseFile } from "./parse-file.js";

/** Reads and parses each file of a snapshot once. */
export interface Reader {
  /** Null when there is no such file. */
  file(path: string, format: Format): Promise<DependencyFile | null>;
  /** Fetches files that are about to be asked for, in a bounded number of requests. */
  preload(paths: readonly string[]): Promise<void>;
}

const READS_AT_ONCE = 8;
const SUBJECT = "what there is to read";

/** Past a limit on all the files together, a call rejects with a `limit` error. */
export function createReader(snapshot: Snapshot, parse: ParseFile): Reader {
  const seen = new Set<string>();
  const preloaded = new Map<string, Uint8Array>();
  const inTurn = createLimiter(READS_AT_ONCE);
  const spent = { bytes: 0, requirements: 0 };

  function admit(path: string): void {
    if (seen.add(path).size > limit("dependencyFiles")) throw limitError("dependencyFiles", "their number");
  }

  function spend(bytes: number, requirements: number): void {
    if ((spent.bytes += bytes) > limit("allDependencyBytes")) throw limitError("allDependencyBytes", SUBJECT);
    if ((spent.requirements += requirements) > limit("requirements")) throw limitError("requirements", SUBJECT);
  }

  async function load(path: string, format: Format): Promise<DependencyFile | null> {
    admit(path);
    const ready = preloaded.get(path);
    preloaded.delete(path);
    const bytes = ready ?? (await snapshot.read(path).catch(asTooLarge));
    if (bytes === null) return null;
    if (bytes === "too large") return faulty({ kind: "limit", why: limitError("dependencyFileBytes", "it").message });
    if (ready === undefined) spend(bytes.length, 0);
    const file = await parse(bytes, path, format);
    spend(0, file.dependencies.length + (file.directives?.length ?? 0));
    return file;
  }

  async function fetchMany(paths: readonly string[]): Promise<void> {
    for await (const { path, bytes } of snapshot.readMany(paths)) {
      spend(bytes.length, 0);
      preloaded.set(path, bytes);
    }
  }

  /** One failure fails the whole reading, so the files that still wait are not requested. */
  function failWaiting(error: unknown): never {
    inTurn.rejectWaiting(error);
    throw error;
  }

  const files = memoize((format: Format) =>
    memoize((path: string) => inTurn(() => load(path, format).catch(failWaiting))),
  );
  const fetches: Promise<void>[] = [];
  return {
    file: (path, format) => files(format)(path),
    async preload(paths) {
      const wanted = paths.filter((path) => !seen.has(path));
      wanted.forEach(admit);
      if (wanted.length > READS_AT_ONCE) fetches.push(fetchMany(wanted));
      // An earlier call may still be fetching some of these.
      await Promise.all(fetches);
    },
  };
}

/** Any other failure says nothing about the file, and may be gone on the next try. */
function asTooLarge(error: unknown): "too large" {
  if (error instanceof WheelwatchError && error.code === "limit" && !error.retryable) return "too large";
  throw error;
}
