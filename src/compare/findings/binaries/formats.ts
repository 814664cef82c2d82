import { asBuffer } from "../../../model/bytes.js";

/** A file format, as detected from the file's first bytes. */
export interface Format {
  /** The name with its article, as in "an ELF binary". */
  readonly name: string;
  /** `native` is machine code whose header does not show whether it is a program or a library. */
  readonly role: "program" | "native" | "bytecode" | "archive";
}

const ARCHIVES = [
  ["504b0304", "a zip archive"],
  ["1f8b08", "gzip data"],
  ["fd377a585a00", "xz data"],
  ["28b52ffd", "zstd data"],
  ["377abcaf271c", "a 7z archive"],
] as const;

export function formatOf(head: Uint8Array): Format | null {
  if (head.length < 20) return null;
  const bytes = asBuffer(head);
  return elf(bytes) ?? portableExecutable(bytes) ?? machO(bytes) ?? bytecode(bytes) ?? archive(bytes);
}

function elf(bytes: Buffer): Format | null {
  if (bytes.toString("latin1", 0, 4) !== "\x7fELF") return null;
  const type = bytes[5] === 2 ? bytes.readUInt16BE(16) : bytes.readUInt16LE(16);
  // A position-independent program has the same type as a library.
  return { name: "an ELF binary", role: type === 2 ? "program" : "native" };
}

function portableExecutable(bytes: Buffer): Format | null {
  if (bytes.length < 64 || bytes.toString("latin1", 0, 2) !== "MZ") return null;
  const at = bytes.readUInt32LE(60);
  // The PE header may lie past the bytes that were read. A NUL then rules out text that begins with "MZ".
  const isPe = at + 24 > bytes.length ? bytes.includes(0) : bytes.toString("latin1", at, at + 4) === "PE\0\0";
  if (!isPe) return null;
  const flags = at + 24 > bytes.length ? 0 : bytes.readUInt16LE(at + 22);
  const [isImage, isDll] = [(flags & 0x2) !== 0, (flags & 0x2000) !== 0];
  return { name: "a Windows binary", role: isImage && !isDll ? "program" : "native" };
}

function machO(bytes: Buffer): Format | null {
  const name = "a Mach-O binary";
  const magic = bytes.readUInt32BE(0);
  // Java classes have the magic number of universal binaries, but a version of 45 or more in place of the slice count.
  if (magic === 0xcafebabe || magic === 0xcafebabf) return bytes.readUInt32BE(4) < 45 ? { name, role: "native" } : null;
  const isLittleEndian = magic === 0xcefaedfe || magic === 0xcffaedfe;
  if (!isLittleEndian && magic !== 0xfeedface && magic !== 0xfeedfacf) return null;
  const type = isLittleEndian ? bytes.readUInt32LE(12) : bytes.readUInt32BE(12);
  return { name, role: type === 2 ? "program" : "native" };
}

function bytecode(bytes: Buffer): Format | null {
  const version = bytes.readUInt16LE(0);
  const isPython3 = version >= 3000 && version < 4000 && bytes.readUInt16BE(2) === 0x0d0a;
  return isPython3 && bytes.includes(0) ? { name: "Python bytecode", role: "bytecode" } : null;
}

function archive(bytes: Buffer): Format | null {
  const start = bytes.toString("hex", 0, 8);
  const name = ARCHIVES.find(([magic]) => start.startsWith(magic))?.[1];
  return name ? { name, role: "archive" } : null;
}
