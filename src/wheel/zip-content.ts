import { createHash } from "node:crypto";
import { Readable } from "node:stream";
import { constants, crc32, createInflateRaw, inflateRawSync } from "node:zlib";
import { limit } from "../model/limits.js";
import { quote } from "../model/text.js";
import { badArchive, type ByteSource } from "./bytes.js";
import { type Content, digestOf, HEAD_LENGTH } from "./content.js";
import type { ZipEntry } from "./zip-directory.js";

const STORED = 0;
const DEFLATED = 8;
/** The flags for traditional and for strong encryption. */
const ENCRYPTED = 0x41;
const BLOCK = 1 << 20;
/** Several steps read the same members, so each archive caches up to this many inflated bytes. */
const CACHE_BYTES = 64_000_000;
const SMALL_MEMBER_BYTES = 64_000;

export class ZipContent implements Content {
  readonly entry: ZipEntry;
  readonly #source: ByteSource;
  readonly #dataStart: number | null;
  readonly #cacheUsage: { kept: number };
  #inflated: Uint8Array | undefined;
  #streamedSha256: Uint8Array | undefined;

  constructor(source: ByteSource, entry: ZipEntry, dataStart: number | null, cacheUsage: { kept: number }) {
    this.entry = entry;
    this.#source = source;
    this.#dataStart = dataStart;
    this.#cacheUsage = cacheUsage;
    if (entry.flags & ENCRYPTED) throw this.#fault("is encrypted");
    if (entry.method !== STORED && entry.method !== DEFLATED) {
      throw this.#fault(`is packed with method ${entry.method}; only stored and deflated members are read`);
    }
  }

  get size(): number {
    return this.entry.size;
  }

  get fetched(): boolean {
    return !this.#source.partial || this.#compressedBytes(0, this.entry.compressedSize) !== null;
  }

  read(): Uint8Array | null {
    if (this.#inflated) return this.#inflated;
    const { size, compressedSize, crc } = this.entry;
    const packed =
      Math.max(size, compressedSize) > limit("memberBytes") ? null : this.#compressedBytes(0, compressedSize);
    if (!packed) return null;
    const bytes = this.#unpack(packed, { chunkSize: Math.max(size + 1, constants.Z_MIN_CHUNK) });
    if (bytes.length !== size || crc32(bytes) !== crc) throw this.#damaged();
    if (this.#cacheUsage.kept + size <= CACHE_BYTES) {
      this.#cacheUsage.kept += size;
      this.#inflated = bytes;
    }
    return bytes;
  }

  head(): Uint8Array | null {
    if (this.#inflated || this.size <= SMALL_MEMBER_BYTES) return this.read()?.subarray(0, HEAD_LENGTH) ?? null;
    const packed = this.#compressedBytes(0, Math.min(HEAD_LENGTH, this.entry.compressedSize));
    const start = packed && this.#unpack(packed, { finishFlush: constants.Z_SYNC_FLUSH });
    // Empty deflate blocks could pad the start, to hide what kind of file this is.
    return (start && start.length < HEAD_LENGTH / 2 ? this.read() : start)?.subarray(0, HEAD_LENGTH) ?? null;
  }

  digest(algorithm: string): Uint8Array | null {
    const bytes = this.read();
    if (bytes) return digestOf(bytes, algorithm);
    return (algorithm === "sha256" && this.#streamedSha256) || null;
  }

  /** Equal compressed bytes prove equal content without inflating anything. */
  hasSameCompressedBytes(other: ZipContent): boolean {
    const { method, compressedSize } = this.entry;
    if (method !== other.entry.method || compressedSize !== other.entry.compressedSize) return false;
    for (let start = 0; start < compressedSize; start += BLOCK) {
      const end = Math.min(start + BLOCK, compressedSize);
      const [ours, theirs] = [this.#compressedBytes(start, end), other.#compressedBytes(start, end)];
      if (!ours || !theirs || !ours.equals(theirs)) return false;
    }
    return true;
  }

  /** Computes the sha256 of a member that is too large for memory. */
  async hashByStreaming(): Promise<void> {
    const packed = Readable.from(this.#blocks());
    const hash = createHash("sha256");
    let size = 0;
    try {
      const blocks: AsyncIterable<Buffer> =
        this.entry.method === STORED ? packed : packed.pipe(createInflateRaw({ chunkSize: BLOCK }));
      for await (const block of blocks) {
        size += block.length;
        if (size > this.size) break;
        hash.update(block);
      }
    } catch (error) {
      throw this.#damaged(error);
    } finally {
      packed.destroy();
    }
    if (size !== this.size) throw this.#damaged();
    this.#streamedSha256 = hash.digest();
  }

  *#blocks(): Generator<Buffer | null> {
    const { compressedSize } = this.entry;
    for (let at = 0; at < compressedSize; at += BLOCK)
      yield this.#compressedBytes(at, Math.min(at + BLOCK, compressedSize));
  }

  #compressedBytes(start: number, end: number): Buffer | null {
    return this.#dataStart === null ? null : this.#source.slice(this.#dataStart + start, this.#dataStart + end);
  }

  #unpack(packed: Buffer, options: { chunkSize?: number; finishFlush?: number }): Buffer {
    if (this.entry.method === STORED || packed.length === 0) return packed;
    try {
      return inflateRawSync(packed, { ...options, maxOutputLength: Math.min(this.size, limit("memberBytes")) + 1 });
    } catch (error) {
      throw this.#damaged(error);
    }
  }

  #damaged(cause?: unknown): Error {
    return this.#fault("is damaged: it does not unpack to its recorded size and checksum", cause);
  }

  #fault(what: string, cause?: unknown): Error {
    return badArchive(`${quote(this.entry.path)} ${what}`, cause);
  }
}
