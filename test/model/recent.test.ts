import { expect, test } from "@jest/globals";
import { BoundedCache } from "../../src/model/bounded-cache.js";

test("keeps values until they fill it, and then starts afresh", () => {
  const recent = new BoundedCache<number>(8);
  for (const n of [1, 2, 3, 4]) recent.add(`key ${n}`, n, 2);
  expect([recent.get("key 1"), recent.get("key 4")]).toEqual([1, 4]);
  recent.add("key 5", 5, 2);
  expect([recent.get("key 4"), recent.get("key 5")]).toEqual([undefined, 5]);
});

test("a large value is not kept, and displaces nothing", () => {
  const recent = new BoundedCache<string>(8);
  recent.add("small", "a", 1);
  recent.add("large", "b", 8);
  expect([recent.get("small"), recent.get("large")]).toEqual(["a", undefined]);
});
