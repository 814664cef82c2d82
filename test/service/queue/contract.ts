// What both queues promise.
import { afterEach, beforeEach, describe, expect, test } from "@jest/globals";
import { setTimeout as sleep } from "node:timers/promises";
import type { Claim, Queue, Retry } from "../../../src/service/queue/queue.js";
import { UNTRIED } from "../../../src/service/queue/ticket.js";
import { until } from "../../support/service.js";
import { pullJob } from "../fixtures.js";

const HOUR_MS = 3_600_000;
const FAILED_ONCE = { ...UNTRIED, failures: 1 };

interface Run extends Claim {
  end(retry?: Retry): void;
  fail(error: Error): void;
}

/** Starts a worker whose runs last until the test ends them. `next` gives each run in turn. */
export function watchRuns(queue: Queue, concurrency = 4) {
  const runs: Run[] = [];
  let seen = 0;
  const handle = (claim: Claim) =>
    new Promise<Retry | null>((resolve, fail) => runs.push({ ...claim, fail, end: (retry) => resolve(retry ?? null) }));
  queue.work(handle, concurrency);
  return {
    runs,
    next: async (): Promise<Run> => {
      const place = seen++;
      return until(() => runs[place], `run ${place + 1}`, 20_000);
    },
  };
}

export async function untilCounts(queue: Queue, expected: object): Promise<void> {
  const wanted = { waiting: 0, delayed: 0, running: 0, set_aside: 0, ...expected };
  let counts = {};
  const reached = async () => JSON.stringify((counts = await queue.counts())) === JSON.stringify(wanted);
  await until(reached, () => `${JSON.stringify(wanted)}; the last counts were ${JSON.stringify(counts)}`, 20_000);
}

/** `newStore` gives a function that opens a queue on one empty store, as often as it is called. */
export function describeQueue(name: string, newStore: () => Promise<() => Promise<Queue>>): void {
  describe(`the ${name} queue`, () => {
    let open: () => Promise<Queue>;
    let queue: Queue;
    beforeEach(async () => (queue = await (open = await newStore())()));
    afterEach(() => queue.close());

    /** Closing waits for no run, so the store is left as a killed process would leave it. */
    async function restart() {
      await queue.close();
      queue = await open();
    }

    test("runs a job once, and forgets it", async () => {
      await queue.check();
      await queue.add(pullJob(1));
      const run = await watchRuns(queue).next();
      expect(run).toMatchObject({ job: pullJob(1), tries: UNTRIED });
      expect([await queue.has(pullJob(1)), await queue.has(pullJob(2))]).toEqual([true, false]);
      run.end();
      await untilCounts(queue, {});
      await restart();
      expect(await queue.has(pullJob(1))).toBe(false);
    });

    test("collapses a burst into one job, which outlives a restart", async () => {
      await Promise.all(Array.from({ length: 20 }, () => queue.add(pullJob(1))));
      await restart();
      await untilCounts(queue, { waiting: 1 });
      const { runs, next } = watchRuns(queue);
      (await next()).end();
      await untilCounts(queue, {});
      expect(runs).toHaveLength(1);
    });

    test("answers events during a run with one more run, after it", async () => {
      const { runs, next } = watchRuns(queue);
      await queue.add(pullJob(1));
      const first = await next();
      for (const number of [1, 1, 1, 2]) await queue.add(pullJob(number));
      const other = await next();
      expect(other.job).toEqual(pullJob(2));
      other.end();
      first.end();
      (await next()).end();
      await untilCounts(queue, {});
      expect(runs.map(({ job }) => job)).toEqual([pullJob(1), pullJob(2), pullJob(1)]);
    });

    test("retries after the delay, with the tries", async () => {
      const { next } = watchRuns(queue);
      await queue.add(pullJob(1));
      const first = await next();
      const endedAt = Date.now();
      first.end({ delayMs: 300, tries: FAILED_ONCE });
      expect((await next()).tries).toEqual(FAILED_ONCE);
      expect(Date.now() - endedAt).toBeGreaterThanOrEqual(290);
    });

    test("keeps a delay through a restart, and drops it for a new event", async () => {
      await queue.add(pullJob(1));
      (await watchRuns(queue).next()).end({ delayMs: HOUR_MS, tries: FAILED_ONCE });
      await untilCounts(queue, { delayed: 1 });
      await restart();
      const { next } = watchRuns(queue);
      await untilCounts(queue, { delayed: 1 });
      await queue.add(pullJob(1));
      const run = await next();
      expect(run.tries).toEqual(UNTRIED);
      run.end();
      await untilCounts(queue, {});
    });

    test("does not make an event wait for the retry of the run that it met", async () => {
      const { runs, next } = watchRuns(queue);
      await queue.add(pullJob(1));
      const first = await next();
      await queue.add(pullJob(1));
      first.end({ delayMs: HOUR_MS, tries: FAILED_ONCE });
      const second = await next();
      expect(second.tries).toEqual(UNTRIED);
      second.end();
      await untilCounts(queue, {});
      expect(runs).toHaveLength(2);
    });

    test("hands on a job whose process died, with what was recorded", async () => {
      await queue.add(pullJob(1));
      for (const crashes of [1, 2, 3]) {
        const run = await watchRuns(queue).next();
        expect(run.tries.crashes).toBe(crashes - 1);
        await run.record({ ...UNTRIED, crashes, started: true });
        await restart();
      }
    });

    test("gives a job that was given up a new chance at a new event", async () => {
      await queue.add(pullJob(1));
      await (await watchRuns(queue).next()).record({ ...FAILED_ONCE, givenUp: "it failed", started: true });
      await restart();
      await queue.add(pullJob(1));
      expect((await watchRuns(queue).next()).tries).toEqual({ ...UNTRIED, started: true });
    });

    test("keeps a job whose handler rejects", async () => {
      const { next } = watchRuns(queue);
      await queue.add(pullJob(1));
      (await next()).fail(new Error("the disk is full"));
      expect((await next()).job).toEqual(pullJob(1));
    });

    test("runs no more jobs at once than it was told", async () => {
      for (const installation of [1, 2, 3]) await queue.add(pullJob(1, installation));
      const { runs, next } = watchRuns(queue, 2);
      await next();
      const second = await next();
      await sleep(100);
      expect(runs).toHaveLength(2);
      second.end();
      await next();
    });

    test("does not keep one installation waiting behind another's burst", async () => {
      for (let number = 1; number <= 20; number++) await queue.add(pullJob(number, 1));
      await queue.add(pullJob(1, 2));
      const { next } = watchRuns(queue, 1);
      (await next()).end();
      expect((await next()).job).toEqual(pullJob(1, 2));
    });

    test("drains: the running job ends, and the waiting one stays", async () => {
      for (const number of [1, 2]) await queue.add(pullJob(number));
      const { runs, next } = watchRuns(queue, 1);
      const run = await next();
      const drained = queue.drain().then(() => "drained");
      expect(await Promise.race([drained, sleep(100, "running")])).toBe("running");
      run.end();
      await drained;
      expect(runs).toHaveLength(1);
      await restart();
      await untilCounts(queue, { waiting: 1 });
    });

    test("delays last as long as the longest wish, and turns follow one another", async () => {
      const { delays } = queue;
      const hours = (ms: number) => Math.round(ms / HOUR_MS);
      await delays.extend("a", 2 * HOUR_MS);
      await delays.extend("a", HOUR_MS);
      expect([hours(await delays.remainingMs("a")), await delays.remainingMs("b")]).toEqual([2, 0]);
      const waits = await Promise.all([1, 2, 3].map(() => delays.reserve("b", HOUR_MS)));
      expect(waits.map(hours)).toEqual([0, 1, 2]);
      await delays.extend("c", 20);
      await until(async () => (await delays.remainingMs("c")) === 0);
    });
  });
}
