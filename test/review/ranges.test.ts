import { expect, test } from "@jest/globals";
import { buildWheel } from "../support/archives.js";
import { largeWheels } from "../support/large-wheels.js";
import { indexOf, pipelineOn } from "../support/pipeline.js";

const SHAPE = { libraries: 4, libraryBytes: 3_000_000, modules: 40 };
const files = largeWheels(SHAPE);
const totalSize = files[0].bytes.length + files[1].bytes.length;
const byRanges = async (index) => (await pipelineOn(index, { rangesFrom: 1_000_000 })).compare();
const whole = async () => (await pipelineOn(await indexOf({ files }))).compare();
const agreed = ({ files: changed, summary, metadata, api }) => ({ changed, summary, metadata, api });
const textPatches = ({ patches }) => patches.filter(({ content }) => content === "text");

test.each([false, true])("a ranged read agrees with a whole one, for few bytes (zip64: %s)", async (zip64) => {
  const index = await indexOf({ files: largeWheels({ ...SHAPE, zip64 }) });
  const [ranged, full] = [await byRanges(index), await whole()];
  expect(agreed(ranged)).toEqual(agreed(full));
  expect(textPatches(ranged)).toEqual(textPatches(full));
  expect(ranged.api.map(({ name }) => name)).toContain("demo.gone");
  expect([ranged.to?.trust, full.to?.trust]).toEqual(["declared", "verified"]);
  expect(index.bytesSent()).toBeLessThan(0.02 * totalSize);
  expect(index.requests.length).toBeLessThanOrEqual(30);
});

test("a ranged read says what it could not check", async () => {
  const { notChecked } = await byRanges(await indexOf({ files }));
  expect(notChecked.map(({ what }) => what).join()).toMatch(/record-mismatch.*demo\/part0\/lib\.so/s);
  expect(JSON.stringify((await whole()).notChecked)).not.toContain("record-mismatch");
});

test("a server without ranges is asked for whole files", async () => {
  const review = await byRanges(await indexOf({ files, ranges: "none" }));
  expect(agreed(review)).toEqual(agreed(await whole()));
  expect(review.to?.trust).toBe("verified");
});

test("an index that gives no sizes is read by ranges too", async () => {
  const index = await indexOf({ files, format: "html" });
  expect((await byRanges(index)).to?.trust).toBe("declared");
  expect(index.bytesSent()).toBeLessThan(0.02 * totalSize);
});

test("a small wheel can be compared with a large one", async () => {
  const small = buildWheel({
    files: { "demo/__init__.py": "from .core import *\n", "demo/core.py": "def gone(): ..." },
  });
  const review = await byRanges(await indexOf({ files: [small, files[1]] }));
  expect([review.from?.trust, review.to?.trust]).toEqual(["verified", "declared"]);
  expect(review.api.map(({ name }) => name)).toContain("demo.gone");
});

test("RECORD tells a change that the sizes and checksums hide", async () => {
  const padding = files[0].bytes.subarray(0, 3_000_000);
  const release = (version, word) => buildWheel({ version, files: { "demo/a.txt": word, "demo/lib.so": padding } });
  const review = await byRanges(await indexOf({ files: [release("1.0", "plumless"), release("2.0", "buckeroo")] }));
  expect(review.to?.trust).toBe("declared");
  expect(review.files.map(({ path }) => path)).toContain("demo/a.txt");
});

const noise = files[0].bytes.subarray(100_000, 400_000);
const importer = { "demo/__init__.py": "from ._fast import run\n" };
const padding = { "demo/lib.so": files[0].bytes.subarray(0, 3_000_000) };

test.each([
  [
    "a bundled library that is rebuilt under a new name",
    { "demo.libs/libz-1a2b.so": Buffer.concat([noise, Buffer.from("1")]) },
    { "demo.libs/libz-3c4d.so": Buffer.concat([noise, Buffer.from("22")]) },
  ],
  ["an extension that goes while its importer stays", { ...importer, "demo/_fast.so": noise }, importer],
])("ranged and whole reads agree on %s", async (_, before, after) => {
  const padded = (version, changed) => buildWheel({ version, files: { ...changed, ...padding } });
  const index = await indexOf({ files: [padded("1.0", before), padded("2.0", after)] });
  const [ranged, full] = [await byRanges(index), await (await pipelineOn(index)).compare()];
  expect(ranged.to?.trust).toBe("declared");
  expect([agreed(ranged), ranged.findings]).toEqual([agreed(full), full.findings]);
});
