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
import { type Fields, fieldsOf, isFields, parseJson, textOf } from "../../model/json.js";

interface DocumentRequest {
  readonly service: Service;
  /** Keeps the cached copies of different readers apart. */
  readonly scope: string;
  readonly url: URL;
  readonly accept: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** JSON to post. The reply to it is not cached. */
  readonly body?: string;
  /** Nobody will ask for it again, so it is not cached. */
  readonly isOneOff?: boolean;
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
  /** Only the closing of the connection marked its end, so it may have been cut short. */
  readonly isUnframed: boolean;
}

/** `read` parses the reply. When it throws a retryable error, the request is repeated. */
export type GetDocument = <T>(request: DocumentRequest, read: (document: Document) => T | Promise<T>) => Promise<T>;

interface Copy {
  readonly etag: string | undefined;
  readonly type: string;
  readonly bytes: Buffer;
}

/** The server is asked every time, whatever `max-age` it gave: a cached copy spares only the transfer. */
export function createDocuments(http: Http, store: Store): GetDocument {
  return async (request, read) => {
    const { service, scope, url, accept, body, signal } = request;
    const key = JSON.stringify(["document", scope, url.href, accept]);
    const isCached = body === undefined && !request.isOneOff;
    const cached = isCached ? decodeCopy(await store.get(key)) : null;
    const headers = {
      accept,
      ...request.headers,
      "accept-encoding": "gzip",
      // As pip does, so that a caching proxy on the way revalidates too.
      "cache-control": "max-age=0",
      ...(body !== undefined && { "content-type": "application/json" }),
      ...(cached?.etag && { "if-none-match": cached.etag }),
    };
    const kind = body === undefined ? "document" : "query";
    const { copy, value } = await http.request({ service, url, kind, headers, body, signal }, async (reply) => {
      const copy = reply.status === 304 && cached ? cached : await receive(reply, request);
      const isUnframed = copy !== cached && !reply.header("content-length") && !reply.header("transfer-encoding");
      return { copy, value: await read({ url: reply.url, type: copy.type, text: decodeText(copy.bytes), isUnframed }) };
    });
    if (copy !== cached && copy.etag && isCached) await store.put(key, encodeCopy(copy));
    return value;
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
    throw new WheelwatchError("bad-reply", `${hostOf(reply.url)} sent a compressed reply that does not unpack`, {
      retryable: true,
    });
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

/** Parses a document that must be a JSON object. */
export function jsonIn({ url, text }: Document): Fields {
  const value = parseJson(text);
  if (isFields(value)) return value;
  throw new WheelwatchError("bad-reply", `${hostOf(url)} sent something else in place of JSON`, { retryable: true });
}
