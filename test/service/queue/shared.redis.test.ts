import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "@jest/globals";
import { Queue as BullQueue } from "bullmq";
import { Redis } from "ioredis";
import { setTimeout as sleep } from "node:timers/promises";
import { jobKey } from "../../../src/github/job.js";
import type { Queue } from "../../../src/service/queue/queue.js";
import { openRedisQueue } from "../../../src/service/queue/redis.js";
import { startRedis } from "../../support/redis-server.js";
import { until } from "../../support/service.js";
import { memoryLog, pullJob } from "../fixtures.js";
import { describeQueue, untilCounts, watchRuns } from "./contract.js";

const PASSWORD = "queue-password";
const LEASE_MS = 1_500;

let redis: Awaited<ReturnType<typeof startRedis>>;
let admin: Redis;
const opened: Queue[] = [];

beforeAll(async () => {
  redis = await startRedis({ password: PASSWORD });
  admin = new Redis(redis.url, { maxRetriesPerRequest: null }).on("error", () => {});
});
beforeEach(() => admin.flushall());
afterEach(() => Promise.all(opened.splice(0).map((queue) => queue.close())));
afterAll(async () => {
  admin.disconnect();
  await redis.kill();
});

async function open(log = memoryLog()) {
  opened.push(await openRedisQueue(redis.url, log, LEASE_MS));
  return opened.at(-1)!;
}

describeQueue("Redis", async () => () => openRedisQueue(redis.url, memoryLog(), LEASE_MS));

test("across processes, runs of one key never overlap, and the last event is always followed by a run", async () => {
  const queues = [await open(), await open(), await open()];
  const running = new Set<string>();
  const unseen = new Set<string>();
  let overlaps = 0;
  let runs = 0;
  for (const queue of queues) {
    queue.work(async ({ job, tries }) => {
      const key = jobKey(job);
      if (running.has(key)) overlaps++;
      running.add(key);
      unseen.delete(key);
      await sleep(5);
      running.delete(key);
      return ++runs % 3 === 0 ? { delayMs: 10, tries } : null;
    }, 4);
  }
  for (let event = 0; event < 300; event++) {
    const job = pullJob(1 + (event % 5));
    unseen.add(jobKey(job));
    await queues[event % 3]!.add(job);
  }
  await untilCounts(queues[0]!, {});
  expect({ overlaps, unseen: [...unseen] }).toEqual({ overlaps: 0, unseen: [] });
});

test("a hold is seen by every process", async () => {
  await (await open()).delays.extend("pause:1", 60_000);
  expect(await (await open()).delays.remainingMs("pause:1")).toBeGreaterThan(0);
});

test("a run whose lease is lost is told to stop", async () => {
  const queue = await open();
  await queue.add(pullJob(1));
  const { signal } = await watchRuns(queue).next();
  await admin.del(await admin.keys("wheelwatch:jobs:*:lock"));
  expect(await until(() => signal!.aborted)).toBe(true);
});

test("a job of a newer format is set aside whole", async () => {
  const newer = new BullQueue("jobs", { connection: admin, prefix: "wheelwatch" });
  await newer.add("pull", { version: 2, future: true });
  const queue = await open();
  const { runs } = watchRuns(queue);
  await untilCounts(queue, { set_aside: 1 });
  expect((await newer.getFailed()).map(({ data }) => data)).toEqual([{ version: 2, future: true }]);
  expect(runs).toEqual([]);
  await newer.close();
});

test("while the server is down jobs are refused, and none that was acknowledged is lost", async () => {
  const log = memoryLog();
  const queue = await open(log);
  const { runs, next } = watchRuns(queue, 1);
  for (const number of [1, 2]) await queue.add(pullJob(number));
  const first = await next();
  await redis.kill();
  await expect(queue.add(pullJob(3))).rejects.toThrow(/writeable|retries|closed/);
  await expect(queue.check()).rejects.toThrow(/writeable|retries|closed/);
  first.end({ delayMs: 0, tries: first.tries });
  await redis.start();
  for (let left = 2; left > 0; left--) (await next()).end();
  await untilCounts(queue, {});
  expect(new Set(runs.slice(1).map(({ job }) => job))).toEqual(new Set([pullJob(1), pullJob(2)]));
  expect(log.lines.map(({ msg }) => msg)).toContain("the queue's server is back");
});

test.each([
  ["a wrong password", () => redis.url.replace(PASSWORD, "wrong-password"), "WRONGPASS"],
  ["no server", () => `redis://:${PASSWORD}@127.0.0.1:9`, "ECONNREFUSED"],
])("%s is refused at the start, with the cause and without the password", async (_, url, cause) => {
  const error = await openRedisQueue(url(), memoryLog()).catch((error) => error);
  expect(error).toMatchObject({ code: "config", message: expect.stringContaining(cause) });
  expect(error.message).not.toContain("-password@");
});
