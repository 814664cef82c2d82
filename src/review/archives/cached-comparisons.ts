import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { asBuffer } from "../../model/bytes.js";
import type { Catalog, RemoteFile } from "../../index/catalog.js";
import type { Store } from "../../index/store.js";
import { createShare } from "../../model/concurrency.js";
import { once } from "../../model/memo.js";
import { packageFile } from "../../model/package-file.js";
import type { Parts } from "../../model/review.js";
import type { OldAndNew } from "../../wheel/open-pair.js";
import type { ArchiveInput } from "../../wheel/open.js";
import type { Comparison } from "../comparison.js";
import { type Fetched, fetchSides } from "./fetching.js";
import { withContext } from "./patch-context.js";
import type { Pool } from "../workers/pool.js";

type Reading = Omit<Fetched, "archive">;

export interface ComparisonResult {
  readonly readings: OldAndNew<Reading>;
  readonly comparison: Comparison;
}

/** `archives` gives the two files to a later step, and fetches them only if this comparison did not. */
export type CompareFiles = (
  files: OldAndNew<RemoteFile>,
  parts: Parts,
  catalog: Catalog,
) => Promise<
  ComparisonResult & { readonly identity: unknown; readonly archives: () => Promise<OldAndNew<ArchiveInput>> }
>;

/** A digest of the source code, for cache keys, so that no result outlives the code that made it. */
export const analysisVersion = once(() => readFile(packageFile("dist/assets/analysis-version"), "utf8"));

const LF = 0x0a;

/** Compares two remote files once. Reviews that run at the same time share the work, and later ones find it stored. */
export function createComparisons(store: Store, pool: Pool, rangesFrom: number): CompareFiles {
  const share = createShare<ComparisonResult>();

  /** The analysis and the patches are cached separately, so that each output format can reuse another's work. */
  async function compareOnce(
    identity: unknown,
    fetch: () => Promise<OldAndNew<Fetched>>,
    parts: Parts,
  ): Promise<ComparisonResult> {
    if (!parts.patches) return comparePart(identity, fetch, parts);
    if (!parts.analysis) return diff(identity, fetch, parts);
    const [analysed, diffed] = await Promise.all([
      comparePart(identity, fetch, { analysis: true, patches: false }),
      diff(identity, fetch, parts),
    ]);
    const { contents } = analysed.comparison;
    const { patches, notChecked } = diffed.comparison.contents;
    const joined = { ...contents, patches, notChecked: [...contents.notChecked, ...notChecked] };
    // If only one part was cached, the other has just read the files, and may have found a hash mismatch.
    const { readings } = isCacheable(diffed) ? analysed : diffed;
    return { readings, comparison: { ...analysed.comparison, contents: joined } };
  }

  async function diff(
    identity: unknown,
    fetch: () => Promise<OldAndNew<Fetched>>,
    { context }: Parts,
  ): Promise<ComparisonResult> {
    const diffed = await comparePart(identity, fetch, { analysis: false, patches: true });
    // If the context lines cannot be read, the page still shows the hunks, and says what is missing.
    return context && diffed.readings.old ? addContext(diffed, fetch).catch(() => diffed) : diffed;
  }

  async function addContext(
    diffed: ComparisonResult,
    fetch: () => Promise<OldAndNew<Fetched>>,
  ): Promise<ComparisonResult> {
    const { old } = await fetch();
    // Cached hunks do not apply to a file that has since failed its hash check.
    if (!old || (old.trust === "mismatched" && isCacheable(diffed))) return diffed;
    return { ...diffed, comparison: await withContext(diffed.comparison, old.archive, pool.run) };
  }

  async function comparePart(
    identity: unknown,
    fetch: () => Promise<OldAndNew<Fetched>>,
    parts: Parts,
  ): Promise<ComparisonResult> {
    const wanted = [parts.patches, parts.analysis];
    const key = JSON.stringify(["comparison", await analysisVersion(), rangesFrom, wanted, identity]);
    let startedHere = false;
    const work = () => {
      startedHere = true;
      return loadOrCompare(key, fetch, parts);
    };
    // The review that started the work may be cancelled, or have a wrong hash in its lock, so a failure is not shared.
    try {
      const compared = await share(key, undefined, work);
      if (startedHere || isCacheable(compared)) return compared;
    } catch (error) {
      if (startedHere) throw error;
    }
    return work();
  }

  async function loadOrCompare(
    key: string,
    fetch: () => Promise<OldAndNew<Fetched>>,
    parts: Parts,
  ): Promise<ComparisonResult> {
    const stored = await store.get(key);
    if (stored) return decode(stored);
    const [fetched] = await Promise.all([fetch(), parts.analysis && pool.warmUp()]);
    const json = await pool.run("compare", { archives: archivesOf(fetched), parts });
    const entry = Buffer.concat([Buffer.from(`${JSON.stringify(readingsOf(fetched))}\n`), json]);
    const compared = decode(entry);
    if (isCacheable(compared)) await store.put(key, entry);
    return compared;
  }

  return async (files, parts, catalog) => {
    const fetch = once(() => fetchSides(files, { catalog, pool, rangesFrom }));
    const archives = async () => archivesOf(await fetch());
    if (files.new.sha256 && (!files.old || files.old.sha256)) {
      const hashes = [identify(files.old, files.old?.sha256), identify(files.new, files.new.sha256)];
      return { ...(await compareOnce(hashes, fetch, parts)), identity: hashes, archives };
    }
    // Without a stated hash, the cache key has to come from the downloaded bytes.
    const fetched = await fetch();
    const identity = [identify(files.old, contentHashOf(fetched.old)), identify(files.new, contentHashOf(fetched.new))];
    const { comparison } = await compareOnce(["fetched", identity], fetch, parts);
    return { readings: readingsOf(fetched), comparison, identity, archives };
  };
}

/** Including the scope stops someone who only knows a hash from reading a private index's cached results. */
function identify(file: RemoteFile | null, content: string | undefined): unknown {
  return file && [file.scope, file.filename, content];
}

/** Hashing only the fetched ranges is enough, since they include the zip directory with every member's checksum. */
function contentHashOf(side: Fetched | null): string | undefined {
  if (!side || "path" in side.archive) return side?.sha256;
  return side.archive.chunks.reduce((hash, { bytes }) => hash.update(bytes), createHash("sha256")).digest("hex");
}

function archivesOf({ old, new: next }: OldAndNew<Fetched>): OldAndNew<ArchiveInput> {
  return { old: old?.archive ?? null, new: next.archive };
}

function readingsOf(sides: OldAndNew<Fetched>): OldAndNew<Reading> {
  const readingOf = ({ trust, sha256, findings }: Fetched) => ({ trust, sha256, findings });
  return { old: sides.old && readingOf(sides.old), new: readingOf(sides.new) };
}

function decode(entry: Uint8Array): ComparisonResult {
  const bytes = asBuffer(entry);
  const split = bytes.indexOf(LF);
  return {
    readings: JSON.parse(bytes.toString("utf8", 0, split)),
    comparison: JSON.parse(bytes.toString("utf8", split)),
  };
}

/** A time-out or a hash mismatch may not happen next time, so such a result is not cached. */
function isCacheable({ readings, comparison }: ComparisonResult): boolean {
  const hashesMatch = [readings.old, readings.new].every((reading) => reading?.trust !== "mismatched");
  return hashesMatch && !comparison.contents.notChecked.some(({ retryable }) => retryable);
}
