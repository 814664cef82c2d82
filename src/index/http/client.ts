import { setTimeout as sleep } from "node:timers/promises";
import { collect } from "../../model/bytes.js";
import { WheelwatchError } from "../../model/errors.js";
import { limit, pastLimit } from "../../model/limits.js";
import type { IndexConfig, Service } from "../config.js";
import { proxyFor } from "../proxy.js";
import { untilAborted } from "./abort.js";
import { authorization, hostOf, isAllowed, resolveLink, UnlistedHostError } from "./access.js";
import { networkError, type ReplyHead } from "./failures.js";
import { Lane } from "./lane.js";
import { createTransport, type RawReply } from "./transport.js";
import { type RequestKind, Watchdog } from "./watchdog.js";

interface HttpRequest {
  /** Decides where the request may go, and with which credentials. */
  readonly service: Service;
  readonly url: URL;
  readonly kind: RequestKind;
  readonly headers: Readonly<Record<string, string>>;
  /** Makes it a POST, which must be safe to repeat. */
  readonly body?: string | undefined;
  readonly signal: AbortSignal | undefined;
}

export interface Reply extends ReplyHead {
  readonly body: AsyncIterable<Buffer>;
}

export interface Http {
  /** Follows redirects, and tries again when the request or `consume` fails in a way that may pass. */
  request<T>(request: HttpRequest, consume: (reply: Reply) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

/** For each origin and kind of request, so that pages never wait behind downloads. */
const CONCURRENT_REQUESTS = 16;
const ATTEMPTS = 3;
/** A server that asks for a longer pause is left to a later run of the whole review. */
const LONGEST_PAUSE_MS = 2_000;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

export function createHttp({ proxy, timing, userAgent }: IndexConfig): Http {
  const transport = createTransport(proxy, timing.connectMs);
  const lanes = new Map<string, Lane>();

  function laneFor(url: URL, kind: RequestKind): Lane {
    const lane = lanes.get(`${kind} ${url.origin}`) ?? new Lane(CONCURRENT_REQUESTS);
    lanes.set(`${kind} ${url.origin}`, lane);
    return lane;
  }

  async function send(request: HttpRequest, url: URL, lane: Lane, { signal }: Watchdog): Promise<RawReply> {
    const headers = { "user-agent": userAgent, ...request.headers, ...authorization(request.service, url) };
    const repliesBefore = lane.replies;
    try {
      const reply = await untilAborted(transport.send({ url, headers, body: request.body, signal }), signal);
      lane.replies += 1;
      // The reader meets any error when it iterates. Until then, one must not end the process.
      reply.body.on("error", () => {});
      return reply;
    } catch (error) {
      request.signal?.throwIfAborted();
      const failure = networkError(url, error, proxyFor(proxy, url) !== null);
      // Nobody has heard from this host for the whole time, so those in line would each wait as long in vain.
      if (failure.code === "timeout" && lane.replies === repliesBefore) lane.turnAway(failure);
      throw failure;
    }
  }

  async function follow<T>(request: HttpRequest, consume: (reply: Reply) => Promise<T>): Promise<T> {
    let { url } = request;
    let spentMs = 0;
    for (let redirects = 0; redirects <= limit("redirects"); redirects++) {
      if (!isAllowed(request.service, url)) throw new UnlistedHostError(request.service, url);
      const lane = laneFor(url, request.kind);
      await lane.enter(request.signal);
      const started = performance.now();
      const watchdog = new Watchdog(url, request.kind, timing, spentMs, request.signal);
      let raw: RawReply | undefined;
      try {
        raw = await send(request, url, lane, watchdog);
        const reply = replyOf(raw, url, request.service, watchdog);
        if (!REDIRECTS.has(reply.status)) return await consume(reply);
        url = locationOf(reply);
      } finally {
        if (raw) release(raw);
        watchdog.stop();
        lane.leave();
        spentMs += performance.now() - started;
      }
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
    close: () => transport.close(),
  };
}

/** Null when there is no point in trying again now. A time-out has taken long enough already. */
function pauseAfter(error: unknown, backoffMs: number): number | null {
  if (!(error instanceof WheelwatchError) || !error.retryable || error.code === "timeout") return null;
  const askedMs = error.retryAfterMs ?? 0;
  return askedMs > LONGEST_PAUSE_MS ? null : askedMs + backoffMs * (0.5 + Math.random());
}

function replyOf({ status, headers, body }: RawReply, url: URL, service: Service, watchdog: Watchdog): Reply {
  async function* chunks(): AsyncGenerator<Buffer> {
    try {
      for await (const chunk of body) {
        watchdog.received(chunk.length);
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

/** A connection is used again when its reply has all arrived, and dropped when more may be coming. */
function release({ body }: RawReply): void {
  if ("complete" in body && body.complete) body.resume();
  else body.destroy();
}

/** The whole body; null as soon as it is longer than `maxBytes`. */
export async function readBody(reply: Reply, maxBytes: number): Promise<Buffer | null> {
  if (Number(reply.header("content-length")) > maxBytes) return null;
  return collect(reply.body, maxBytes);
}
