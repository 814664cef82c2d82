interface Waiter {
  resolve(): void;
  reject(reason: unknown): void;
}

/** Lets a few requests run at a time, in the order in which they came. */
export class Lane {
  #free: number;
  readonly #waiting = new Set<Waiter>();
  /** How many replies have begun, which tells a dead host from a slow one. */
  replies = 0;

  constructor(width: number) {
    this.#free = width;
  }

  /** Once this resolves, the caller must `leave`. */
  async enter(signal: AbortSignal | undefined): Promise<void> {
    signal?.throwIfAborted();
    if (this.#free > 0) {
      this.#free -= 1;
      return;
    }
    let abort = () => {};
    await new Promise<void>((resolve, reject) => {
      const waiter = { resolve, reject };
      abort = () => this.#waiting.delete(waiter) && reject(signal?.reason);
      signal?.addEventListener("abort", abort);
      this.#waiting.add(waiter);
    }).finally(() => signal?.removeEventListener("abort", abort));
  }

  leave(): void {
    const [next] = this.#waiting;
    if (!next) {
      this.#free += 1;
      return;
    }
    this.#waiting.delete(next);
    next.resolve();
  }

  turnAway(reason: unknown): void {
    for (const waiter of this.#waiting) waiter.reject(reason);
    this.#waiting.clear();
  }
}
