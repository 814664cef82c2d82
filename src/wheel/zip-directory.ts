import { isAscii } from "node:buffer";
import yauzl from "yauzl";
import { messageOf } from "../model/errors.js";
import { limit, limitError } from "../model/limits.js";
import { badArchive, type Span } from "./bytes.js";
import type { ZipEnd } from "./zip-end.js";

const ENTRY_SIGNATURE = 0x02014b50;
const ENTRY_LENGTH = 46;
const UTF8_NAME = 0x800;
const ZIP64_FIELD = 0x1;
export const IS_IN_ZIP64_FIELD = 0xffffffff;

export interface ZipEntry {
  readonly path: string;
  readonly rawName: Buffer;
  /** Whether an extra field gives a different name, which only some installers honour. */
  readonly hasSecondName: boolean;
  readonly flags: number;
  readonly method: number;
  readonly crc: number;
  readonly size: number;
  readonly compressedSize: number;
  readonly mode: number;
  /** The bytes from the entry's local header to the next local header, or to the central directory. */
  readonly span: Span;
}

/**
 * Reads every entry of the central directory, in order. yauzl's own listing stops at the count that the archive
 * declares, whereas pip keeps reading, so only yauzl's documented helpers for names and extra fields are used.
 */
export function readZipDirectory(directory: Buffer, end: ZipEnd): ZipEntry[] {
  const view = new DataView(directory.buffer, directory.byteOffset, directory.length);
  const entries: ReturnType<typeof readEntry>["entry"][] = [];
  for (let at = 0; at < directory.length;) {
    if (entries.length === limit("archiveMembers")) throw limitError("archiveMembers", "it");
    const { entry, next } = readEntry(directory, view, at, end.shift);
    entries.push(entry);
    at = next;
  }

  let nextStart = Infinity;
  for (const { span } of entries.toSorted((a, b) => b.span.start - a.span.start)) {
    if (span.start === nextStart) throw badArchive("its entries overlap");
    span.end = Math.min(nextStart, end.directory.start);
    nextStart = span.start;
  }
  return entries;
}

/** The offsets are those of a central directory header, in section 4.3.12 of the zip specification. */
function readEntry(directory: Buffer, view: DataView, at: number, shift: number) {
  if (at + ENTRY_LENGTH > directory.length) throw damaged("an entry is cut short");
  if (view.getUint32(at, true) !== ENTRY_SIGNATURE) throw damaged("an entry has the wrong signature");
  const nameEnd = at + ENTRY_LENGTH + view.getUint16(at + 28, true);
  const extraEnd = nameEnd + view.getUint16(at + 30, true);
  const next = extraEnd + view.getUint16(at + 32, true);
  if (next > directory.length) throw damaged("an entry is cut short");

  const flags = view.getUint16(at + 8, true);
  const rawName = directory.subarray(at + ENTRY_LENGTH, nameEnd);
  const fields = extraEnd === nameEnd ? [] : extraFields(directory.subarray(nameEnd, extraEnd));
  const path = decodeName(flags, rawName, []);
  // The ZIP64 field holds the numbers that are too large for the header, in the order in which they are read below.
  const orZip64 = zip64Reader(fields);
  const entry = {
    path,
    rawName,
    hasSecondName: fields.length > 0 && decodeName(flags, rawName, fields) !== path,
    flags,
    method: view.getUint16(at + 10, true),
    crc: view.getUint32(at + 16, true),
    size: orZip64(view.getUint32(at + 24, true)),
    compressedSize: orZip64(view.getUint32(at + 20, true)),
    mode: view.getUint16(at + 40, true),
    span: { start: orZip64(view.getUint32(at + 42, true)) + shift, end: 0 },
  };
  return { entry, next };
}

function extraFields(bytes: Buffer): yauzl.ExtraField[] {
  try {
    return yauzl.parseExtraFields(bytes);
  } catch (error) {
    throw damaged(messageOf(error), error);
  }
}

function zip64Reader(fields: readonly yauzl.ExtraField[]): (headerValue: number) => number {
  let used = 0;
  return (headerValue) => {
    const data = headerValue === IS_IN_ZIP64_FIELD && fields.find(({ id }) => id === ZIP64_FIELD)?.data;
    if (!data) return headerValue;
    if ((used += 8) > data.length) throw damaged("a ZIP64 field is cut short");
    return Number(data.readBigUInt64LE(used - 8));
  };
}

/** Decodes a name as Python's zipfile does: backslashes are kept, and a NUL ends the name. */
function decodeName(flags: number, raw: Buffer, fields: yauzl.ExtraField[]): string {
  // CP437 and UTF-8 agree on ASCII, and the latter is far quicker to decode.
  const name = yauzl.getFileNameLowLevel(isAscii(raw) ? flags | UTF8_NAME : flags, raw, fields, true);
  return name.includes("\0") ? name.slice(0, name.indexOf("\0")) : name;
}

function damaged(why: string, cause?: unknown): Error {
  return badArchive(`its zip directory is damaged (${why})`, cause);
}
