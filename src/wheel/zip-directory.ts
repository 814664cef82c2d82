import { isAscii } from "node:buffer";
import yauzl from "yauzl";
import { messageOf } from "../model/errors.js";
import { limit, limitError } from "../model/limits.js";
import { badArchive, type Span } from "./bytes.js";
import { END_LENGTH, END_SIGNATURE, type ZipEnd } from "./zip-end.js";

const UTF8_NAME = 0x800;

export interface ZipEntry {
  readonly path: string;
  readonly rawName: Buffer;
  /** Another name, from an extra field that only some installers honour. */
  readonly hasSecondName: boolean;
  readonly flags: number;
  readonly method: number;
  readonly crc: number;
  readonly size: number;
  readonly compressedSize: number;
  readonly mode: number;
  /** From its local header to the next one, or to the directory. */
  readonly span: Span;
}

/** Every entry that the directory holds, in its order, whatever count the archive declares. */
export function readZipDirectory(directory: Buffer, end: ZipEnd): ZipEntry[] {
  const entries = listEntries(directory);
  const starts = entries.map((entry) => entry.relativeOffsetOfLocalHeader + end.shift).sort((a, b) => a - b);
  const ends = new Map(starts.map((start, index) => [start, starts[index + 1] ?? end.directory.start]));
  if (ends.size < entries.length) throw badArchive("its entries overlap");

  return entries.map((entry) => {
    const { generalPurposeBitFlag: flags, fileNameRaw: rawName, extraFields } = entry;
    const start = entry.relativeOffsetOfLocalHeader + end.shift;
    const path = decodeName(flags, rawName, []);
    return {
      path,
      rawName,
      hasSecondName: extraFields.length > 0 && decodeName(flags, rawName, extraFields) !== path,
      flags,
      method: entry.compressionMethod,
      crc: entry.crc32,
      size: entry.uncompressedSize,
      compressedSize: entry.compressedSize,
      mode: entry.externalFileAttributes >>> 16,
      span: { start, end: Math.min(ends.get(start) ?? start, end.directory.start) },
    };
  });
}

/** As Python's zipfile does: backslashes stay, and a NUL ends the name. */
function decodeName(flags: number, raw: Buffer, extraFields: yauzl.ExtraField[]): string {
  // CP437 and UTF-8 agree on ASCII, and the latter is far quicker to decode.
  const name = yauzl.getFileNameLowLevel(isAscii(raw) ? flags | UTF8_NAME : flags, raw, extraFields, true);
  return name.includes("\0") ? name.slice(0, name.indexOf("\0")) : name;
}

/** Answers at once, so that yauzl lists a directory without a trip round the event loop for each entry. */
class MemoryReader extends yauzl.RandomAccessReader {
  readonly #bytes: Buffer;

  constructor(bytes: Buffer) {
    super();
    this.#bytes = bytes;
  }

  override read(
    target: Buffer,
    offset: number,
    length: number,
    position: number,
    done: (error: Error | null, bytesRead?: number) => void,
  ): void {
    const bytes = this.#bytes.subarray(position, position + length);
    target.set(bytes, offset);
    done(null, bytes.length);
  }
}

function listEntries(directory: Buffer): yauzl.Entry[] {
  const bytes = Buffer.concat([directory, Buffer.alloc(20), END_SIGNATURE, Buffer.alloc(END_LENGTH - 4)]);
  const options = { lazyEntries: true, decodeStrings: false, autoClose: false, validateEntrySizes: false };
  const entries: yauzl.Entry[] = [];
  const fail = (error: unknown) => {
    throw badArchive(`its zip directory is damaged (${messageOf(error)})`, error);
  };
  yauzl.fromRandomAccessReader(new MemoryReader(bytes), bytes.length, options, (error, zip) => {
    if (error) fail(error);
    zip.entryCount = Infinity;
    zip.on("entry", (entry: yauzl.Entry) => entries.push(entry)).on("error", fail);
    while (Number(zip.readEntryCursor) < directory.length) {
      if (entries.length === limit("archiveMembers")) throw limitError("archiveMembers", "it");
      zip.readEntry();
    }
  });
  return entries;
}
