import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { asBuffer } from "../model/bytes.js";
import { codeOf, WheelwatchError } from "../model/errors.js";

/** From `start` up to but not including `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Chunk {
  readonly start: number;
  readonly bytes: Uint8Array;
}

/** An archive's bytes, or the part of them that was fetched. */
export interface ByteSource {
  readonly size: number;
  readonly partial: boolean;
  /** Null when those bytes were not fetched. */
  slice(start: number, end: number): Buffer | null;
  close(): void;
}

/** Up to this size, reading the whole file at once is faster than a system call for each member. */
const WHOLE_READ_BYTES = 32_000_000;

const CAUSES = new Map([
  ["ENOENT", "there is no such file"],
  ["EACCES", "permission is denied"],
  ["EISDIR", "it is a folder"],
]);

export function fileSource(path: string): ByteSource {
  let descriptor: number | undefined;
  try {
    const opened = (descriptor = openSync(path, "r"));
    const { size } = fstatSync(opened);
    const whole = size <= WHOLE_READ_BYTES ? readSpan(opened, 0, size) : null;
    const slice = (start: number, end: number) => whole?.subarray(start, end) ?? readSpan(opened, start, end);
    return { size, partial: false, slice, close: () => closeSync(opened) };
  } catch (error) {
    if (descriptor !== undefined) closeSync(descriptor);
    const code = codeOf(error) ?? "an unknown error";
    throw new WheelwatchError("not-found", CAUSES.get(code) ?? `reading it failed with ${code}`, { cause: error });
  }
}

function readSpan(descriptor: number, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(end - start);
  let filled = 0;
  for (let count = 1; count > 0 && filled < bytes.length; filled += count) {
    count = readSync(descriptor, bytes, filled, bytes.length - filled, start + filled);
  }
  return bytes.subarray(0, filled);
}

export function sparseSource(size: number, chunks: readonly Chunk[]): ByteSource {
  const runs = mergeAdjacent(chunks);
  const slice = (start: number, end: number) => {
    const run = runs.find((each) => each.start <= start && end <= each.start + each.bytes.length);
    return run ? asBuffer(run.bytes).subarray(start - run.start, end - run.start) : null;
  };
  return { size, partial: true, slice, close: () => undefined };
}

function mergeAdjacent(chunks: readonly Chunk[]): Chunk[] {
  const runs: { start: number; end: number; parts: Uint8Array[] }[] = [];
  for (const { start, bytes } of chunks.toSorted((a, b) => a.start - b.start)) {
    const last = runs.at(-1);
    if (last && start <= last.end) {
      last.parts.push(bytes.subarray(last.end - start));
      last.end = Math.max(last.end, start + bytes.length);
    } else {
      runs.push({ start, end: start + bytes.length, parts: [bytes] });
    }
  }
  return runs.map(({ start, parts }) => ({ start, bytes: (parts.length === 1 && parts[0]) || Buffer.concat(parts) }));
}

export function badArchive(why: string, cause?: unknown): WheelwatchError {
  return new WheelwatchError("bad-archive", why, { cause });
}
