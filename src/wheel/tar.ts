import { Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { Parser } from "tar/parse";
import type { ReadEntry } from "tar/read-entry";
import { messageOf, WheelwatchError } from "../model/errors.js";
import { limit, limitError } from "../model/limits.js";
import { badArchive, type ByteSource } from "./bytes.js";
import { type Archive, type ArchiveFile, checkUnpackedSize, memoryContent } from "./content.js";

const FILE_TYPES = new Set(["File", "OldFile", "ContiguousFile"]);
const LINK_TYPES = new Set(["SymbolicLink", "Link"]);
const BLOCK = 64_000;

/** A tar has no index, so it is unpacked into memory. A link becomes a file whose content is the target's path. */
export async function readTar(source: ByteSource, isGzipped: boolean): Promise<Archive> {
  const files: ArchiveFile[] = [];
  let failure: unknown;
  let entries = 0;
  let unfinished = 0;

  const parser = new Parser({ strict: true }).on("error", (error: unknown) => (failure ??= error));
  parser.on("entry", (entry: ReadEntry) => {
    if (++entries > limit("archiveMembers")) failure ??= limitError("archiveMembers", "it");
    if (entry.size > limit("sdistBytes")) failure ??= limitError("sdistBytes", "it");
    const parts: Buffer[] = LINK_TYPES.has(entry.type) ? [Buffer.from(entry.linkpath ?? "")] : [];
    const isFile = FILE_TYPES.has(entry.type);
    unfinished += 1;
    entry.on("end", () => {
      unfinished -= 1;
      if (!isFile && !LINK_TYPES.has(entry.type)) return;
      const executable = isFile && ((entry.mode ?? 0) & 0o111) !== 0;
      files.push({ path: entry.path, executable, content: memoryContent(Buffer.concat(parts)) });
    });
    entry.on("data", (part: Buffer) => parts.push(part));
  });

  try {
    const packed = Readable.from(blocksOf(source));
    const blocks: AsyncIterable<Buffer> = isGzipped ? packed.pipe(createGunzip({ chunkSize: BLOCK })) : packed;
    let unpacked = 0;
    for await (const block of blocks) {
      // The parser would decompress a second layer by itself, which would bypass the size limit.
      if (unpacked === 0 && isCompressed(block))
        throw badArchive(isGzipped ? "it is compressed twice" : "it is compressed, though its name says otherwise");
      unpacked += block.length;
      checkUnpackedSize(unpacked, source.size, "sdistBytes");
      parser.write(block);
      if (failure) throw failure;
    }
    parser.end();
    if (failure) throw failure;
  } catch (error) {
    if (error instanceof WheelwatchError) throw error;
    throw badArchive(`it is not a whole ${isGzipped ? "gzipped " : ""}tar file (${messageOf(error)})`, error);
  }
  if (unfinished > 0) throw badArchive("it is cut short");
  return { files, faults: [] };
}

function isCompressed(start: Buffer): boolean {
  return ["1f8b", "28b52ffd"].some((magic) => start.toString("hex", 0, 4).startsWith(magic));
}

function* blocksOf(source: ByteSource): Generator<Buffer | null> {
  for (let at = 0; at < source.size; at += BLOCK) yield source.slice(at, Math.min(at + BLOCK, source.size));
}
