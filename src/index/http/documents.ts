import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { asBuffer } from "../../model/bytes.js";
import { codeOf, WheelwatchError } from "../../model/errors.js";
import { limit, limitError } from "../../model/limits.js";
import type { Sentence } from "../../model/text.js";
import { decodeText } from "../../python/encoding.js";
import type { Service } from "../config.js";
import type { Store } from "../store.js";
import { hostOf } from "./access.js";
import { type Http, readBody, type Reply } from "./client.js";
import { statusError } from "./failures.js";
import { fieldsOf, parseJson, textOf } from "../../model/json.js";

interface DocumentRequest {
  readonly service: Service;
  /** Keeps the cached copies of different readers apart. */
  readonly scope: string;
  readonly url: URL;
  readonly accept: string;
  /** JSON to post. The reply to it is not cached. */
  readonly body?: string;
  readonly limit: "indexPageBytes" | "apiReplyBytes";
  /** What is asked for, as a noun phrase. */
  readonly subject: Sentence;
  readonly signal: AbortSignal | undefined;
}

export interface Document {
  /** After any redirects. */
  readonly url: URL;
  /** In lower case, without parameters. */
  readonly type: string;
  readonly text: string;
}

export type GetDocument = (request: DocumentRequest) => Promise<Document>;

interface Copy {
  readonly etag: string | undefined;
  readonly type: string;
  readonly bytes: Buffer;
}

/** The server is asked every time, whatever `max-age` it gave: a cached copy spares only the transfer. */
export function createDocuments(http: Http, store: Store): GetDocument {
  return async (request) => {
    const { service, scope, url, accept, body, signal } = request;
    const key = JSON.stringify(["document", scope, url.href, accept]);
    const cached = body === undefined ? decodeCopy(await store.get(key)) : null;
    const headers = {
      accept,
      "accept-encoding": "gzip",
      // As pip does, so that a caching proxy on the way revalidates too.
      "cache-control": "max-age=0",
      ...(body !== undefined && { "content-type": "application/json" }),
      ...(cached?.etag && { "if-none-match": cached.etag }),
    };
    const answer = await http.request({ service, url, kind: "document", headers, body, signal }, async (reply) => ({
      url: reply.url,
      copy: reply.status === 304 && cached ? cached : await receive(reply, request),
    }));
    const { copy } = answer;
    if (copy !== cached && copy.etag && body === undefined) await store.put(key, encodeCopy(copy));
    return { url: answer.url, type: copy.type, text: decodeText(copy.bytes) };
  };
}

async function receive(reply: Reply, request: DocumentRequest): Promise<Copy> {
  if (reply.status !== 200) throw statusError(reply, request.subject);
  const bytes = await readUnpacked(reply, request.limit, request.subject);
  const [type = ""] = (reply.header("content-type") ?? "").split(";");
  return { etag: reply.header("etag"), type: type.trim().toLowerCase(), bytes };
}

/** The whole body, unpacked if it came compressed. */
export async function readUnpacked(reply: Reply, most: DocumentRequest["limit"], subject: Sentence): Promise<Buffer> {
  const sent = await readBody(reply, limit(most));
  const isPacked = /gzip/i.test(reply.header("content-encoding") ?? "");
  const bytes = sent && isPacked ? await inflate(sent, limit(most), reply) : sent;
  if (!bytes) throw limitError(most, `the reply of ${hostOf(reply.url)} for ${subject}`);
  return bytes;
}

async function inflate(bytes: Buffer, maxOutputLength: number, reply: Reply): Promise<Buffer | null> {
  try {
    return await promisify(gunzip)(bytes, { maxOutputLength, chunkSize: 1 << 18 });
  } catch (error) {
    if (codeOf(error) === "ERR_BUFFER_TOO_LARGE") return null;
    throw new WheelwatchError("bad-reply", `${hostOf(reply.url)} sent a compressed reply that does not unpack`);
  }
}

function encodeCopy({ etag, type, bytes }: Copy): Buffer {
  return Buffer.concat([Buffer.from(`${JSON.stringify({ etag, type })}\n`), bytes]);
}

function decodeCopy(stored: Uint8Array | null): Copy | null {
  if (!stored) return null;
  const buffer = asBuffer(stored);
  const end = buffer.indexOf("\n");
  const { etag, type } = fieldsOf(parseJson(buffer.toString("utf8", 0, end)));
  return { etag: textOf(etag), type: textOf(type) ?? "", bytes: buffer.subarray(end + 1) };
}
