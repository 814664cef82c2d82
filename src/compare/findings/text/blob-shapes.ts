/** "About 10 kB" of source text. */
export const BLOB_LENGTH = 9_000;

interface Blob {
  readonly start: number;
  readonly length: number;
  /** A noun phrase: "base64 text". */
  readonly encoding: string;
  /** The data without the quotes, commas and line breaks that its layout adds. */
  readonly payload: string;
  /** It begins or is laid out like a picture, a certificate, a list of digests or a protobuf descriptor. */
  readonly familiar: boolean;
}

/** A stretch of pieces with only layout between them. */
interface Run {
  readonly start: number;
  end: number;
  readonly pieces: string[];
}

// Patterns here say `x{24}x*`, since `x{24,}` overflows the engine's stack on a line of megabytes.
export function findBlobs(text: string): Blob[] {
  const runs = (looksLike: (sample: string) => boolean, piece: RegExp, glue: RegExp) =>
    hasStretch(text, looksLike) ? runsOf(text, piece, glue) : [];
  const escaped = runs(looksEscaped, /\\(?:(?:x|u00)[\da-f]{2}|[0-3][0-7]{2})/gi, /^.{0,32}$/);
  const numbers = runs(looksNumeric, /\b(?:0x[\da-f]{1,2}|\d{1,3})\b/gi, /^(,|\)\+chr\(|)$/);
  const dense = runs(looksDense, /(?<![!-~])[!-~]{24}[!-~]*/g, /^.{0,24}$/);
  return withoutOverlaps([
    ...escaped.flatMap((run) => escapedBlob(run, text) ?? []),
    ...numbers.flatMap((run) => numberBlob(run) ?? []),
    ...dense.flatMap((run) => denseBlob(run) ?? []),
  ]);
}

const SAMPLE = 300;
const STRIDE = (BLOB_LENGTH - SAMPLE) / 2;

/** Every blob covers two samples in a row, so nearly all files are cleared by reading a fraction of them. */
function hasStretch(text: string, looksLike: (sample: string) => boolean): boolean {
  let inRow = 0;
  for (let at = 0; at < text.length && inRow < 2; at += STRIDE)
    inRow = looksLike(text.slice(at, at + SAMPLE)) ? inRow + 1 : 0;
  return inRow === 2;
}

const looksEscaped = (sample: string) => sample.split("\\").length > 8;
const looksNumeric = (sample: string) => share(sample, /[^\s\d,a-fxchr()+]+/gi) > 0.95;
const looksDense = (sample: string) => share(sample, /(?<!\S)\S{1,23}(?!\S)/g) > 0.7;

/** The long runs of `piece` whose gaps, without their whitespace, match `glue`. */
function runsOf(text: string, piece: RegExp, glue: RegExp): Run[] {
  const runs: Run[] = [];
  let run: Run | undefined;
  for (const { 0: match, index } of text.matchAll(piece)) {
    if (!run || !isGlue(text.slice(run.end, index), glue)) {
      if (run && run.end - run.start >= BLOB_LENGTH) runs.push(run);
      run = { start: index, end: index, pieces: [] };
    }
    run.pieces.push(match);
    run.end = index + match.length;
  }
  if (run && run.end - run.start >= BLOB_LENGTH) runs.push(run);
  return runs;
}

function isGlue(gap: string, glue: RegExp): boolean {
  return gap === "" || (gap.length < SAMPLE && glue.test(gap.replaceAll(/\s+/g, "")));
}

const FAMILIAR_START = /^.{0,200}?(iVBORw0KGgo|\/9j\/|R0lGOD|d09GM|d09GR|PHN2Zy|AAABAA|data:(image|font)\/|MII[A-Z])/;
const DIGEST_LENGTHS = new Set([32, 40, 56, 64, 96, 128]);

function denseBlob({ start, end, pieces }: Run): Blob | null {
  const length = end - start;
  const whole = pieces.join("");
  const words = pieces.flatMap((piece) => piece.match(/[\w+/=-]{24}[\w+/=-]*/g) ?? []);
  const payload = words.join("");
  const isPlain = payload.length >= Math.max(BLOB_LENGTH, whole.length * 0.8);
  const encoding = isPlain
    ? alphabetOf(payload, words)
    : whole.length >= BLOB_LENGTH && isScrambled(whole) && "encoded";
  if (!encoding) return null;
  const isDigests = encoding === "hexadecimal" && isListOfDigests(pieces, words);
  const familiar = isDigests || FAMILIAR_START.test(whole);
  return { start, length, encoding: `${encoding} text`, payload: isPlain ? payload : whole, familiar };
}

function alphabetOf(payload: string, words: readonly string[]): string | null {
  if (share(payload, /[^\da-f]+/gi) > 0.98) return "hexadecimal";
  if (share(payload, /[^A-Z2-7]+/g) > 0.99 && share(payload, /\D+/g) > 0.02) return "base32";
  return isScrambled(payload) || words.some(({ length }) => length >= BLOB_LENGTH) ? "base64" : null;
}

function isListOfDigests(pieces: readonly string[], words: readonly string[]): boolean {
  const digests = words.filter(({ length }) => DIGEST_LENGTHS.has(length)).length;
  return digests > words.length * 0.9 && pieces.filter((piece) => /[,:]/.test(piece)).length > pieces.length / 2;
}

/** The share of a text that is left without `rest`. */
function share(text: string, rest: RegExp): number {
  const sample = text.slice(0, 100_000);
  return sample.replaceAll(rest, "").length / sample.length;
}

/** Encoded bytes jump between capitals, small letters and the rest far more often than names or minified code do. */
function isScrambled(text: string): boolean {
  const sample = text.slice(0, 100_000);
  const jumps = sample.match(/[A-Z]+|[a-z]+|\d+|[^A-Za-z\d]+/g)?.length ?? 0;
  return jumps > sample.length * 0.48 && share(sample, /[^A-Z]+/g) > 0.18 && share(sample, /[^a-z]+/g) > 0.15;
}

/** Bytes written as numbers. Tables of states and widths are mostly small numbers, and other tables pass 255. */
function numberBlob({ start, end, pieces }: Run): Blob | null {
  const values = pieces.map(Number);
  const printable = values.filter((value) => value >= 32).length;
  const isBytes = values.length >= BLOB_LENGTH / 6 && values.every((value) => value < 256);
  if (!isBytes || printable < values.length * 0.7) return null;
  return { start, length: end - start, encoding: "bytes written as numbers", payload: values.join(), familiar: false };
}

function escapedBlob({ start, end, pieces }: Run, text: string): Blob | null {
  const payload = pieces.join("");
  if (payload.length < (end - start) * 0.5) return null;
  const familiar = /\.proto|\\x89PNG|GIF8|JFIF/.test(text.slice(Math.max(0, start - 200), start + 200));
  const isDescriptor = text.includes("google.protobuf") && /AddSerializedFile\(|serialized_pb=/.test(text);
  return { start, length: end - start, encoding: "escaped bytes", payload, familiar: familiar || isDescriptor };
}

function withoutOverlaps(blobs: readonly Blob[]): Blob[] {
  let covered = 0;
  return blobs
    .toSorted((a, b) => a.start - b.start)
    .filter(({ start, length }) => {
      const isClear = start >= covered;
      covered = Math.max(covered, start + length);
      return isClear;
    });
}
