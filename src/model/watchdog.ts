import { untilAborted } from "./concurrency.js";
import { WheelwatchError } from "./errors.js";

export interface Timeout {
  readonly ms: number;
  /** The message of the error with which the request is aborted. */
  readonly message: string;
}

/** Aborts one request when the caller does, when the server stays silent, or when the deadline passes. */
export class Watchdog {
  readonly #controller = new AbortController();
  readonly #caller: AbortSignal | undefined;
  readonly #silence: Timeout;
  readonly #deadlineTimer: NodeJS.Timeout;
  readonly #forward = () => this.#controller.abort(this.#caller?.reason);
  #silenceTimer: NodeJS.Timeout | undefined;

  constructor(deadline: Timeout, silence: Timeout, caller: AbortSignal | undefined) {
    this.#deadlineTimer = this.#abortAfter(deadline);
    this.#silence = silence;
    this.#caller = caller;
    if (caller?.aborted) this.#forward();
    caller?.addEventListener("abort", this.#forward);
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Starts to count the server's silence, from zero. */
  restartSilence(): void {
    clearTimeout(this.#silenceTimer);
    this.#silenceTimer = this.#abortAfter(this.#silence);
  }

  /** Counts silence only until `step` settles, so that a slow reader is not taken for a silent server. */
  wait<T>(step: Promise<T>): Promise<T> {
    this.restartSilence();
    return untilAborted(step, this.signal).finally(() => clearTimeout(this.#silenceTimer));
  }

  abort(): void {
    this.#controller.abort();
  }

  stop(): void {
    clearTimeout(this.#silenceTimer);
    clearTimeout(this.#deadlineTimer);
    this.#caller?.removeEventListener("abort", this.#forward);
  }

  #abortAfter({ ms, message }: Timeout): NodeJS.Timeout {
    return setTimeout(() => this.#controller.abort(new WheelwatchError("timeout", message, { retryable: true })), ms);
  }
}
