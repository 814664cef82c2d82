import { isUtf8 } from "node:buffer";
import { asBuffer } from "../model/bytes.js";

type Decoder = (bytes: Buffer) => string;

const utf8: Decoder = (bytes) => bytes.toString("utf8");
const latin1: Decoder = (bytes) => bytes.toString("latin1");
const utf16le: Decoder = (bytes) => new TextDecoder("utf-16le").decode(bytes);
const utf16be: Decoder = (bytes) => utf16le(Buffer.from(bytes.subarray(0, bytes.length & ~1)).swap16());

/** UTF-32's little-endian mark begins with UTF-16's, so it comes first. */
const BYTE_ORDER_MARKS: readonly (readonly [Buffer, Decoder])[] = [
  [Buffer.of(0xef, 0xbb, 0xbf), utf8],
  [Buffer.of(0xff, 0xfe, 0, 0), (bytes) => utf32(bytes, (at) => bytes.readUInt32LE(at))],
  [Buffer.of(0, 0, 0xfe, 0xff), (bytes) => utf32(bytes, (at) => bytes.readUInt32BE(at))],
  [Buffer.of(0xff, 0xfe), utf16le],
  [Buffer.of(0xfe, 0xff), utf16be],
];

/** Maps Python's name for an encoding to the label that `TextDecoder` expects, where the two differ. */
const WEB_LABELS = new Map([
  ["cp932", "shift_jis"],
  ["cp936", "gbk"],
  ["cp949", "euc-kr"],
  ["cp950", "big5"],
  ["cp874", "windows-874"],
  ["mac-roman", "macintosh"],
  ["mac-cyrillic", "x-mac-cyrillic"],
]);

/** Enough for the two lines that may hold a coding comment. */
const HEAD_BYTES = 4096;
const LONGEST_CHARACTER = 4;

/** Decodes as Python and pip do: by byte order mark, else by coding comment, else as UTF-8, else as Latin-1. */
export function decodeText(bytes: Uint8Array): string {
  const buffer = asBuffer(bytes);
  for (const [mark, decode] of BYTE_ORDER_MARKS) {
    if (mark.equals(buffer.subarray(0, mark.length))) return decode(buffer.subarray(mark.length));
  }
  return (declaredDecoder(buffer) ?? (isUtf8(buffer) ? utf8 : latin1))(buffer);
}

/**
 * Encodes edited text in the same encoding as `original`, or returns null if that is impossible. Node has no encoders
 * for the legacy encodings, so the bytes of each character are taken from the original.
 */
export function encodeLike(text: string, original: Uint8Array): Buffer | null {
  const buffer = asBuffer(original);
  const [mark] = BYTE_ORDER_MARKS.find(([one]) => one.equals(buffer.subarray(0, one.length))) ?? [];
  const decode = mark ? utf8 : (declaredDecoder(buffer) ?? (isUtf8(buffer) ? utf8 : latin1));
  const known = new Map<string, string>();
  for (let start = 0, end = 1; decode !== utf8 && end <= buffer.length; end++) {
    const bytes = buffer.subarray(start, end);
    const character = decode(bytes);
    if (character.includes("\uFFFD") && bytes.length < LONGEST_CHARACTER) continue;
    known.set(character, latin1(bytes));
    start = end;
  }
  const encoded =
    decode === utf8
      ? Buffer.concat([mark ?? Buffer.of(), Buffer.from(text)])
      : Buffer.from(Array.from(text, (character) => known.get(character) ?? character).join(""), "latin1");
  return decodeText(encoded) === text ? encoded : null;
}

/** Reads the coding comment (PEP 263). A comment that is readable as ASCII cannot truthfully declare UTF-16. */
function declaredDecoder(bytes: Buffer): Decoder | null {
  const declared = latin1(bytes.subarray(0, HEAD_BYTES))
    .split(/\r\n?|\n/, 2)
    .map((line) => (/^[ \t\f]*#/.test(line) ? /coding[:=][ \t]*([-\w.]+)/.exec(line)?.[1] : undefined))
    .find((name) => name !== undefined);
  if (declared === undefined) return null;
  const name = declared.toLowerCase().replaceAll("_", "-");
  // `TextDecoder` would treat Latin-1 as windows-1252.
  if (/^(?:latin-?1|l1|iso-?8859-1)$/.test(name)) return latin1;
  try {
    const decoder = new TextDecoder(WEB_LABELS.get(name) ?? name);
    return decoder.encoding.startsWith("utf-") ? null : (encoded) => decoder.decode(encoded);
  } catch {
    return null;
  }
}

function utf32(bytes: Buffer, codePointAt: (offset: number) => number): string {
  const units = Buffer.alloc(bytes.length);
  let length = 0;
  for (let offset = 0; offset + 4 <= bytes.length; offset += 4) {
    const codePoint = codePointAt(offset);
    length += units.write(String.fromCodePoint(codePoint > 0x10ffff ? 0xfffd : codePoint), length, "utf16le");
  }
  return utf16le(units.subarray(0, length));
}
