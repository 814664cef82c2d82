import { limit } from "../model/limits.js";
import { memoize } from "../model/memo.js";

/** For questions that lead to others of their kind. One that leads back to itself, or too far, gets the fallback. */
export function memoizeRecursive<Key, Value>(
  compute: (key: Key) => Value,
  fallback: (key: Key) => NoInfer<Value>,
): (key: Key) => Value {
  const open = new Set<Key>();
  const answer = memoize(compute);
  return (key) => {
    if (open.has(key) || open.size >= limit("nestingDepth")) return fallback(key);
    open.add(key);
    const value = answer(key);
    open.delete(key);
    return value;
  };
}
