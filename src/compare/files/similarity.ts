/** The number of a file's bytes in each distinct chunk, by hash. A chunk is a line, or 64 bytes of a longer line. */
export type Chunks = ReadonlyMap<number, number>;

const MAX_CHUNK_BYTES = 64;
const LF = 0x0a;
const CR = 0x0d;

export function chunksOf(bytes: Uint8Array): Chunks {
  const chunks = new Map<number, number>();
  let hash = 0;
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    if (byte === CR && bytes[at + 1] === LF) continue;
    hash = Math.imul(hash ^ byte, 0x01000193) + 1;
    if (++length === MAX_CHUNK_BYTES || byte === LF || at === bytes.length - 1) {
      // Thirty bits keep the key a small integer, which a Map handles fastest.
      const key = hash >> 2;
      chunks.set(key, (chunks.get(key) ?? 0) + length);
      hash = length = 0;
    }
  }
  return chunks;
}

export function sharedBytes(a: Chunks, b: Chunks): number {
  const [fewer, more] = a.size < b.size ? [a, b] : [b, a];
  let shared = 0;
  fewer.forEach((bytes, key) => (shared += Math.min(bytes, more.get(key) ?? 0)));
  return shared;
}
