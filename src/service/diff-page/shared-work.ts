import { createLimiter } from "../../model/concurrency.js";

/** Callers with one key share one run. Null means that the queue is full. */
type Share<Result> = (key: string, task: () => Promise<Result>) => Promise<Result> | null;

export function shareWork<Result>(bounds: { readonly running: number; readonly waiting: number }): Share<Result> {
  const inTurn = createLimiter(bounds.running);
  const underWay = new Map<string, Promise<Result>>();
  return (key, task) => {
    const shared = underWay.get(key);
    if (shared) return shared;
    if (underWay.size >= bounds.running + bounds.waiting) return null;
    const result = inTurn(task).finally(() => underWay.delete(key));
    underWay.set(key, result);
    return result;
  };
}
