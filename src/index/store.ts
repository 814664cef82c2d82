import { createHash, randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { mkdir, readdir, rename, rm, stat, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { limit } from "../model/limits.js";

/** A cache on disk, which any number of processes may share. The least recently used entries are evicted first. */
export interface Store {
  /** Whether nothing has ever been written to this cache. */
  isNew(): boolean;
  /** Null for an entry that is absent, unreadable or corrupt. */
  get(key: string): Promise<Uint8Array | null>;
  /** Does nothing where the folder cannot be written. */
  put(key: string, bytes: Uint8Array): Promise<void>;
  /** The path of the file with this content, if it was added in this scope and is still intact. */
  findFile(scope: string, sha256: string): Promise<string | null>;
  /** Rejects when reading the chunks fails, or when the folder cannot be written. */
  addFile(scope: string, chunks: AsyncIterable<Uint8Array>): Promise<StoredFile>;
}

export interface StoredFile {
  readonly path: string;
  readonly sha256: string;
}

const LAYOUT = "v1";
const CHECKSUM_BYTES = 32;
const READ_CHUNK_BYTES = 1 << 20;

/** Old entries are evicted each time this share of the cache's size has been written, until that much is free. */
const EVICTION_FRACTION = 0.1;

/** How long each kind of entry is safe from eviction, since another process may still be reading or writing it. */
const IN_USE_MS = { entry: 0, file: 2_000 * limit("comparisonSeconds"), part: 2_000 * limit("silenceSeconds") };

/** Unlike the `fs/promises` versions, these create no `FileHandle`, which adds up over a thousand entries. */
const [readEntry, writeEntry] = [promisify(fs.readFile), promisify(fs.writeFile)];
const NEW_FILE = { flag: "wx", mode: 0o600 };

type Kind = keyof typeof IN_USE_MS;

export function createStore(parent: string, maxBytes: number): Store {
  const folder = join(parent, LAYOUT);
  const pathOf = (kind: Kind, ...key: string[]) =>
    join(folder, `${sha256Of(JSON.stringify(key)).toString("hex")}.${kind}`);
  const makeFolder = () => mkdir(folder, { recursive: true, mode: 0o700 });
  let writtenSinceEviction = Infinity;

  /** Writes a temporary file and renames it, so that no reader sees a half-written entry. */
  async function write(fill: (part: string) => Promise<number>, destination: () => string): Promise<void> {
    const part = pathOf("part", randomUUID());
    try {
      const size = await fill(part);
      await rename(part, destination());
      writtenSinceEviction += size;
    } catch (error) {
      await discard(part);
      throw error;
    }
    if (writtenSinceEviction <= maxBytes * EVICTION_FRACTION) return;
    writtenSinceEviction = 0;
    await evict(folder, maxBytes * (1 - EVICTION_FRACTION));
  }

  return {
    isNew: () => !fs.existsSync(folder),

    async get(key) {
      const path = pathOf("entry", key);
      const stored = await readEntry(path).catch(() => null);
      if (!stored) return null;
      const bytes = stored.subarray(CHECKSUM_BYTES);
      return (await keepIf(sha256Of(bytes).equals(stored.subarray(0, CHECKSUM_BYTES)), path)) ? bytes : null;
    },

    async put(key, bytes) {
      if (bytes.length > maxBytes * (1 - EVICTION_FRACTION)) return;
      const entry = Buffer.concat([sha256Of(bytes), bytes]);
      const fill = (part: string) => writeEntry(part, entry, NEW_FILE).then(() => entry.length);
      const attempt = () => write(fill, () => pathOf("entry", key));
      await attempt()
        .catch(() => makeFolder().then(attempt))
        .catch(() => {});
    },

    async findFile(scope, sha256) {
      const path = pathOf("file", scope, sha256);
      const actual = await digestFile(path, "sha256").catch(() => null);
      return actual !== null && (await keepIf(actual === sha256, path)) ? path : null;
    },

    async addFile(scope, chunks) {
      const hash = createHash("sha256");
      const stored = () => {
        const sha256 = hash.copy().digest("hex");
        return { path: pathOf("file", scope, sha256), sha256 };
      };
      let size = 0;
      async function* hashed() {
        for await (const chunk of chunks) {
          hash.update(chunk);
          size += chunk.length;
          yield chunk;
        }
      }
      await makeFolder();
      await write(
        (part) => writeFile(part, hashed(), NEW_FILE).then(() => size),
        () => stored().path,
      );
      return stored();
    },
  };
}

/** Returns the digest in hex. */
export async function digestFile(path: string, algorithm: string): Promise<string> {
  const hash = createHash(algorithm);
  for await (const chunk of fs.createReadStream(path, { highWaterMark: READ_CHUNK_BYTES })) hash.update(chunk);
  return hash.digest("hex");
}

function sha256Of(content: string | Uint8Array): Buffer {
  return createHash("sha256").update(content).digest();
}

/** Marks an intact entry as just used, and deletes a corrupt one. */
async function keepIf(isIntact: boolean, path: string): Promise<boolean> {
  const now = new Date();
  await (isIntact ? utimes(path, now, now).catch(() => {}) : discard(path));
  return isIntact;
}

async function discard(path: string): Promise<void> {
  await rm(path, { force: true, recursive: true }).catch(() => {});
}

async function evict(folder: string, keepBytes: number): Promise<void> {
  const names = await readdir(folder).catch(() => []);
  const found = await Promise.all(names.map((name) => describe(join(folder, name))));
  const entries = found.filter((entry) => entry !== null).sort((a, b) => a.usedAt - b.usedAt);
  let excess = entries.reduce((sum, { size }) => sum + size, -keepBytes);
  for (const { path, size, inUse } of entries) {
    if (excess <= 0) break;
    if (inUse) continue;
    await discard(path);
    excess -= size;
  }
}

async function describe(path: string) {
  const stats = await stat(path).catch(() => null);
  if (!stats) return null;
  const graceMs = Object.entries(IN_USE_MS).find(([kind]) => path.endsWith(`.${kind}`))?.[1] ?? 0;
  return { path, size: stats.size, usedAt: stats.mtimeMs, inUse: graceMs > 0 && Date.now() - stats.mtimeMs < graceMs };
}
