import { Octokit } from "@octokit/rest";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { z } from "zod";
import { WheelwatchError } from "../model/errors.js";
import { parseJson } from "../model/json.js";
import { createLimiter } from "../model/concurrency.js";
import { type GitHubClient, SILENT } from "./client.js";
import { hasCode } from "./errors.js";
import { type Body, type Call, transfer, type TransferOptions } from "./transfer.js";

/** GitHub allows 100 concurrent requests, shared among all the jobs of one installation. */
const CONCURRENT_REQUESTS = 8;
const RETRY_PAUSES_SECONDS = [0.1, 0.4, 1.5];
const PAGE_SIZE = 100;

type Reply = Promise<{ readonly data: unknown }>;
type ListEndpoint = ((parameters: never) => Reply) & Pick<Octokit["rest"]["pulls"]["listFiles"], "endpoint">;

export interface RawResponse {
  readonly headers: Body["headers"];
  readonly bytes: Buffer;
}

/**
 * One job's access to GitHub's API. Octokit supplies the endpoints and pagination, but this class sends each request,
 * with our own limits and retry rules. Failures are `WheelwatchError`s.
 */
export class RepositoryApi {
  /** The parameters that name the repository. */
  readonly repo: { readonly owner: string; readonly repo: string };
  /** Use these through `get`, `list` and `write`, which check the reply. */
  readonly rest: Octokit["rest"];
  readonly request: Octokit["request"];
  readonly #paginate: Octokit["paginate"];
  readonly #client: GitHubClient;
  readonly #options: TransferOptions;
  readonly #limiter = createLimiter(CONCURRENT_REQUESTS);
  #rateLimit: unknown;

  constructor(
    client: GitHubClient,
    { owner, repo }: RepositoryApi["repo"],
    { signal, secondMs = 1000 }: Partial<TransferOptions> = {},
  ) {
    this.repo = { owner, repo };
    this.#client = client;
    this.#options = { signal, secondMs };
    const octokit = new Octokit({ log: SILENT });
    octokit.hook.wrap("request", (_send, options) => {
      // The URL stays relative, since the client has the API's address and the credentials.
      const { method, url, body } = octokit.request.endpoint.parse({ ...options, baseUrl: "" });
      return this.#json(method, url, body);
    });
    this.rest = octokit.rest;
    this.request = octokit.request;
    this.#paginate = octokit.paginate;
  }

  get<T>(send: () => Reply, schema: z.ZodType<T>): Promise<T> {
    return this.retrying(async () => checked((await send()).data, schema));
  }

  /** Stops at the first short page, since the `Link` header can point to pages that are empty. */
  async list<Endpoint extends ListEndpoint, T>(
    endpoint: Endpoint,
    parameters: Omit<NonNullable<Parameters<Endpoint>[0]>, "owner" | "repo">,
    schema: z.ZodType<T[]>,
    most: number,
  ): Promise<T[]> {
    const first = endpoint.endpoint.merge({ ...this.repo, ...parameters, per_page: PAGE_SIZE, baseUrl: "" });
    const iterator = this.#paginate.iterator({ ...first, url: first.url ?? "" })[Symbol.asyncIterator]();
    const rows: T[] = [];
    while (rows.length < most) {
      // The iterator moves on only after a reply, so a retry asks for the same page.
      const page = await this.retrying(() => iterator.next());
      const more = page.done ? [] : checked(page.value.data, schema);
      rows.push(...more);
      if (more.length < PAGE_SIZE) break;
    }
    return rows;
  }

  /** A file's exact bytes, which Octokit's own endpoints would decode as text. */
  download(call: Call): Promise<RawResponse> {
    return this.retrying(() => this.#readWhole(call));
  }

  /** A write is never retried, since it may have taken effect even though it failed. */
  async write<T>(send: () => Reply, schema: z.ZodType<T>): Promise<T> {
    return checked((await send()).data, schema);
  }

  /** A stream is never retried. After a rate limit no more requests are sent, since continuing risks a ban. */
  async *stream<T>(call: Call, consume: (body: Body) => AsyncIterable<T>): AsyncGenerator<T> {
    if (this.#rateLimit) throw this.#rateLimit;
    try {
      yield* transfer(this.#client, call, this.#options, consume);
    } catch (error) {
      if (hasCode(error, "rate-limited")) this.#rateLimit = error;
      throw error;
    }
  }

  /** Retries a step that is safe to repeat, so that one bad reply does not fail the whole job. */
  async retrying<T>(step: (tries: number) => Promise<T>): Promise<T> {
    for (let tries = 0; ; tries++) {
      try {
        return await step(tries);
      } catch (error) {
        await this.recover(error, tries);
      }
    }
  }

  /** Pauses before the next try after a transient error. Otherwise it rethrows, and leaves any retry to the queue. */
  async recover(error: unknown, tries: number): Promise<void> {
    const pause = RETRY_PAUSES_SECONDS[tries];
    const isTransient =
      hasCode(error, "unreachable", "bad-reply") && error.retryable && error.retryAfterMs === undefined;
    if (!isTransient || pause === undefined) throw error;
    await this.pause(pause * (0.5 + Math.random()));
  }

  async #json(method: string, url: string, body: unknown) {
    const { headers, bytes } = await this.#readWhole({
      route: `${method} ${url}`,
      parameters: body === undefined ? {} : { data: body },
      subject: "GitHub's reply",
      maxBytes: "apiReplyBytes",
      maxSeconds: "requestSeconds",
    });
    const data = parseJson(bytes.toString());
    // Octokit would take such a reply for an empty page.
    if (method === "GET" && !(data && typeof data === "object")) throw undocumented();
    // Only the query is taken from a link to another page, so the token goes to no host but the configured one.
    const link = String(headers.link ?? "").replaceAll(/<[^>?]*/g, () => `<${url.split("?")[0]}`);
    // The paginator parses the reply's address for its page number, and needs it to be absolute.
    return { status: 200, url: `https://github.invalid${url}`, headers: { link }, data };
  }

  #readWhole(call: Call): Promise<RawResponse> {
    return this.#limiter(async () => {
      let headers: Body["headers"] = {};
      const chunks = this.stream(call, (body) => {
        headers = body.headers;
        return body.chunks;
      });
      const bytes = await buffer(chunks);
      return { headers, bytes };
    });
  }

  async pause(seconds: number): Promise<void> {
    const { signal, secondMs } = this.#options;
    await sleep(seconds * secondMs, undefined, { signal }).catch(() => signal?.throwIfAborted());
  }
}

function checked<T>(data: unknown, schema: z.ZodType<T>): T {
  const reply = schema.safeParse(data);
  if (reply.success) return reply.data;
  throw undocumented(reply.error.issues[0]?.path.join("."));
}

function undocumented(field?: string): WheelwatchError {
  const message = `GitHub's reply is not as documented${field ? `, at ${field}` : ""}`;
  return new WheelwatchError("bad-reply", message, { retryable: true });
}
