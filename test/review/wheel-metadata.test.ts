import { expect, test } from "@jest/globals";
import { randomBytes } from "node:crypto";
import { createStore } from "../../src/index/store.js";
import { DEFAULT_TARGET } from "../../src/model/settings.js";
import { createPool } from "../../src/review/workers/pool.js";
import { wheelMetadata } from "../../src/review/archives/wheel-metadata.js";
import { pathsOf, pin, sdist, setUp } from "../index/harness.js";
import { buildWheel } from "../support/archives.js";
import { scratchFolder } from "../support/sandbox.js";

const small = buildWheel({ metadata: ["Requires-Dist: inside"] });

async function reading(files, options = {}) {
  const { index, catalog } = await setUp(files, options);
  const context = { catalog, pool: createPool(0), store: createStore(scratchFolder(), 1e9) };
  return { index, read: () => wheelMetadata({ name: "Demo", pin: pin("1.0"), target: DEFAULT_TARGET }, context) };
}

test.each(["json", "html"])("METADATA comes from beside the wheel on a %s index, and only once", async (format) => {
  const { index, read } = await reading([{ ...small, sidecar: "Requires-Dist: beside\n" }], { format });
  const expected = { requirements: ["beside"], private: false };
  expect([await read(), await read()]).toEqual([expected, expected]);
  expect(pathsOf(index)).toEqual(["/simple/demo/", `/files/${small.filename}.metadata`]);
});

test.each([
  ["is not offered", {}],
  ["is announced and absent", { listing: { "core-metadata": true } }],
  ["fails its hash", { sidecar: "wrong", listing: { "core-metadata": { sha256: "0".repeat(64) } } }],
])("the wheel is read when the file beside it %s", async (_, more) => {
  const { read } = await reading([{ ...small, ...more }]);
  expect((await read()).requirements).toEqual(["inside"]);
});

test("of a large wheel, only a few ranges are read", async () => {
  const large = buildWheel({ metadata: ["Requires-Dist: inside"], files: { "demo/data": randomBytes(2_000_000) } });
  const { index, read } = await reading([large]);
  expect((await read()).requirements).toEqual(["inside"]);
  expect(index.bytesSent()).toBeLessThan(200_000);
});

test("a release with only an sdist has none", async () => {
  expect(await (await reading([sdist("1.0")])).read()).toEqual({ requirements: null, private: false });
});
