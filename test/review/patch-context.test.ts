import { expect, test } from "@jest/globals";
import { rmSync, writeFileSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { compareLocalFiles } from "../../src/review/local-files.js";
import { buildWheel } from "../support/archives.js";
import { largeWheels } from "../support/large-wheels.js";
import { indexOf, pipelineOn } from "../support/pipeline.js";
import { scratchFolder } from "../support/sandbox.js";

const parts = { patches: true, context: true, analysis: false };
const lines = (word: string, count: number) => Array.from({ length: count }, (_, at) => `${word} ${at}\n`).join("");
const releases = (word = "a") => [
  buildWheel({
    version: "1.0",
    files: { "demo/a.txt": lines(word, 5), "demo/old.txt": lines("b", 5), "demo/large.txt": lines("c", 200_000) },
  }),
  buildWheel({
    version: "2.0",
    files: {
      "demo/a.txt": lines(word, 6),
      "demo/new.txt": lines("b", 6),
      "demo/large.txt": lines("c", 200_001),
      "demo/added.txt": "d\n",
    },
  }),
];
const contexts = ({ patches }) =>
  Object.fromEntries(
    patches.flatMap(({ newPath, context }) => (context && newPath.startsWith("demo/") ? [[newPath, context]] : [])),
  );
const EXPECTED = { "demo/a.txt": [" a 0\n a 1\n", ""], "demo/new.txt": [" b 0\n b 1\n", ""] };

test.each([0, 1])("edited files get the lines around their hunks, unless very large (%d threads)", async (threads) => {
  const pipeline = await pipelineOn(await indexOf({ files: releases() }), { threads });
  expect(contexts(await pipeline.compare("demo"))).toEqual({});
  expect(contexts(await pipeline.compare("demo", { parts }))).toEqual(EXPECTED);
});

test("so do those of two files on disk", async () => {
  const folder = scratchFolder();
  const [old, next] = releases().map(({ filename, bytes }) => {
    writeFileSync(join(folder, filename), bytes);
    return join(folder, filename);
  });
  expect(contexts((await compareLocalFiles(old, next, parts)).packages[0])).toEqual(EXPECTED);
});

test("a ranged read gives the same lines as a whole one", async () => {
  const index = await indexOf({ files: largeWheels({ libraries: 4, libraryBytes: 3_000_000, modules: 40 }) });
  const ranged = await (await pipelineOn(index, { rangesFrom: 1_000_000 })).compare("demo", { parts });
  const whole = await (await pipelineOn(index)).compare("demo", { parts });
  expect(ranged.to.trust).toBe("declared");
  expect(contexts(ranged)).not.toEqual({});
  expect(contexts(ranged)).toEqual(contexts(whole));
});

test("stored hunks are not surrounded by the lines of a file that has since been replaced", async () => {
  const [old, next] = releases();
  const index = await indexOf({ files: [old, next] });
  const pipeline = await pipelineOn(index);
  const { from } = await pipeline.compare("demo");
  for (const path of await readdir(pipeline.dataDir, { recursive: true })) {
    if (path.endsWith(".file")) rmSync(join(pipeline.dataDir, path));
  }
  index.options.files = [{ ...releases("z")[0], listing: { hashes: { sha256: from.sha256 } } }, next];
  const review = await pipeline.compare("demo", { parts });
  expect(review.outcome).toBe("compared");
  expect(contexts(review)).toEqual({});
});

test("stored hunks are shown without their surroundings when the wheels cannot be had", async () => {
  const index = await indexOf({ files: largeWheels({ libraries: 4, libraryBytes: 3_000_000, modules: 40 }) });
  const pipeline = await pipelineOn(index, { rangesFrom: 1_000_000 });
  const { patches } = await pipeline.compare("demo");
  index.fail({ path: ".whl", status: 503 });
  expect(await pipeline.compare("demo", { parts })).toMatchObject({ outcome: "compared", patches });
});
