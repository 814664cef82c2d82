import type { IncomingMessage, ServerResponse } from "node:http";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import type { PackedPage } from "./render-worker.js";

const CACHE_SECONDS = 3_600;

interface PlainReply {
  readonly status: number;
  readonly text: string;
  readonly headers?: Readonly<Record<string, string>>;
}

export type Reply = PlainReply | { readonly page: PackedPage; readonly cacheable: boolean };

const RETRY_SOON = { "retry-after": "30" };

export const REFUSALS = {
  notFound: { status: 404, text: "Not found" },
  method: { status: 405, text: "Method not allowed", headers: { allow: "GET, HEAD" } },
  changed: {
    status: 409,
    text: "The index now serves other bytes under these file names: they no longer have the sha256 that was reviewed. Do not rely on that review.",
  },
  fault: { status: 500, text: "The diff could not be made. The server's log says why." },
  outage: {
    status: 503,
    text: "The package index could not be reached, or did not answer in time. Try again in a minute.",
    headers: RETRY_SOON,
  },
  busy: { status: 503, text: "The server is busy with other diffs. Try again in a minute.", headers: RETRY_SOON },
} as const satisfies Record<string, PlainReply>;

/** Anyone who has a link can open it, so it must reach neither other sites nor search engines. */
function guardHeaders(contentSecurityPolicy: string): Record<string, string> {
  return {
    "content-security-policy": `${contentSecurityPolicy}; frame-ancestors 'none'`,
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "x-robots-tag": "noindex, nofollow",
  };
}

export async function send(reply: Reply, request: IncomingMessage, response: ServerResponse): Promise<void> {
  if ("text" in reply) return sendPlain(reply, response);
  const compressed = acceptsGzip(request.headers["accept-encoding"] ?? "");
  const body = compressed ? reply.page.gzip : await promisify(gunzip)(reply.page.gzip);
  response.writeHead(200, {
    ...guardHeaders(reply.page.contentSecurityPolicy),
    ...(compressed && { "content-encoding": "gzip" }),
    "content-type": "text/html; charset=utf-8",
    "content-length": body.length,
    "cache-control": reply.cacheable ? `public, max-age=${CACHE_SECONDS}` : "no-store",
    vary: "accept-encoding",
  });
  response.end(body);
}

function sendPlain({ status, text, headers }: PlainReply, response: ServerResponse): void {
  response.writeHead(status, {
    ...guardHeaders("default-src 'none'"),
    ...headers,
    "content-type": "text/plain; charset=utf-8",
    "cache-control": "no-store",
  });
  response.end(`${text}\n`);
}

function acceptsGzip(header: string): boolean {
  return header.split(",").some((entry) => {
    const [coding, weight = "q=1"] = entry.split(";").map((part) => part.trim().toLowerCase());
    return coding === "gzip" && Number(weight.slice("q=".length)) > 0;
  });
}
