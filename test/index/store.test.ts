import { expect, test } from "@jest/globals";
import { existsSync, readdirSync, statSync, truncateSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { createStore } from "../../src/index/store.js";
import { sha256 } from "../support/archives.js";
import { scratchFolder } from "../support/sandbox.js";
import { fileWith } from "./harness.js";

const entriesIn = (folder: string) => readdirSync(join(folder, "v1")).map((name) => join(folder, "v1", name));
const age = (folder: string) => entriesIn(folder).forEach((path) => utimesSync(path, 1000, 1000));

async function* chunks(...parts: (string | Error)[]) {
  for (const part of parts) {
    if (typeof part !== "string") throw part;
    yield Buffer.from(part);
  }
}

test("an entry comes back from another store on the folder, until it is damaged", async () => {
  const folder = scratchFolder();
  await createStore(folder, 1000).put("../key", Buffer.from("value"));
  const store = createStore(folder, 1000);
  expect([String(await store.get("../key")), await store.get("other")]).toEqual(["value", null]);
  truncateSync(entriesIn(folder)[0], 34);
  expect([await store.get("../key"), entriesIn(folder)]).toEqual([null, []]);
});

test("the least recently used entries make room", async () => {
  const folder = scratchFolder();
  const store = createStore(folder, 10_000);
  for (const key of "abcdefgh") await store.put(key, Buffer.alloc(1000));
  age(folder);
  await store.get("a");
  for (const key of "ijklm") await store.put(key, Buffer.alloc(1000));
  await store.put("too large", Buffer.alloc(20_000));
  expect(entriesIn(folder).reduce((sum, path) => sum + statSync(path).size, 0)).toBeLessThanOrEqual(10_000);
  expect(await Promise.all(["a", "m", "too large"].map(async (key) => (await store.get(key))?.length))).toEqual([
    1000,
    1000,
    undefined,
  ]);
});

test("a file that was just handed out is not evicted, and later is", async () => {
  const folder = scratchFolder();
  const store = createStore(folder, 10);
  const { path } = await store.addFile("scope", chunks("far more than ", "ten bytes"));
  expect(existsSync(path)).toBe(true);
  age(folder);
  await store.addFile("scope", chunks("another file"));
  expect(existsSync(path)).toBe(false);
});

test("a file is found only in its scope, and a broken one leaves nothing", async () => {
  const folder = scratchFolder();
  const store = createStore(folder, 1000);
  await expect(store.addFile("a", chunks("half", new Error("cut off")))).rejects.toThrow("cut off");
  const { path } = await store.addFile("a", chunks("whole"));
  expect([await store.findFile("a", sha256("whole")), await store.findFile("b", sha256("whole"))]).toEqual([
    path,
    null,
  ]);
  expect(entriesIn(folder)).toEqual([path]);
});

test("readers see whole values while others write", async () => {
  const folder = scratchFolder();
  await createStore(folder, 1e7).put("key", Buffer.alloc(600_000));
  const seen = await Promise.all(
    Array.from({ length: 8 }, async (_, at) => {
      const store = createStore(folder, 1e7);
      await store.put("key", Buffer.alloc(600_000, at));
      const value = await store.get("key");
      return Buffer.alloc(600_000, value[0]).equals(value);
    }),
  );
  expect(seen).not.toContain(false);
});

test("a folder that cannot be written is an empty cache", async () => {
  const store = createStore(join(fileWith(""), "cache"), 1000);
  await store.put("key", Buffer.from("value"));
  expect(await store.get("key")).toBeNull();
});
