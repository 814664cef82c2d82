import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { z } from "zod";
import { WheelwatchError } from "../model/errors.js";
import { parseJson } from "../model/json.js";
import { createLimiter } from "../review/limiter.js";
import type { GitHubClient } from "./client.js";
import { hasCode } from "./errors.js";
import { type Body, type Call, transfer, type TransferOptions } from "./transfer.js";

/** GitHub allows 100 at once, which the jobs of one installation share. */
const CONCURRENT_REQUESTS = 8;
const RETRY_PAUSES_SECONDS = [0.1, 0.4, 1.5];
const PAGE_SIZE = 100;

type Parameters = Call["parameters"];

export interface Download {
  readonly contentType: string;
  readonly bytes: Buffer;
}

/** One job's use of GitHub. Routes may hold `{owner}` and `{repo}`. Failures are `WheelwatchError`s. */
export class RepositoryApi {
  readonly #client: GitHubClient;
  readonly #repository: Parameters;
  readonly #options: TransferOptions;
  readonly #inTurn = createLimiter(CONCURRENT_REQUESTS);
  #rateLimit: unknown;

  constructor(
    client: GitHubClient,
    { owner, repo }: { readonly owner: string; readonly repo: string },
    { signal, secondMs = 1000 }: Partial<TransferOptions> = {},
  ) {
    this.#client = client;
    this.#repository = { owner, repo };
    this.#options = { signal, secondMs };
  }

  get<T>(route: string, parameters: Parameters, schema: z.ZodType<T>): Promise<T> {
    return this.retrying(() => this.#json(route, parameters, schema));
  }

  /** Stops at the first short page, since `Link` can promise pages that are empty. */
  async list<T>(route: string, parameters: Parameters, page: z.ZodType<T[]>, most: number): Promise<T[]> {
    const rows: T[] = [];
    for (let number = 1; rows.length < most; number++) {
      const more = await this.get(route, { ...parameters, per_page: PAGE_SIZE, page: number }, page);
      rows.push(...more);
      if (more.length < PAGE_SIZE) break;
    }
    return rows;
  }

  download(call: Call): Promise<Download> {
    return this.retrying(() => this.#whole(call));
  }

  /** Tried once, since it may have taken effect although it failed. */
  write<T>(route: string, parameters: Parameters, schema: z.ZodType<T>): Promise<T> {
    return this.#json(route, parameters, schema);
  }

  /** Tried once. After a rate limit nothing more is sent, since carrying on risks a ban. */
  async *stream<T>(call: Call, consume: (body: Body) => AsyncIterable<T>): AsyncGenerator<T> {
    if (this.#rateLimit) throw this.#rateLimit;
    try {
      const parameters = { ...this.#repository, ...call.parameters };
      yield* transfer(this.#client, { ...call, parameters }, this.#options, consume);
    } catch (error) {
      if (hasCode(error, "rate-limited")) this.#rateLimit = error;
      throw error;
    }
  }

  /** Repeats a step that is safe to repeat, so that one bad reply does not cost the whole job. */
  async retrying<T>(step: (tries: number) => Promise<T>): Promise<T> {
    for (let tries = 0; ; tries++) {
      try {
        return await step(tries);
      } catch (error) {
        await this.recover(error, tries);
      }
    }
  }

  /** Pauses before the next try, or throws the error when that is for the queue to arrange. */
  async recover(error: unknown, tries: number): Promise<void> {
    const pause = RETRY_PAUSES_SECONDS[tries];
    const isBlip = hasCode(error, "unreachable", "bad-reply") && error.retryable && error.retryAfterMs === undefined;
    if (!isBlip || pause === undefined) throw error;
    await this.#pause(pause * (0.5 + Math.random()));
  }

  async #json<T>(route: string, parameters: Parameters, schema: z.ZodType<T>): Promise<T> {
    const limits = { maxBytes: "apiReplyBytes", maxSeconds: "requestSeconds" } as const;
    const { bytes } = await this.#whole({ route, parameters, subject: "GitHub's reply", ...limits });
    const reply = schema.safeParse(parseJson(bytes.toString()));
    if (reply.success) return reply.data;
    throw new WheelwatchError("bad-reply", `GitHub's reply to ${route} is not as documented`, { retryable: true });
  }

  #whole(call: Call): Promise<Download> {
    return this.#inTurn(async () => {
      let contentType = "";
      const chunks = this.stream(call, (body) => {
        contentType = body.contentType;
        return body.chunks;
      });
      const bytes = await buffer(chunks);
      return { contentType, bytes };
    });
  }

  async #pause(seconds: number): Promise<void> {
    const { signal, secondMs } = this.#options;
    await sleep(seconds * secondMs, undefined, { signal }).catch(() => signal?.throwIfAborted());
  }
}
