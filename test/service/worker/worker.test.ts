import { afterEach, expect, test } from "@jest/globals";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { jobKey, type ReviewJob } from "../../../src/github/job.js";
import { WheelwatchError } from "../../../src/model/errors.js";
import { createMetrics } from "../../../src/service/metrics.js";
import { openEmbeddedQueue } from "../../../src/service/queue/embedded.js";
import type { Queue } from "../../../src/service/queue/queue.js";
import { UNTRIED } from "../../../src/service/queue/ticket.js";
import { type JobRunner, startWorker } from "../../../src/service/worker/worker.js";
import { scratchFolder } from "../../support/sandbox.js";
import { until } from "../../support/service.js";
import { memoryLog, pullJob } from "../fixtures.js";
import { untilCounts } from "../queue/contract.js";

const DONE = { status: "done", notes: [] } as const;

let queue: Queue;
afterEach(() => queue.close());

/** Starts a worker on a queue that holds these jobs, with these tries. */
async function start(runner: Partial<JobRunner>, stored: [ReviewJob, object][] = []) {
  const folder = scratchFolder();
  const fileOf = (job: ReviewJob) => join(folder, `${jobKey(job)}.json`);
  for (const [job, tries] of stored) {
    writeFileSync(fileOf(job), JSON.stringify({ version: 1, job, tries: { ...UNTRIED, ...tries } }));
  }
  const log = memoryLog();
  queue = await openEmbeddedQueue(folder, log);
  const worker = startWorker({
    queue,
    runner: runner as JobRunner,
    concurrency: 8,
    log,
    metrics: createMetrics(queue),
  });
  return { worker, storedTries: (job: ReviewJob) => JSON.parse(readFileSync(fileOf(job), "utf8")).tries };
}

test("a run is on disk before it begins", async () => {
  let seen;
  const { storedTries } = await start({ run: async (job) => ((seen = storedTries(job)), DONE) });
  await queue.add(pullJob(1));
  await untilCounts(queue, {});
  expect(seen).toEqual({ ...UNTRIED, started: true });
});

test("a job that was in flight during two crashes runs alone", async () => {
  const order: string[] = [];
  const run = async ({ number }: any) => {
    order.push(`+${number}`);
    await sleep(100);
    order.push(`-${number}`);
    return DONE;
  };
  await start(
    { run },
    [1, 2, 3, 4].map((number) => [pullJob(number), { crashes: number === 2 ? 2 : 1 }]),
  );
  await untilCounts(queue, {});
  expect(order.slice(0, 4)).toEqual(["+1", "-1", "+2", "-2"]);
  expect(order.slice(4, 6).sort()).toEqual(["+3", "+4"]);
});

test("a job's last tries are not spent in a process that has only just started", async () => {
  const ran: ReviewJob[] = [];
  const stored = [2, 3, 4].map((crashes): [ReviewJob, object] => [pullJob(crashes), { crashes }]);
  await start({ run: async (job) => (ran.push(job), DONE) }, stored);
  await untilCounts(queue, { delayed: 2 });
  expect(ran).toEqual([pullJob(2)]);
});

test("a job that keeps killing its worker is not run again, and the report of that is retried", async () => {
  const causes: string[] = [];
  const reportGivenUp = async (_: ReviewJob, cause: string) => {
    if (causes.push(cause) === 1) throw new WheelwatchError("unreachable", "GitHub answered 502", { retryable: true });
  };
  await start({ reportGivenUp }, [[pullJob(1), { crashes: 4, started: true }]]);
  await untilCounts(queue, {});
  expect(causes).toEqual(Array(2).fill(expect.stringContaining("its worker stopped")));
});

test("a paused installation's jobs wait with their tries unspent, while others run", async () => {
  const ran: ReviewJob[] = [];
  const { storedTries } = await start({ run: async (job) => (ran.push(job), DONE) });
  await queue.delays.extend("pause:1", 60_000);
  for (const installation of [1, 2]) await queue.add(pullJob(1, installation));
  await untilCounts(queue, { delayed: 1 });
  expect(ran).toEqual([pullJob(1, 2)]);
  expect(storedTries(pullJob(1, 1))).toEqual(UNTRIED);
});

test("an interrupted run goes back to the queue with no try used up", async () => {
  let began = false;
  const run = async (_: ReviewJob, signal: AbortSignal) => {
    began = true;
    await once(signal, "abort");
    throw new WheelwatchError("unreachable", "the request was aborted");
  };
  const { worker, storedTries } = await start({ run }, [[pullJob(1), { failures: 3 }]]);
  await until(() => began);
  const drained = worker.drain();
  worker.interrupt();
  await drained;
  await queue.close();
  expect(storedTries(pullJob(1))).toEqual({ ...UNTRIED, failures: 3 });
});

test("a job that asks for a later look runs again with no event, and with no failure counted", async () => {
  const seen: object[] = [];
  const { storedTries } = await start({
    run: async (job) => (seen.push(storedTries(job)) === 1 ? { ...DONE, recheckInMs: 10 } : DONE),
  });
  await queue.add(pullJob(1));
  await untilCounts(queue, {});
  expect(seen).toMatchObject([{ failures: 0 }, { failures: 0 }]);
});
