/** The minimum length of a blob, which is about 10 kB of source text. */
export const BLOB_LENGTH = 9_000;

interface Blob {
  readonly start: number;
  readonly length: number;
  /** A noun phrase: "base64 text". */
  readonly encoding: string;
  /** The data without the quotes, commas and line breaks that its layout adds. */
  readonly payload: string;
  /** Whether it looks like a picture, a certificate, a list of digests or a protobuf descriptor. */
  readonly familiar: boolean;
}

/** A sequence of matches with only separators, such as quotes and commas, between them. */
interface Run {
  readonly start: number;
  end: number;
  readonly pieces: string[];
}

// These patterns use `x{24}x*`, since `x{24,}` overflows the regex engine's stack on a line of megabytes.
export function findBlobs(text: string): Blob[] {
  const runs = (looksLike: (sample: string) => boolean, piece: RegExp, separator: RegExp) =>
    hasMatchingSamples(text, looksLike) ? runsOf(text, piece, separator) : [];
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

/** Any blob spans two consecutive samples, so nearly all files are ruled out by reading a fraction of their text. */
function hasMatchingSamples(text: string, looksLike: (sample: string) => boolean): boolean {
  let inRow = 0;
  for (let at = 0; at < text.length && inRow < 2; at += STRIDE)
    inRow = looksLike(text.slice(at, at + SAMPLE)) ? inRow + 1 : 0;
  return inRow === 2;
}

const looksEscaped = (sample: string) => sample.split("\\").length > 8;
const looksNumeric = (sample: string) => share(sample, /[^\s\d,a-fxchr()+]+/gi) > 0.95;
const looksDense = (sample: string) => share(sample, /(?<!\S)\S{1,23}(?!\S)/g) > 0.7;

/** The long runs of `piece` in which every gap matches `separator` once its whitespace is removed. */
function runsOf(text: string, piece: RegExp, separator: RegExp): Run[] {
  const runs: Run[] = [];
  let run: Run | undefined;
  for (const { 0: match, index } of text.matchAll(piece)) {
    if (!run || !isSeparator(text.slice(run.end, index), separator)) {
      if (run && run.end - run.start >= BLOB_LENGTH) runs.push(run);
      run = { start: index, end: index, pieces: [] };
    }
    run.pieces.push(match);
    run.end = index + match.length;
  }
  if (run && run.end - run.start >= BLOB_LENGTH) runs.push(run);
  return runs;
}

function isSeparator(gap: string, separator: RegExp): boolean {
  return gap === "" || (gap.length < SAMPLE && separator.test(gap.replaceAll(/\s+/g, "")));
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

/** The fraction of a text that remains when the matches of `rest` are removed. */
function share(text: string, rest: RegExp): number {
  const sample = text.slice(0, 100_000);
  return sample.replaceAll(rest, "").length / sample.length;
}

/**
 * Encoded data switches between upper case, lower case and other characters far more often than code, even minified.
 */
function isScrambled(text: string): boolean {
  const sample = text.slice(0, 100_000);
  const jumps = sample.match(/[A-Z]+|[a-z]+|\d+|[^A-Za-z\d]+/g)?.length ?? 0;
  return jumps > sample.length * 0.48 && share(sample, /[^A-Z]+/g) > 0.18 && share(sample, /[^a-z]+/g) > 0.15;
}

/** Detects bytes written as numbers. State and width tables have mostly small values, and other tables exceed 255. */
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
