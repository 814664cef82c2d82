import { limit } from "../model/limits.js";

export function remember<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, { value: Value }>();
  return (key) => {
    const entry = known.get(key) ?? { value: compute(key) };
    known.set(key, entry);
    return entry.value;
  };
}

/** For questions that lead to others of their kind. One that leads back to itself, or too far, gets the fallback. */
export function rememberRecursive<Key, Value>(
  compute: (key: Key) => Value,
  fallback: (key: Key) => NoInfer<Value>,
): (key: Key) => Value {
  const open = new Set<Key>();
  const answer = remember(compute);
  return (key) => {
    if (open.has(key) || open.size >= limit("nestingDepth")) return fallback(key);
    open.add(key);
    const value = answer(key);
    open.delete(key);
    return value;
  };
}

export function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

export function once<Value>(compute: () => Value): () => Value {
  const answer = remember(compute);
  return () => answer(undefined);
}
