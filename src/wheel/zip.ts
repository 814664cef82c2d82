import type { ArchiveFault } from "../model/distribution.js";
import { plural } from "../model/text.js";
import { badArchive, type ByteSource } from "./bytes.js";
import { type Archive, checkUnpackedSize } from "./content.js";
import { ZipContent } from "./zip-content.js";
import { IS_IN_ZIP64_FIELD, readZipDirectory, type ZipEntry } from "./zip-directory.js";
import { readZipEnd, tailOf, type ZipEnd } from "./zip-end.js";

const LOCAL_SIGNATURE = 0x04034b50;
const LOCAL_LENGTH = 30;
const SIZES_FOLLOW_DATA = 0x8;
const LONGEST_DATA_DESCRIPTOR = 24;

export function readZip(source: ByteSource): Archive {
  const tail = tailOf(source.size);
  const end = readZipEnd(required(source.slice(tail.start, tail.end)), source.size);
  const entries = readZipDirectory(required(source.slice(end.directory.start, end.directory.end)), end);
  const unpacked = entries.reduce((sum, { size }) => sum + size, 0);
  checkUnpackedSize(unpacked, source.size, "unpackedBytes");

  const faults = hiddenEntryFaults(entries, end);
  const cacheUsage = { kept: 0 };
  const files = entries.flatMap((entry) => {
    const dataStart = locateData(source, entry, faults);
    if (entry.path.endsWith("/")) return [];
    const content = new ZipContent(source, entry, dataStart, cacheUsage);
    return { path: entry.path, executable: (entry.mode & 0o111) !== 0, content };
  });
  return { files, faults };
}

function required(bytes: Buffer | null): Buffer {
  if (!bytes) throw badArchive("its zip directory was not fetched");
  return bytes;
}

function hiddenEntryFaults(entries: readonly ZipEntry[], end: ZipEnd): ArchiveFault[] {
  const leadingBytes = entries.reduce((first, { span }) => Math.min(first, span.start), end.directory.start);
  const details = [
    // Old zip writers let the 16-bit count wrap around.
    ![entries.length, entries.length & 0xffff].includes(end.declaredCount) &&
      `it declares ${plural(end.declaredCount, "entry", "entries")} and holds ${entries.length}`,
    leadingBytes > 0 && `${plural(leadingBytes, "byte")} stand before its first entry`,
    end.trailingBytes > 0 && `${plural(end.trailingBytes, "byte")} follow its end record`,
  ];
  return details.filter((detail) => detail !== false).map((detail) => ({ kind: "hidden-entries", detail }));
}

/**
 * The offset of an entry's data, or null when it was not fetched. pip trusts the central directory and uv trusts the
 * local header, so the two must agree.
 */
function locateData(source: ByteSource, entry: ZipEntry, faults: ArchiveFault[]): number | null {
  const { path, span, compressedSize } = entry;
  if (entry.hasSecondName) faults.push({ kind: "header-mismatch", path, detail: "an extra field gives another name" });
  if (span.start + LOCAL_LENGTH + compressedSize > span.end) throw badArchive("its entries overlap");

  const header = source.slice(span.start, span.start + LOCAL_LENGTH);
  if (!header) return null;
  if (header.readUInt32LE(0) !== LOCAL_SIGNATURE) throw badArchive("an entry is not where its directory says");
  const nameEnd = span.start + LOCAL_LENGTH + header.readUInt16LE(26);
  const dataStart = nameEnd + header.readUInt16LE(28);
  const unusedBytes = span.end - dataStart - compressedSize;
  if (unusedBytes < 0) throw badArchive("its entries overlap");

  const field = mismatchedField(entry, header, source.slice(span.start + LOCAL_LENGTH, nameEnd));
  if (field) faults.push({ kind: "header-mismatch", path, detail: `its two headers give different ${field}` });
  if (unusedBytes > LONGEST_DATA_DESCRIPTOR) {
    faults.push({ kind: "hidden-entries", path, detail: `${plural(unusedBytes, "byte")} after it belong to no entry` });
  }
  return dataStart;
}

function mismatchedField(entry: ZipEntry, header: Buffer, name: Buffer | null): string | null {
  if (name && !name.equals(entry.rawName)) return "names";
  if (header.readUInt16LE(8) !== entry.method) return "compression methods";
  if (header.readUInt16LE(6) & SIZES_FOLLOW_DATA) return null;
  const agrees = (offset: number, size: number) => [size, IS_IN_ZIP64_FIELD].includes(header.readUInt32LE(offset));
  if (!agrees(18, entry.compressedSize) || !agrees(22, entry.size)) return "sizes";
  return header.readUInt32LE(14) === entry.crc ? null : "checksums";
}
