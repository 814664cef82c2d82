import { limit, limitError } from "../model/limits.js";
import { badArchive, type Span } from "./bytes.js";

const END_SIGNATURE = Buffer.from("PK\x05\x06", "latin1");
const END_LENGTH = 22;
const LOCATOR_SIGNATURE = 0x07064b50;
const LOCATOR_LENGTH = 20;
const ZIP64_END_SIGNATURE = 0x06064b50;
const ZIP64_END_LENGTH = 56;
const LONGEST_COMMENT = 0xffff;

export interface ZipEnd {
  readonly directory: Span;
  readonly declaredCount: number;
  /** The number of bytes prepended to the archive, which must be added to every recorded offset. */
  readonly shift: number;
  readonly trailingBytes: number;
}

/** The part of a zip file that is sure to hold its end records. */
export function tailOf(size: number): Span {
  return { start: Math.max(0, size - LONGEST_COMMENT - END_LENGTH - LOCATOR_LENGTH - ZIP64_END_LENGTH), end: size };
}

/**
 * Finds the central directory as pip does, by subtracting its size from the end record's position. yauzl uses the
 * recorded count and offset, and would miss entries that pip installs.
 */
export function readZipEnd(tail: Buffer, size: number): ZipEnd {
  const at = tail.length < END_LENGTH ? -1 : tail.lastIndexOf(END_SIGNATURE, tail.length - END_LENGTH);
  if (at < 0) throw badArchive("it is not a zip file, or it is cut short");

  const zip64At = at - LOCATOR_LENGTH - ZIP64_END_LENGTH;
  const isZip64 =
    zip64At >= 0 &&
    tail.readUInt32LE(at - LOCATOR_LENGTH) === LOCATOR_SIGNATURE &&
    tail.readUInt32LE(zip64At) === ZIP64_END_SIGNATURE;
  const zip64Field = (offset: number) => Number(tail.readBigUInt64LE(zip64At + offset));
  const [declaredCount, length, offset] = isZip64
    ? [zip64Field(32), zip64Field(40), zip64Field(48)]
    : [tail.readUInt16LE(at + 10), tail.readUInt32LE(at + 12), tail.readUInt32LE(at + 16)];

  if (declaredCount > limit("archiveMembers")) throw limitError("archiveMembers", "it");
  if (length > limit("directoryBytes")) throw limitError("directoryBytes", "its directory");
  const end = size - tail.length + (isZip64 ? zip64At : at);
  const shift = end - length - offset;
  if (shift < 0) throw badArchive("its zip directory is not where its end record says");
  const trailingBytes = tail.length - at - END_LENGTH - tail.readUInt16LE(at + 20);
  return { directory: { start: end - length, end }, declaredCount, shift, trailingBytes };
}
