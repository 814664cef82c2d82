import { setTimeout as sleep } from "node:timers/promises";
import type { Dispatcher } from "undici";
import { collect } from "../../model/bytes.js";
import { createLimiter, type Limiter, untilAborted } from "../../model/concurrency.js";
import { WheelwatchError } from "../../model/errors.js";
import { limit, pastLimit } from "../../model/limits.js";
import { memoize } from "../../model/memo.js";
import { Watchdog } from "../../model/watchdog.js";
import type { IndexConfig, Service, Timing } from "../config.js";
import { openDispatcher, proxyFor } from "../proxy.js";
import { authorization, hostOf, isAllowed, resolveLink, UnlistedHostError } from "./access.js";
import { networkError, type ReplyHead } from "./failures.js";

interface HttpRequest {
  /** Decides where the request may go, and with which credentials. */
  readonly service: Service;
  readonly url: URL;
  readonly kind: "document" | "query" | "download";
  readonly headers: Readonly<Record<string, string>>;
  /** A request with a body is a POST, and must be safe to repeat. */
  readonly body?: string | undefined;
  readonly signal: AbortSignal | undefined;
}

export interface Reply extends ReplyHead {
  readonly body: AsyncIterable<Buffer>;
}

export interface Http {
  /** Follows redirects, and tries again when the request or `consume` fails for a temporary reason. */
  request<T>(request: HttpRequest, consume: (reply: Reply) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

type RawReply = Dispatcher.ResponseData;

/** Each origin has a queue for each kind of request, so that pages never wait behind downloads. */
interface RequestQueue {
  readonly inTurn: Limiter;
  /** How many replies have begun, which tells a dead host from a slow one. */
  replies: number;
}

const CONCURRENT_REQUESTS = 16;
const ATTEMPTS = 3;
/** A server that asks for a longer pause is left to a later run of the whole review. */
const LONGEST_PAUSE_MS = 2_000;
/** Silence ends only after this many bytes. Otherwise a server could keep a download open by sending a trickle. */
const PROGRESS_BYTES = 8_192;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

export function createHttp({ proxy, timing, userAgent }: IndexConfig): Http {
  let opened: Promise<Dispatcher> | undefined;
  const queueFor = memoize((_key: string): RequestQueue => ({
    inTurn: createLimiter(CONCURRENT_REQUESTS),
    replies: 0,
  }));

  async function send(request: HttpRequest, url: URL, queue: RequestQueue, { signal }: Watchdog): Promise<RawReply> {
    const headers = { "user-agent": userAgent, ...request.headers, ...authorization(request.service, url) };
    const { body = null } = request;
    const target = { origin: url.origin, path: url.pathname + url.search, method: body === null ? "GET" : "POST" };
    const repliesBefore = queue.replies;
    const dispatcher = await (opened ??= openDispatcher(proxy, timing.connectMs));
    try {
      // undici does not look at the signal while it is still connecting.
      const reply = await untilAborted(dispatcher.request({ ...target, headers, body, signal }), signal);
      queue.replies += 1;
      // An error on the body reaches the caller when it reads. This listener keeps an earlier one from ending the
      // process.
      reply.body.on("error", () => {});
      return reply;
    } catch (error) {
      request.signal?.throwIfAborted();
      const failure = networkError(url, error, proxyFor(proxy, url) !== null);
      // This host answered no request in all that time, so the queued ones would only time out in turn.
      if (failure.code === "timeout" && queue.replies === repliesBefore) queue.inTurn.rejectWaiting(failure);
      throw failure;
    }
  }

  async function follow<T>(request: HttpRequest, consume: (reply: Reply) => Promise<T>): Promise<T> {
    let { url } = request;
    let spentMs = 0;
    for (let redirects = 0; redirects <= limit("redirects"); redirects++) {
      if (!isAllowed(request.service, url)) throw new UnlistedHostError(request.service, url);
      const queue = queueFor(`${request.kind} ${url.origin}`);
      const outcome = await queue.inTurn(async () => {
        const started = performance.now();
        const watchdog = startWatchdog(request, url, timing, spentMs);
        let raw: RawReply | undefined;
        try {
          raw = await send(request, url, queue, watchdog);
          const reply = replyOf(raw, url, request.service, watchdog);
          return REDIRECTS.has(reply.status) ? locationOf(reply) : { result: await consume(reply) };
        } finally {
          // This closes the connection only when more of the reply is on its way.
          raw?.body.destroy();
          watchdog.stop();
          spentMs += performance.now() - started;
        }
      }, request.signal);
      if ("result" in outcome) return outcome.result;
      url = outcome;
    }
    throw new WheelwatchError("limit", `${hostOf(request.url)} keeps redirecting, ${pastLimit("redirects")}`);
  }

  return {
    async request(request, consume) {
      for (let attempt = 1; ; attempt++) {
        try {
          return await follow(request, consume);
        } catch (error) {
          const pauseMs = attempt < ATTEMPTS ? pauseAfter(error, timing.backoffMs * 3 ** (attempt - 1)) : null;
          if (pauseMs === null) throw error;
          await untilAborted(sleep(pauseMs), request.signal);
        }
      }
    },
    close: async () => (await opened)?.destroy(),
  };
}

/** `spentMs` is the time that earlier redirects of the same request took. */
function startWatchdog({ kind, signal }: HttpRequest, url: URL, timing: Timing, spentMs: number): Watchdog {
  const deadline = kind === "download" ? "downloadSeconds" : "requestSeconds";
  const deadlineMs = kind === "download" ? timing.downloadMs : timing.requestMs;
  const silence = kind === "query" ? "querySeconds" : "silenceSeconds";
  const silenceMs = (timing.silenceMs * limit(silence)) / limit("silenceSeconds");
  const watchdog = new Watchdog(
    { ms: Math.max(deadlineMs - spentMs, 1), message: `${hostOf(url)} was slow, ${pastLimit(deadline)}` },
    { ms: silenceMs, message: `${hostOf(url)} stalled, ${pastLimit(silence)}` },
    signal,
  );
  watchdog.restartSilence();
  return watchdog;
}

/** Null when there is no point in trying again now. A time-out has taken long enough already. */
function pauseAfter(error: unknown, backoffMs: number): number | null {
  if (!(error instanceof WheelwatchError) || !error.retryable || error.code === "timeout") return null;
  const askedMs = error.retryAfterMs ?? 0;
  return askedMs > LONGEST_PAUSE_MS ? null : askedMs + backoffMs * (0.5 + Math.random());
}

function replyOf(
  { statusCode: status, headers, body }: RawReply,
  url: URL,
  service: Service,
  watchdog: Watchdog,
): Reply {
  async function* chunks(): AsyncGenerator<Buffer> {
    let bytesSinceRestart = 0;
    try {
      for await (const chunk of body) {
        bytesSinceRestart += chunk.length;
        if (bytesSinceRestart >= PROGRESS_BYTES) {
          bytesSinceRestart = 0;
          watchdog.restartSilence();
        }
        yield chunk;
      }
    } catch (error) {
      if (!watchdog.signal.aborted) throw networkError(url, error);
    }
    // A reply with no stated length ends without an error when it is cut off.
    watchdog.signal.throwIfAborted();
  }
  const header = (name: string) => [headers[name]].flat()[0];
  return { url, status, authorized: service.credentials.has(url.origin), header, body: chunks() };
}

function locationOf(reply: Reply): URL {
  const location = reply.header("location");
  const url = location === undefined ? null : resolveLink(location, reply.url);
  if (!url) throw new WheelwatchError("bad-reply", `${hostOf(reply.url)} sent a redirect with no usable address`);
  return url;
}

/** The whole body; null as soon as it is longer than `maxBytes`. */
export async function readBody(reply: Reply, maxBytes: number): Promise<Buffer | null> {
  if (Number(reply.header("content-length")) > maxBytes) return null;
  return collect(reply.body, maxBytes);
}
