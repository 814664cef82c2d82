interface Bounds {
  readonly running: number;
  readonly waiting: number;
}

/** Runs a few tasks at a time. Callers with one key share one run; null means that the queue is full. */
export function shareWork<Result>(
  bounds: Bounds,
): (key: string, task: () => Promise<Result>) => Promise<Result> | null {
  const underWay = new Map<string, Promise<Result>>();
  const waiting: (() => void)[] = [];

  async function run(key: string, task: () => Promise<Result>): Promise<Result> {
    await new Promise<void>((start) => (underWay.size < bounds.running ? start() : waiting.push(start)));
    try {
      return await task();
    } finally {
      underWay.delete(key);
      waiting.shift()?.();
    }
  }

  return (key, task) => {
    const shared = underWay.get(key);
    if (shared) return shared;
    if (underWay.size >= bounds.running + bounds.waiting) return null;
    const result = run(key, task);
    underWay.set(key, result);
    return result;
  };
}
