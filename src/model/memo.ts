interface Memory<Key, Value> {
  get(key: Key): { readonly value: Value } | undefined;
  set(key: Key, entry: { readonly value: Value }): unknown;
}

export function memoize<Key, Value>(
  compute: (key: Key) => Value,
  memory: Memory<Key, Value> = new Map(),
): (key: Key) => Value {
  return (key) => {
    let entry = memory.get(key);
    if (!entry) memory.set(key, (entry = { value: compute(key) }));
    return entry.value;
  };
}

export function once<Value>(compute: () => Value): () => Value {
  let entry: { readonly value: Value } | undefined;
  return () => (entry ??= { value: compute() }).value;
}
