import { type LimitName, limit, limitError, pastLimit } from "../model/limits.js";
import { WheelwatchError } from "../model/errors.js";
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
 * One request, within its limits of size and time, of which Octokit has none. The body comes as exact bytes:
 * Octokit would decode any file as UTF-8, and take a reply that was cut short for an empty one.
 */
export async function* transfer<T>(
  client: GitHubClient,
  call: Call,
  options: TransferOptions,
  consume: (body: Body) => AsyncIterable<T>,
): AsyncGenerator<T> {
  const watch = startWatch(call.maxSeconds, options);
  try {
    options.signal?.throwIfAborted();
    const request = { signal: watch.signal, parseSuccessResponseBody: false };
    const reply = await watch.wait(client.request(call.route, { ...call.parameters, request }));
    yield* consume({ headers: reply.headers, chunks: chunksOf(reply, call, watch) });
  } finally {
    watch.stop();
  }
}

async function* chunksOf({ data, headers }: GitHubReply, call: Call, watch: Watch): AsyncGenerator<Uint8Array> {
  if (Number(headers["content-length"]) > limit(call.maxBytes)) throw limitError(call.maxBytes, call.subject);
  if (!isStream(data)) return;
  const reader = data.getReader();
  let size = 0;
  for (let next = await watch.wait(reader.read()); !next.done; next = await watch.wait(reader.read())) {
    size += next.value.length;
    if (size > limit(call.maxBytes)) throw limitError(call.maxBytes, call.subject);
    yield next.value;
  }
}

function isStream(data: unknown): data is ReadableStream<Uint8Array> {
  return typeof data === "object" && data !== null && "getReader" in data;
}

interface Watch {
  readonly signal: AbortSignal;
  /** Waits for GitHub's next move, and gives any failure as our own error. */
  wait<T>(step: Promise<T>): Promise<T>;
  /** Also closes the connection of a body that was not read to its end. */
  stop(): void;
}

function startWatch(maxSeconds: LimitName, { signal: outer, secondMs }: TransferOptions): Watch {
  const controller = new AbortController();
  const { signal } = controller;
  const abandon = (): void => controller.abort(outer?.reason);
  const timeOutAfter = (name: LimitName): NodeJS.Timeout =>
    setTimeout(
      () => {
        controller.abort(new WheelwatchError("timeout", `GitHub is ${pastLimit(name)}`, { retryable: true }));
      },
      limit(name) * secondMs,
    );
  const deadline = timeOutAfter(maxSeconds);
  outer?.addEventListener("abort", abandon);

  return {
    signal,
    // The signal alone would not do: Probot mints its token in a request that never sees it.
    wait: (step) =>
      new Promise((resolve, reject) => {
        const silence = timeOutAfter("silenceSeconds");
        const finish = (): void => {
          clearTimeout(silence);
          signal.removeEventListener("abort", giveUp);
        };
        const giveUp = (): void => {
          finish();
          reject(signal.reason);
        };
        step.then(resolve, (error: unknown) => reject(githubError(error))).finally(finish);
        if (signal.aborted) giveUp();
        else signal.addEventListener("abort", giveUp);
      }),
    stop() {
      clearTimeout(deadline);
      outer?.removeEventListener("abort", abandon);
      controller.abort();
    },
  };
}
