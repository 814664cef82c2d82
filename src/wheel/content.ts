import { createHash } from "node:crypto";
import type { ArchiveFault } from "../model/distribution.js";
import { limit, limitError } from "../model/limits.js";

export const HEAD_LENGTH = 4096;

/** A member's bytes, whichever way the archive stores them. */
export interface Content {
  readonly size: number;
  read(): Uint8Array | null;
  head(): Uint8Array | null;
  digest(algorithm: string): Uint8Array | null;
}

export interface ArchiveFile {
  readonly path: string;
  readonly executable: boolean;
  readonly content: Content;
}

/** A zip or tar file, before the install paths of its members are worked out. */
export interface Archive {
  readonly files: readonly ArchiveFile[];
  readonly faults: readonly ArchiveFault[];
}

export function digestOf(bytes: Uint8Array, algorithm: string): Uint8Array {
  return createHash(algorithm).update(bytes).digest();
}

export function memoryContent(bytes: Uint8Array): Content {
  return {
    size: bytes.length,
    read: () => (bytes.length > limit("memberBytes") ? null : bytes),
    head: () => bytes.subarray(0, HEAD_LENGTH),
    digest: (algorithm) => digestOf(bytes, algorithm),
  };
}

/** Up to this size the compression ratio is not limited, since ordinary small files can compress a thousandfold. */
const ANY_RATIO_UP_TO = 256_000_000;

export function checkUnpackedSize(unpacked: number, packed: number, most: "unpackedBytes" | "sdistBytes"): void {
  if (unpacked > limit(most)) throw limitError(most, "it");
  if (unpacked > Math.max(ANY_RATIO_UP_TO, packed * limit("inflation"))) throw limitError("inflation", "it");
}
