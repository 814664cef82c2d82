import { setTimeout as sleep } from "node:timers/promises";
import type { ReplyHead } from "../index/http/failures.js";
import { WheelwatchError } from "../model/errors.js";

/** GitHub allows 900 reads a minute. These values allow at most 780 in the first minute, and 600 in each later one. */
const BURST = 180;
const GAP_MS = 100;
const DEFAULT_PAUSE_MS = 60_000;

/** Keeps requests for source within the rate limit of one token, or of this IP address when there is no token. */
export class RateLimit {
  /** The share of this hour's requests that is left, as GitHub last said. */
  #shareLeft = 1;
  #resetsAt = 0;
  #nextRequestAt = 0;
  readonly #remedy: string | undefined;

  constructor(remedy?: string) {
    this.#remedy = remedy;
  }

  /**
   * Resolves when a request may be sent. `reserve` is the share of the limit that must stay unused. When no more than
   * that is left it rejects, since the wait may be an hour.
   */
  async takeTurn(reserve: number, signal: AbortSignal | undefined): Promise<void> {
    const now = Date.now();
    if (now < this.#resetsAt && this.#shareLeft <= reserve) throw this.#exhaustedError();
    this.#nextRequestAt = Math.max(this.#nextRequestAt, now - BURST * GAP_MS) + GAP_MS;
    if (this.#nextRequestAt > now) await sleep(this.#nextRequestAt - now, undefined, { signal });
  }

  /** Records how much of the limit a reply says is left, and throws if the reply is a rate limit error. */
  observe(reply: ReplyHead, body: string): void {
    const header = (name: string) => Number(reply.header(name) ?? NaN);
    const shareLeft = header("x-ratelimit-remaining") / header("x-ratelimit-limit");
    const untilResetMs = header("x-ratelimit-reset") * 1000 - Date.now();
    const isRefusal =
      reply.status === 429 || (reply.status === 403 && (shareLeft === 0 || /rate limit|abuse/i.test(body)));
    if (isRefusal) {
      this.#record(0, shareLeft === 0 ? untilResetMs : header("retry-after") * 1000);
      throw this.#exhaustedError();
    }
    // The reply to a request that was sent before a pause must not end the pause.
    const isPaused = this.#shareLeft === 0 && Date.now() < this.#resetsAt;
    if (shareLeft >= 0 && !isPaused) this.#record(shareLeft, untilResetMs);
  }

  #record(shareLeft: number, forMs: number): void {
    this.#shareLeft = shareLeft;
    this.#resetsAt = Date.now() + (forMs > 0 ? forMs : DEFAULT_PAUSE_MS);
  }

  #exhaustedError(): WheelwatchError {
    const what =
      this.#shareLeft > 0 ? "the share of GitHub's rate limit that is meant for source" : "GitHub's rate limit";
    const details = { retryable: true, retryAfterMs: this.#resetsAt - Date.now(), remedy: this.#remedy };
    return new WheelwatchError("rate-limited", `${what} is used up`, details);
  }
}
