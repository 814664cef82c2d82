/** Wraps the bytes in a Buffer without copying. A Buffer sent from another thread arrives as a plain Uint8Array. */
export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Joins the chunks, or returns null as soon as their size exceeds `mostBytes`. */
export async function collect(chunks: AsyncIterable<Uint8Array>, mostBytes: number): Promise<Buffer | null> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > mostBytes) return null;
    parts.push(chunk);
  }
  return Buffer.concat(parts);
}

const SLAB_BYTES = 1 << 22;

/** Returns a function that copies bytes into shared memory, so that they can be sent to threads without more copies. */
export function createSharedCopier(): (bytes: Uint8Array) => Uint8Array {
  let free = new Uint8Array(new SharedArrayBuffer(0));
  return (bytes) => {
    if (bytes.length > free.length) free = new Uint8Array(new SharedArrayBuffer(Math.max(bytes.length, SLAB_BYTES)));
    const shared = free.subarray(0, bytes.length);
    shared.set(bytes);
    free = free.subarray(bytes.length);
    return shared;
  };
}
