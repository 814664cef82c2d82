/** Runs a task once it may. */
export type Gate = <T>(alone: boolean, task: () => Promise<T>) => Promise<T>;

/** Lets tasks run side by side, except those that must run alone. They start in the order in which they came. */
export function createGate(): Gate {
  const admitted = new Set<Promise<unknown>>();
  let lastAlone: Promise<unknown> = Promise.resolve();
  return (alone, task) => {
    const result = Promise.all(alone ? admitted : [lastAlone]).then(task);
    const ended: Promise<unknown> = Promise.allSettled([result]).then(() => admitted.delete(ended));
    admitted.add(ended);
    if (alone) lastAlone = ended;
    return result;
  };
}
