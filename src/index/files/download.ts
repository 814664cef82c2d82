import { createHash } from "node:crypto";
import { WheelwatchError } from "../../model/errors.js";
import { limit, limitError } from "../../model/limits.js";
import { formatBytes, quote } from "../../model/text.js";
import type { Download, RemoteFile } from "../catalog.js";
import type { Index } from "../config.js";
import { createShare } from "../../model/concurrency.js";
import { hostOf } from "../http/access.js";
import type { Http, Reply } from "../http/client.js";
import { statusError } from "../http/failures.js";
import { fieldsOf, parseJson, textOf } from "../../model/json.js";
import type { Store, StoredFile } from "../store.js";
import type { DownloadCache } from "./download-cache.js";
import { verify } from "./verify.js";

export interface DownloadOptions {
  readonly signal?: AbortSignal | undefined;
  /** `total` is undefined when the size is not known. */
  readonly onProgress?: ((filename: string, done: number, total: number | undefined) => void) | undefined;
}

export type Downloader = (file: RemoteFile, index: Index, watchers: DownloadOptions) => Promise<Download>;

/**
 * A file whose size differs from the listed one is still read. Past this many extra bytes, the reply is treated as
 * endless.
 */
const OVERRUN_BYTES = 64_000_000;
/** A zip file's end record starts with this signature, within the file's last `ZIP_TAIL_BYTES`. */
const ZIP_END = "PK\x05\x06";
const ZIP_TAIL_BYTES = 65_557;

export function createDownloader(http: Http, cache: Store, downloads: DownloadCache): Downloader {
  const share = createShare<StoredFile>();

  async function findCached(file: RemoteFile, sha256: string | undefined): Promise<StoredFile | null> {
    const path = sha256 && (await downloads.find(cacheScope(file), sha256));
    return sha256 && path ? { path, sha256 } : null;
  }

  /**
   * When the file's hash is not known beforehand, a cached copy is used only if the server says that it has not
   * changed.
   */
  async function transfer(
    file: RemoteFile,
    index: Index,
    { signal, onProgress }: DownloadOptions,
  ): Promise<StoredFile> {
    const key = JSON.stringify(["download", file.scope, file.url]);
    const last = file.sha256 ? {} : fieldsOf(parseJson(Buffer.from((await cache.get(key)) ?? []).toString()));
    const previous = await findCached(file, textOf(last.sha256));
    const etag = previous && textOf(last.etag);
    const headers = { "accept-encoding": "identity", ...(etag && { "if-none-match": etag }) };
    return downloads.keep((store) =>
      http.request({ service: index, url: new URL(file.url), kind: "download", headers, signal }, async (reply) => {
        if (reply.status === 304 && previous) return previous;
        if (reply.status !== 200) throw statusError(reply, quote(file.filename));
        const stored = await store.addFile(cacheScope(file), checkedChunks(reply, file, onProgress));
        const known = { etag: reply.header("etag"), sha256: stored.sha256 };
        if (known.etag && !file.sha256) await cache.put(key, Buffer.from(JSON.stringify(known)));
        return stored;
      }),
    );
  }

  return async (file, index, watchers) => {
    if ((file.size ?? 0) > limit("downloadBytes")) throw limitError("downloadBytes", quote(file.filename));
    const key = JSON.stringify([cacheScope(file), file.url, file.sha256, file.size]);
    const stored = await share(
      key,
      watchers.signal,
      async (signal) => (await findCached(file, file.sha256)) ?? transfer(file, index, { ...watchers, signal }),
    );
    return verify(file, stored);
  };
}

/** The key includes the file name, so that a lock cannot get another package's cached file by stating its hash. */
function cacheScope({ scope, filename }: RemoteFile): string {
  return `${scope}/${filename}`;
}

async function* checkedChunks(
  reply: Reply,
  { filename, size, sha256 }: RemoteFile,
  onProgress: DownloadOptions["onProgress"],
): AsyncGenerator<Buffer> {
  const announced = Number(reply.header("content-length")) || undefined;
  if ((announced ?? 0) > limit("downloadBytes")) throw limitError("downloadBytes", quote(filename));
  const outage = (what: string) =>
    new WheelwatchError("bad-reply", `${hostOf(reply.url)} ${what}`, { retryable: true });
  const truncation = announced === undefined ? createTruncationCheck(filename, size, sha256) : null;
  let done = 0;
  for await (const chunk of reply.body) {
    if (done === 0 && isWebPage(reply, chunk)) throw outage(`sent a web page in place of ${quote(filename)}`);
    truncation?.add(chunk);
    done += chunk.length;
    if (done > limit("downloadBytes")) throw limitError("downloadBytes", quote(filename));
    if (announced === undefined && size !== undefined && done > size + OVERRUN_BYTES) {
      throw new WheelwatchError(
        "bad-reply",
        `${hostOf(reply.url)} kept sending ${quote(filename)} far past its stated ${formatBytes(size)}`,
      );
    }
    onProgress?.(filename, done, announced ?? size);
    yield chunk;
  }
  if (truncation?.isCutShort()) throw outage(`broke off in the middle of ${quote(filename)}`);
}

/**
 * Detects a web page that was sent in place of the file. Some servers label every file `text/html`, so the content is
 * checked too.
 */
function isWebPage(reply: Reply, start: Buffer): boolean {
  const isTextType = /^(text\/|application\/json)/i.test(reply.header("content-type") ?? "");
  return isTextType && /^\s*[<{]|^[ -~\s]+$/.test(start.toString("utf8", 0, 512).trim());
}

/**
 * A reply with no Content-Length ends without an error when it is cut off, so only the file's content can show that.
 */
function createTruncationCheck(filename: string, size: number | undefined, sha256: string | undefined) {
  const hash = createHash("sha256");
  const tail: Buffer[] = [];
  let [total, inTail] = [0, 0];
  return {
    add(chunk: Buffer): void {
      hash.update(chunk);
      total += chunk.length;
      inTail += chunk.length;
      tail.push(chunk);
      while (inTail - (tail[0]?.length ?? 0) >= ZIP_TAIL_BYTES) inTail -= tail.shift()?.length ?? 0;
    },
    isCutShort(): boolean {
      if (hash.digest("hex") === sha256) return false;
      // A complete zip file that fails its hash is reported as a finding, not retried as a broken download.
      if (/\.(whl|zip)$/i.test(filename)) return !Buffer.concat(tail).includes(ZIP_END);
      return size === undefined ? sha256 !== undefined : total < size;
    },
  };
}
