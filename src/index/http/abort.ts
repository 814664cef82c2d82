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
