import type { Catalog, RangeReader, RemoteFile } from "../../index/catalog.js";
import type { Finding } from "../../model/finding.js";
import { limit } from "../../model/limits.js";
import type { Trust } from "../../model/review.js";
import type { Chunk, Span } from "../../wheel/bytes.js";
import type { OldAndNew } from "../../wheel/open-pair.js";
import type { ArchiveInput } from "../../wheel/open.js";
import type { Pool } from "../workers/pool.js";

/** The bytes of the old or the new file, and how far they were verified. */
export interface Fetched {
  readonly archive: ArchiveInput;
  readonly trust: Trust;
  readonly sha256: string | undefined;
  readonly findings: readonly Finding[];
}

export interface Fetcher {
  readonly catalog: Catalog;
  readonly pool: Pool;
  /** A wheel of this size or more is read with HTTP range requests. */
  readonly rangesFrom: number;
}

interface Side {
  readonly file: RemoteFile;
  /** Null once the file is on disk. */
  readonly reader: RangeReader | null;
  readonly fetched: Fetched;
}

/** Downloads both files. For a large wheel, it fetches only the ranges that the comparison will read. */
export async function fetchSides(files: OldAndNew<RemoteFile>, fetcher: Fetcher): Promise<OldAndNew<Fetched>> {
  let [old, next] = await Promise.all([files.old && begin(files.old, fetcher), begin(files.new, fetcher)]);
  while (old?.reader || next.reader) {
    const archives = { old: old?.fetched.archive ?? null, new: next.fetched.archive };
    const plan = await fetcher.pool.run("planRanges", archives);
    if (plan.old.length + plan.new.length === 0) break;
    [old, next] = await Promise.all([old && extend(old, plan.old, fetcher), extend(next, plan.new, fetcher)]);
  }
  return { old: old?.fetched ?? null, new: next.fetched };
}

/** Downloads a small wheel whole. For a larger one, it fetches only the ranges needed to read METADATA. */
export async function fetchForMetadata(file: RemoteFile, fetcher: Fetcher): Promise<Fetched> {
  let side = await begin(file, fetcher);
  while (side.reader) {
    const spans = await fetcher.pool.run("planMetadata", side.fetched.archive);
    if (spans.length === 0) break;
    side = await extend(side, spans, fetcher);
  }
  return side.fetched;
}

async function begin(file: RemoteFile, { catalog, rangesFrom }: Fetcher): Promise<Side> {
  const mayBeLarge = file.filename.endsWith(".whl") && (file.size ?? Infinity) >= rangesFrom;
  const reader = mayBeLarge ? await catalog.openRanges(file) : null;
  if (!reader || reader.size < rangesFrom) return download(file, catalog);
  const archive = { filename: file.filename, size: reader.size, chunks: [] };
  return { file, reader, fetched: { archive, trust: "declared", sha256: file.sha256, findings: [] } };
}

async function download(file: RemoteFile, catalog: Catalog): Promise<Side> {
  const { path, ...known } = await catalog.download(file);
  return { file, reader: null, fetched: { archive: { filename: file.filename, path }, ...known } };
}

async function extend(side: Side, spans: readonly Span[], { catalog }: Fetcher): Promise<Side> {
  const { file, reader, fetched } = side;
  if (!reader || !("chunks" in fetched.archive)) return side;
  const existing = fetched.archive.chunks;
  const total =
    existing.reduce((sum, { bytes }) => sum + bytes.length, 0) +
    spans.reduce((sum, { start, end }) => sum + end - start, 0);
  // When most of the file is needed anyway, a full download costs little more, and can be verified.
  if (total > Math.min(reader.size / 2, limit("rangedBytes"))) return download(file, catalog);

  const read = async ({ start, end }: Span): Promise<Chunk> => ({ start, bytes: await reader.read(start, end) });
  const chunks = await Promise.all(spans.map(read)).catch(() => null);
  if (!chunks) return download(file, catalog);
  return { file, reader, fetched: { ...fetched, archive: { ...fetched.archive, chunks: [...existing, ...chunks] } } };
}
