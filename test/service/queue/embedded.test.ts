import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openEmbeddedQueue } from "../../../src/service/queue/embedded.js";
import { readTicket, UNTRIED } from "../../../src/service/queue/ticket.js";
import { scratchFolder } from "../../support/sandbox.js";
import { memoryLog, pullJob } from "../fixtures.js";
import { describeQueue, untilCounts, watchRuns } from "./contract.js";

const STORED = { version: 1, job: pullJob(5), tries: UNTRIED };

describeQueue("embedded", async () => {
  const folder = scratchFolder();
  return () => openEmbeddedQueue(folder, memoryLog());
});

test("a job is on disk, with its format, by the time that it is acknowledged", async () => {
  const folder = scratchFolder();
  const queue = await openEmbeddedQueue(folder, memoryLog());
  await queue.add(pullJob(5));
  expect(JSON.parse(readFileSync(join(folder, "1-7-pull-5.json"), "utf8"))).toEqual(STORED);
  await queue.close();
  expect(readdirSync(folder)).toEqual(["1-7-pull-5.json"]);
});

test("a job that cannot be stored is refused, and the queue recovers with its disk", async () => {
  const folder = scratchFolder();
  const queue = await openEmbeddedQueue(folder, memoryLog());
  rmSync(folder, { recursive: true });
  await expect(queue.add(pullJob(1))).rejects.toMatchObject({ code: "ENOENT" });
  await expect(queue.check()).rejects.toMatchObject({ code: "ENOENT" });
  mkdirSync(folder);
  await queue.add(pullJob(1));
  expect(readdirSync(folder)).toEqual(["1-7-pull-1.json"]);
  await queue.close();
});

test.each([
  ["cut short", '{"version":1,"job":{"ki', "not JSON"],
  ["empty", "", "not JSON"],
  ["of a newer format", JSON.stringify({ ...STORED, version: 2 }), "it has format 2"],
  ["of an unknown kind", JSON.stringify({ ...STORED, job: { kind: "other" } }), "no valid job.kind"],
])("a file that is %s is set aside whole", async (_, text, problem) => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "bad.json"), text);
  writeFileSync(join(folder, "1-7-pull-5.json"), JSON.stringify(STORED));
  writeFileSync(join(folder, "1-7-pull-6.json.tmp"), "{");
  const log = memoryLog();
  const queue = await openEmbeddedQueue(folder, log);
  await untilCounts(queue, { waiting: 1, set_aside: 1 });
  await queue.close();
  expect(log.lines[0].msg).toContain(problem);
  expect(readFileSync(log.lines[0].file, "utf8")).toBe(text);
  expect(readdirSync(folder).sort()).toEqual(["1-7-pull-5.json", "set-aside"]);
});

test("a file that is moved back under another name runs once", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "1700000000000.1-7-pull-5.json"), JSON.stringify(STORED));
  const queue = await openEmbeddedQueue(folder, memoryLog());
  (await watchRuns(queue).next()).end();
  await untilCounts(queue, {});
  await queue.close();
  expect(readdirSync(folder)).toEqual([]);
});

test("one installation never holds every slot", async () => {
  const queue = await openEmbeddedQueue(scratchFolder(), memoryLog());
  watchRuns(queue, 3);
  for (const number of [1, 2, 3, 4]) await queue.add(pullJob(number, 1));
  expect(await queue.counts()).toMatchObject({ running: 2, waiting: 2 });
  await queue.add(pullJob(1, 2));
  expect(await queue.counts()).toMatchObject({ running: 3, waiting: 2 });
  await queue.close();
});

test.each([
  ["short", "queue"],
  ["too long for a socket", "q".repeat(150)],
])("a folder whose path is %s has one user at a time", async (_, name) => {
  const folder = join(scratchFolder(), name);
  const first = await openEmbeddedQueue(folder, memoryLog());
  for (let tries = 0; tries < 2; tries++) {
    await expect(openEmbeddedQueue(folder, memoryLog())).rejects.toThrow("another process is using the queue");
  }
  await first.close();
  await (await openEmbeddedQueue(folder, memoryLog())).close();
  expect(readdirSync(folder)).toEqual([]);
});

test("of several that start together, at most one gets the folder", async () => {
  const folder = scratchFolder();
  const results = await Promise.allSettled([1, 2, 3, 4].map(() => openEmbeddedQueue(folder, memoryLog())));
  const opened = results.filter((result) => result.status === "fulfilled");
  await Promise.all(opened.map(({ value }) => value.close()));
  expect(opened.length).toBeLessThanOrEqual(1);
});

test("a data folder that cannot be made is a mistake in the settings", async () => {
  const file = join(scratchFolder(), "file");
  writeFileSync(file, "");
  await expect(openEmbeddedQueue(join(file, "queue"), memoryLog())).rejects.toMatchObject({
    code: "config",
    remedy: expect.stringContaining("WHEELWATCH_DATA_DIR"),
  });
});

test("whatever is stored gives a ticket or a problem", () => {
  const field = fc.constantFrom("version", "job", "tries", "notBefore");
  const stored = fc.oneof(
    fc.jsonValue(),
    fc.tuple(field, fc.jsonValue()).map(([name, value]) => ({ ...STORED, [name]: value })),
  );
  const isRead = (value: unknown) => ["job", "problem"].filter((key) => key in readTicket(value)).length === 1;
  expect(fc.check(fc.property(stored, isRead), { seed: 1, numRuns: 300 }).counterexample).toBeNull();
});
