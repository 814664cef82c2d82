import { createHash } from "node:crypto";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { Parser } from "tar/parse";
import type { ReadEntry } from "tar/read-entry";
import { codeOf, messageOf, WheelwatchError } from "../model/errors.js";
import { limit, limitError } from "../model/limits.js";
import type { RepositoryFile } from "../model/repository.js";
import type { RepositoryApi } from "./api.js";
import type { BlobEntry } from "./tree.js";

const SUBJECT = "the repository";
const SHA1_LENGTH = 40;

/** Streams a commit's archive, and yields the wanted files whose bytes match what was committed. */
export function readTarball(
  api: RepositoryApi,
  commit: string,
  wanted: ReadonlyMap<string, BlobEntry>,
): AsyncIterable<RepositoryFile> {
  return api.stream(
    {
      route: "GET /repos/{owner}/{repo}/tarball/{ref}",
      parameters: { ...api.repo, ref: commit },
      subject: SUBJECT,
      maxBytes: "repositoryArchiveBytes",
      maxSeconds: "downloadSeconds",
    },
    ({ chunks }) => extract(inflate(chunks), wanted),
  );
}

async function* inflate(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  // The callback can be empty, since an error in either stream is thrown in the loop below.
  const blocks: AsyncIterable<Buffer> = pipeline(Readable.from(chunks), createGunzip({ chunkSize: 64_000 }), () => {});
  let size = 0;
  try {
    for await (const block of blocks) {
      size += block.length;
      if (size > limit("repositoryArchiveBytes")) throw limitError("repositoryArchiveBytes", SUBJECT);
      yield block;
    }
  } catch (error) {
    throw codeOf(error)?.startsWith("Z_") ? damaged(error) : error;
  }
}

async function* extract(
  blocks: AsyncIterable<Buffer>,
  wanted: ReadonlyMap<string, BlobEntry>,
): AsyncGenerator<RepositoryFile> {
  const ready: RepositoryFile[] = [];
  let failure: unknown;
  const parser = new Parser({ strict: true }).on("error", (error: unknown) => (failure ??= error));
  parser.on("entry", (entry: ReadEntry) => {
    // Everything sits under one root folder.
    const blob = wanted.get(entry.path.slice(entry.path.indexOf("/") + 1));
    // Turning every line ending into CRLF can double a file, but no more.
    if (!blob || entry.type !== "File" || entry.size > 2 * blob.size) return entry.resume();
    const parts: Buffer[] = [];
    entry.on("end", () => {
      const bytes = asCommitted(Buffer.concat(parts), blob.sha);
      if (bytes) ready.push({ path: blob.path, bytes });
    });
    entry.on("data", (part: Buffer) => parts.push(part));
  });

  for await (const block of blocks) {
    parser.write(block);
    if (failure) throw damaged(failure);
    yield* ready.splice(0);
  }
}

/** .gitattributes can make an archive rewrite a file. Line endings are put back; any other change gives null. */
function asCommitted(bytes: Buffer, sha: string): Buffer | null {
  const isBlob = (candidate: Buffer): boolean =>
    createHash(sha.length === SHA1_LENGTH ? "sha1" : "sha256")
      .update(`blob ${candidate.length}\0`)
      .update(candidate)
      .digest("hex") === sha;
  if (isBlob(bytes)) return bytes;
  const withLineFeeds = Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
  return isBlob(withLineFeeds) ? withLineFeeds : null;
}

function damaged(cause: unknown): WheelwatchError {
  return new WheelwatchError("bad-reply", `the repository's archive is damaged (${messageOf(cause)})`, {
    retryable: true,
  });
}
