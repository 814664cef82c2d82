import { hostOf } from "../index/http/access.js";
import { type Http, readBody, type Reply } from "../index/http/client.js";
import { readUnpacked } from "../index/http/documents.js";
import { statusError } from "../index/http/failures.js";
import type { Store } from "../index/store.js";
import { WheelwatchError } from "../model/errors.js";
import { limit, limitError } from "../model/limits.js";
import { memoize } from "../model/memo.js";
import type { ReviewToken } from "../model/source.js";
import type { SourceApi } from "./config.js";
import { RateLimit } from "./rate-limit.js";

/** Each process has one client, which remembers what is left of each rate limit. */
export interface SourceClient {
  readonly url: string;
  /** Call this once for each review, then call the returned function to open a session for each package. */
  forReview(token: ReviewToken | undefined, signal: AbortSignal | undefined): () => Session;
}

/** The requests for one package. */
export interface Session {
  /** Null when the resource does not exist. `read` must return null for a reply that is not what was asked for. */
  get<T>(path: string, read: (answer: ApiReply) => T | null, options?: RequestOptions): Promise<T | null>;
  /** How many more requests are allowed. A cached reply counts too, so that the cache never changes a result. */
  requestsLeft(): number;
}

interface RequestOptions {
  /** The path identifies its content by a hash, so the reply is cached permanently. */
  readonly immutable?: boolean;
  readonly raw?: boolean;
}

export interface ApiReply {
  readonly bytes: Uint8Array;
  readonly hasNextPage: boolean;
}

const SUBJECT = "the package's source";
const ERROR_BYTES = 65_536;
/** An empty repository answers 409, a commit that does not exist 422, and a repository that was taken down 451. */
const NOT_FOUND_STATUSES = new Set([404, 409, 410, 422, 451]);
const NO_TOKEN = "Set `WHEELWATCH_SOURCE_TOKEN`, since GitHub allows only 60 requests an hour without a token.";
/** The share of a rate limit that is kept for comments and check runs, when those are written with the same token. */
const SHARE_FOR_COMMENTS = 0.3;
/** After this many requests, a review leaves a further share to the reviews of other pull requests. */
const LARGE_REVIEW_REQUESTS = 200;
const SHARE_FOR_OTHER_REVIEWS = 0.2;

interface Caller {
  readonly rateLimit: RateLimit;
  readonly reserve: number;
  token(): Promise<string | undefined>;
}

export function createSourceClient(api: SourceApi, http: Http, store: Store): SourceClient {
  const service = { url: api.url, credentials: new Map(), fileHosts: [] };
  const anonymous: Caller = { rateLimit: new RateLimit(NO_TOKEN), reserve: 0, token: async () => undefined };
  const dedicated: Caller = { rateLimit: new RateLimit(), reserve: 0, token: async () => api.token };
  const rateLimitOf = memoize((_account: string) => new RateLimit());

  function callerFor(token: ReviewToken | undefined): Caller {
    if (api.token) return dedicated;
    if (!token || !api.isOwnHost) return anonymous;
    return { rateLimit: rateLimitOf(token.account), reserve: SHARE_FOR_COMMENTS, token: () => token.get() };
  }

  function openSession(firstCaller: Caller, review: { requests: number }, signal: AbortSignal | undefined): Session {
    let caller = firstCaller;
    let left = limit("sourceRequests");

    async function send(url: URL, raw: boolean): Promise<ApiReply | null> {
      const { rateLimit, reserve } = caller;
      await rateLimit.takeTurn(
        reserve + (review.requests++ < LARGE_REVIEW_REQUESTS ? 0 : SHARE_FOR_OTHER_REVIEWS),
        signal,
      );
      const token = await caller.token();
      const headers = {
        accept: raw ? "application/vnd.github.raw+json" : "application/vnd.github+json",
        "accept-encoding": "gzip",
        ...(token && { authorization: `Bearer ${token}` }),
      };
      const answer = await http.request({ service, url, kind: "document", headers, signal }, async (reply) => {
        if (reply.url.href !== url.href) left -= 1;
        rateLimit.observe(reply, reply.status === 403 ? String(await readBody(reply, ERROR_BYTES)) : "");
        return token && (reply.status === 401 || reply.status === 403) ? "refused" : receive(reply);
      });
      if (answer !== "refused") return answer;
      // An organisation with an IP allow list refuses other people's tokens, and lets anyone read without one.
      caller = anonymous;
      left -= 1;
      return send(url, raw);
    }

    return {
      requestsLeft: () => left,
      async get(path, read, { immutable = false, raw = false } = {}) {
        if (left <= 0) throw limitError("sourceRequests", "reading it");
        left -= 1;
        const url = new URL(path, api.url);
        const key = JSON.stringify(["source", url.href]);
        const stored = immutable ? await store.get(key) : null;
        const answer = stored ? { bytes: stored, hasNextPage: false } : await send(url, raw);
        if (!answer) return null;
        const value = read(answer);
        if (value === null) {
          const message = `${hostOf(url)} sent something else in place of ${SUBJECT}`;
          throw new WheelwatchError("bad-reply", message, { retryable: true });
        }
        if (immutable && !stored) await store.put(key, answer.bytes);
        return value;
      },
    };
  }

  return {
    url: api.url,
    forReview(token, signal) {
      const review = { requests: 0 };
      return () => openSession(callerFor(token), review, signal);
    },
  };
}

async function receive(reply: Reply): Promise<ApiReply | null> {
  if (NOT_FOUND_STATUSES.has(reply.status)) return null;
  if (reply.status !== 200) throw statusError(reply, SUBJECT);
  const bytes = await readUnpacked(reply, "apiReplyBytes", SUBJECT);
  return { bytes, hasNextPage: /rel="next"/.test(reply.header("link") ?? "") };
}
