/** How many of a file's bytes lie in each distinct piece: a line, or 64 bytes of a longer one. Keyed by a hash. */
export type Pieces = ReadonlyMap<number, number>;

const LONGEST_PIECE = 64;
const LF = 0x0a;
const CR = 0x0d;

export function piecesOf(bytes: Uint8Array): Pieces {
  const pieces = new Map<number, number>();
  let hash = 0;
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    if (byte === CR && bytes[at + 1] === LF) continue;
    hash = Math.imul(hash ^ byte, 0x01000193) + 1;
    if (++length === LONGEST_PIECE || byte === LF || at === bytes.length - 1) {
      // Thirty bits keep the key a small integer, which a Map handles fastest.
      const key = hash >> 2;
      pieces.set(key, (pieces.get(key) ?? 0) + length);
      hash = length = 0;
    }
  }
  return pieces;
}

export function sharedBytes(a: Pieces, b: Pieces): number {
  const [fewer, more] = a.size < b.size ? [a, b] : [b, a];
  let shared = 0;
  fewer.forEach((bytes, key) => (shared += Math.min(bytes, more.get(key) ?? 0)));
  return shared;
}
