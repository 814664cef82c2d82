import { type LimitName, limit, limitError, pastLimit } from "../model/limits.js";
import { Watchdog } from "../model/watchdog.js";
import type { GitHubClient, GitHubReply } from "./client.js";
import { githubError } from "./errors.js";

export interface Call {
  readonly route: string;
  readonly parameters: Readonly<Record<string, unknown>>;
  /** What is asked for, as the subject of an error's message. */
  readonly subject: string;
  readonly maxBytes: LimitName;
  readonly maxSeconds: LimitName;
}

export interface TransferOptions {
  readonly signal?: AbortSignal | undefined;
  /** How long a second lasts, in milliseconds, for every time-out and pause. */
  readonly secondMs: number;
}

export interface Body {
  readonly headers: GitHubReply["headers"];
  readonly chunks: AsyncIterable<Uint8Array>;
}

/**
 * Sends one request with limits on its size and time, which Octokit lacks. The body comes as exact bytes, since
 * Octokit would decode any file as UTF-8, and take a reply that was cut short for an empty one.
 */
export async function* transfer<T>(
  client: GitHubClient,
  call: Call,
  options: TransferOptions,
  consume: (body: Body) => AsyncIterable<T>,
): AsyncGenerator<T> {
  const timeout = (name: LimitName) => ({
    ms: limit(name) * options.secondMs,
    message: `GitHub is ${pastLimit(name)}`,
  });
  const watchdog = new Watchdog(timeout(call.maxSeconds), timeout("silenceSeconds"), options.signal);
  try {
    options.signal?.throwIfAborted();
    const request = { signal: watchdog.signal, parseSuccessResponseBody: false };
    // Passing the signal is not enough: Probot gets its token in a request that never sees it.
    const reply = await waitFor(watchdog, client.request(call.route, { ...call.parameters, request }));
    yield* consume({ headers: reply.headers, chunks: chunksOf(reply, call, watchdog) });
  } finally {
    watchdog.stop();
    // This closes the connection of a body that was not read to its end.
    watchdog.abort();
  }
}

async function* chunksOf({ data, headers }: GitHubReply, call: Call, watchdog: Watchdog): AsyncGenerator<Uint8Array> {
  if (Number(headers["content-length"]) > limit(call.maxBytes)) throw limitError(call.maxBytes, call.subject);
  if (!isStream(data)) return;
  const reader = data.getReader();
  let size = 0;
  const read = () => waitFor(watchdog, reader.read());
  for (let next = await read(); !next.done; next = await read()) {
    size += next.value.length;
    if (size > limit(call.maxBytes)) throw limitError(call.maxBytes, call.subject);
    yield next.value;
  }
}

function isStream(data: unknown): data is ReadableStream<Uint8Array> {
  return typeof data === "object" && data !== null && "getReader" in data;
}

function waitFor<T>(watchdog: Watchdog, step: Promise<T>): Promise<T> {
  return watchdog.wait(step.catch((error: unknown) => Promise.reject(githubError(error))));
}
