import type { Store } from "../index/store.js";
import { asBuffer } from "../model/bytes.js";
import { analysisVersion } from "./archives/cached-comparisons.js";

/** Runs `compute`, or returns the stored result for the same `inputs`. The result must be serialisable as JSON. */
export async function cached<T>(
  store: Store,
  inputs: unknown,
  compute: () => Promise<T>,
  isCacheable: (result: T) => boolean = () => true,
): Promise<T> {
  const key = JSON.stringify([await analysisVersion(), inputs]);
  const stored = await store.get(key);
  if (stored) return JSON.parse(asBuffer(stored).toString());
  const json = JSON.stringify(await compute());
  const result: T = JSON.parse(json);
  if (isCacheable(result)) await store.put(key, Buffer.from(json));
  return result;
}
