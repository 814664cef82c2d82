import { WheelwatchError } from "../../model/errors.js";
import { quote } from "../../model/text.js";
import type { RangeReader, RemoteFile } from "../catalog.js";
import type { Index } from "../config.js";
import { hostOf } from "../http/access.js";
import { type Http, readBody, type Reply } from "../http/client.js";

interface Part {
  readonly bytes: Buffer;
  readonly size: number;
}

/** Asks only for single, explicit ranges inside the file, and never sends HEAD: servers get the other forms wrong. */
export async function openRanges(
  http: Http,
  file: RemoteFile,
  index: Index,
  signal: AbortSignal | undefined,
): Promise<RangeReader | null> {
  const sha256s = file.stated.map(({ digests }) =>
    digests.filter(({ algorithm }) => algorithm === "sha256").map(({ hex }) => hex),
  );
  const [first = [], ...others] = sha256s.filter((digests) => digests.length > 0);
  // The index and the lock disagree, and only the whole file can show which is wrong.
  if (others.some((digests) => !first.some((hex) => digests.includes(hex)))) return null;

  const listed = new URL(file.url);
  let direct = listed;
  let etag: string | undefined;

  function ask(url: URL, start: number, end: number, size: number | undefined): Promise<Part> {
    const headers = { range: `bytes=${start}-${end - 1}`, "accept-encoding": "identity" };
    return http.request({ service: index, url, kind: "download", headers, signal }, async (reply) => {
      const part = await checkedPart(reply, start, end, size);
      if (part) etag ??= reply.header("etag");
      // A different ETag means that the file was replaced between two reads.
      if (!part || reply.header("etag") !== etag) {
        throw new WheelwatchError("bad-reply", `${hostOf(reply.url)} does not serve ranges of ${quote(file.filename)}`);
      }
      direct = reply.url;
      return part;
    });
  }

  async function read(start: number, end: number, size: number): Promise<Uint8Array> {
    if (!(start >= 0 && start <= end && end <= size)) {
      throw new WheelwatchError("bad-archive", `${quote(file.filename)} points to bytes outside itself`);
    }
    if (start === end) return new Uint8Array();
    const url = direct;
    // Reusing the redirect's target saves a request. That signed URL can expire, so the listed one is the fallback.
    const part = await ask(url, start, end, size).catch((error: unknown) => {
      if (url.href === listed.href || !isRefusal(error)) throw error;
      return ask(listed, start, end, size);
    });
    return part.bytes;
  }

  try {
    const size = file.size ?? (await ask(listed, 0, 1, undefined)).size;
    return { size, read: (start, end) => read(start, end, size) };
  } catch (error) {
    if (isRefusal(error)) return null;
    throw error;
  }
}

function isRefusal(error: unknown): boolean {
  return error instanceof WheelwatchError && error.code !== "timeout";
}

/** Null unless the status, the Content-Range and the length are all exactly what was asked for. */
async function checkedPart(
  reply: Reply,
  start: number,
  end: number,
  expectedSize: number | undefined,
): Promise<Part | null> {
  const [, range, total] = /^bytes (\d+-\d+)\/(\d{1,15})$/i.exec(reply.header("content-range") ?? "") ?? [];
  const size = Number(total);
  if (reply.status !== 206 || range !== `${start}-${end - 1}` || size !== (expectedSize ?? size)) return null;
  const bytes = await readBody(reply, end - start);
  return bytes?.length === end - start ? { bytes, size } : null;
}
