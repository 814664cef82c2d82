import { WheelwatchError } from "../../model/errors.js";
import { limit, pastLimit } from "../../model/limits.js";
import type { Timing } from "../config.js";
import { hostOf } from "./access.js";

export type RequestKind = "document" | "query" | "download";

/**
 * It takes this many bytes to reset the stall timer. Otherwise a server could keep a download open by sending a
 * trickle.
 */
const PROGRESS_BYTES = 8_192;

/** Aborts one request when the caller does, when the server stalls, or when its time is up. */
export class Watchdog {
  readonly #controller = new AbortController();
  readonly #caller: AbortSignal | undefined;
  readonly #silence: NodeJS.Timeout;
  readonly #deadline: NodeJS.Timeout;
  readonly #forward = () => this.#controller.abort(this.#caller?.reason);
  #bytes = 0;

  /** `spentMs` is the time that earlier hops of the same request took. */
  constructor(url: URL, kind: RequestKind, timing: Timing, spentMs: number, caller: AbortSignal | undefined) {
    const timeOut = (message: string) => () => {
      this.#controller.abort(new WheelwatchError("timeout", `${hostOf(url)} ${message}`, { retryable: true }));
    };
    const [name, ms] =
      kind === "download"
        ? (["downloadSeconds", timing.downloadMs] as const)
        : (["requestSeconds", timing.requestMs] as const);
    const silence = kind === "query" ? "querySeconds" : "silenceSeconds";
    const silenceMs = (timing.silenceMs * limit(silence)) / limit("silenceSeconds");
    this.#silence = setTimeout(timeOut(`stalled, ${pastLimit(silence)}`), silenceMs);
    this.#deadline = setTimeout(timeOut(`was slow, ${pastLimit(name)}`), Math.max(ms - spentMs, 1));
    this.#caller = caller;
    if (caller?.aborted) this.#forward();
    caller?.addEventListener("abort", this.#forward);
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  received(bytes: number): void {
    this.#bytes += bytes;
    if (this.#bytes < PROGRESS_BYTES) return;
    this.#bytes = 0;
    this.#silence.refresh();
  }

  stop(): void {
    clearTimeout(this.#silence);
    clearTimeout(this.#deadline);
    this.#caller?.removeEventListener("abort", this.#forward);
  }
}
