import { expect, test } from "@jest/globals";
import { WheelwatchError } from "../../../src/model/errors.js";
import type { Retry } from "../../../src/service/queue/queue.js";
import { type Tries, UNTRIED } from "../../../src/service/queue/ticket.js";
import { afterCrash, afterError, afterUnfinished, mustRunAlone } from "../../../src/service/worker/retries.js";

const HOUR_MS = 3_600_000;
const outage = new WheelwatchError("unreachable", "GitHub answered 502", { retryable: true });
const limited = (retryAfterMs: number) =>
  new WheelwatchError("rate-limited", "used up", { retryable: true, retryAfterMs });

/** The retries of a job that always ends the same way, at most 100. */
function history(rule: (tries: Tries) => Retry | null): Retry[] {
  const retries = [];
  for (let retry = rule(UNTRIED); retry && retries.length < 100; retry = rule(retry.tries)) retries.push(retry);
  return retries;
}

const runsUntilGivenUp = (retries: Retry[]) => 1 + retries.findIndex(({ tries }) => tries.givenUp !== undefined);

test.each([
  ["an outage", (tries: Tries) => afterError(tries, outage), 16, "GitHub answered 502"],
  ["a final refusal", (tries: Tries) => afterError(tries, new WheelwatchError("limit", "too big")), 1, "too big"],
  ["a fault of ours", (tries: Tries) => afterError(tries, new TypeError("/secret/path")), 3, "an internal error"],
  ["a crash", afterCrash, 5, "its worker stopped"],
])("after %s a job is given up in the end, and so is saying so", (_, rule, runs, cause) => {
  const retries = history(rule);
  expect(runsUntilGivenUp(retries)).toBe(runs);
  expect(retries.at(-1)!.tries.givenUp).toContain(cause);
  expect(retries).toHaveLength(2 * runs - 1);
});

test("an incomplete review is retried with growing delays for hours, and then stands", () => {
  const retries = history((tries) => afterUnfinished(tries, "incomplete"));
  const delays = retries.map(({ delayMs }) => delayMs);
  expect(delays[0]).toBeLessThanOrEqual(2_000);
  expect(delays.slice(0, 13)).toEqual(delays.slice(0, 13).toSorted((a, b) => a - b));
  expect(delays.reduce((sum, delay) => sum + delay)).toBeGreaterThan(6 * HOUR_MS);
  expect([retries.length, runsUntilGivenUp(retries)]).toEqual([15, 0]);
});

test("jobs that failed together do not come back together", () => {
  expect(new Set(Array.from({ length: 20 }, () => afterError(UNTRIED, outage)!.delayMs)).size).toBeGreaterThan(5);
});

test("a pull request that moved is run again at once, but not in a loop", () => {
  const [first, second] = history((tries) => afterUnfinished(tries, "moved"));
  expect([first!.delayMs === 0, second!.delayMs === 0]).toEqual([true, false]);
});

test("a rate limit uses up no try, and is waited out for as long as asked", () => {
  const retries = history((tries) => afterError(tries, limited(60_000)));
  expect(retries).toHaveLength(100);
  expect(retries.every(({ tries }) => tries.failures === 0)).toBe(true);
  expect(retries.every(({ delayMs }) => delayMs >= 60_000)).toBe(true);
});

test("only crashes in a row count, and the last three are the job's own", () => {
  const crashes = history(afterCrash).slice(0, 4);
  expect(crashes.map(({ tries }) => mustRunAlone(tries))).toEqual([false, true, true, true]);
  expect(afterError(crashes.at(-1)!.tries, outage)!.tries.crashes).toBe(0);
});
