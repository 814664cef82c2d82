/** Settles as `work` does, or rejects as soon as the signal aborts. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

export interface Limiter {
  /** The signal only takes a task out of the queue. A task that has started must watch the signal itself. */
  <Result>(task: () => Promise<Result>, signal?: AbortSignal, priority?: number): Promise<Result>;
  /** Rejects every task that has not started. */
  rejectWaiting(reason: unknown): void;
}

interface Waiter {
  readonly priority: number;
  resolve(): void;
  reject(reason: unknown): void;
}

/** Runs at most `width` tasks at a time: the highest priority first, and then in the order of asking. */
export function createLimiter(width: number): Limiter {
  const waiting = new Set<Waiter>();
  let running = 0;
  let hasPriorities = false;

  function turn(signal: AbortSignal | undefined, priority: number): Promise<void> {
    let abort = () => {};
    return new Promise<void>((resolve, reject) => {
      const waiter = { priority, resolve, reject };
      abort = () => waiting.delete(waiter) && reject(signal?.reason);
      signal?.addEventListener("abort", abort);
      waiting.add(waiter);
    }).finally(() => signal?.removeEventListener("abort", abort));
  }

  async function run<Result>(task: () => Promise<Result>, signal?: AbortSignal, priority = 0): Promise<Result> {
    signal?.throwIfAborted();
    hasPriorities ||= priority !== 0;
    if (running < width) running += 1;
    else await turn(signal, priority);
    try {
      return await task();
    } finally {
      let [next] = waiting;
      // A plain queue may be very long, and is not searched.
      for (const waiter of hasPriorities ? waiting : []) if (next && waiter.priority > next.priority) next = waiter;
      if (next && waiting.delete(next)) next.resolve();
      else running -= 1;
    }
  }

  function rejectWaiting(reason: unknown): void {
    for (const waiter of waiting) waiter.reject(reason);
    waiting.clear();
  }

  return Object.assign(run, { rejectWaiting });
}

export type Share<T> = (
  key: string,
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
) => Promise<T>;

/** Callers who ask for one key at the same time share one run, which stops only when they have all given up. */
export function createShare<T>(): Share<T> {
  const running = new Map<string, { result: Promise<T>; controller: AbortController; callers: number }>();
  return async (key, signal, work) => {
    signal?.throwIfAborted();
    const controller = new AbortController();
    const run = running.get(key) ?? { result: work(controller.signal), controller, callers: 0 };
    running.set(key, run);
    run.callers += 1;
    try {
      return await untilAborted(run.result, signal);
    } finally {
      run.callers -= 1;
      if (run.callers === 0) {
        running.delete(key);
        if (signal?.aborted) run.controller.abort(signal.reason);
      }
    }
  };
}
