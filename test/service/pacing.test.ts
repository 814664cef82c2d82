import { afterEach, beforeEach, expect, jest, test } from "@jest/globals";
import { paced, waitBeforeRun } from "../../src/service/pacing.js";
import { createLocalDelays } from "../../src/service/queue/local-delays.js";

const MINUTE_MS = 60_000;

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

/** A client whose every request meets a rate limit with these headers. */
function limitedClient(headers: object = {}) {
  const delays = createLocalDelays();
  const refusal = { status: 429, response: { headers, data: {} } };
  const request = jest.fn(() => Promise.reject(refusal));
  const client = paced({ request }, 1, delays);
  return { delays, request, ask: (route = "GET /") => client.request(route).catch((error) => error) };
}

test("after a rate limit its installation sends nothing, and others are not held up", async () => {
  const { delays, request, ask } = limitedClient({ "retry-after": "90" });
  await ask();
  expect(await ask()).toMatchObject({ code: "rate-limited", retryAfterMs: 90_000 });
  expect(request).toHaveBeenCalledTimes(1);
  expect([await waitBeforeRun(delays, 1), await waitBeforeRun(delays, 2)]).toEqual([90_000, 0]);
});

test("the pause doubles while the limit is met again, however many requests meet it, and is forgiven in time", async () => {
  const { delays, ask } = limitedClient();
  const minutes = [];
  for (let round = 0; round < 9; round++) {
    await Promise.all([ask(), ask(), ask()]);
    const pauseMs = await waitBeforeRun(delays, 1);
    minutes.push(pauseMs / MINUTE_MS);
    jest.advanceTimersByTime(round === 7 ? 3 * pauseMs : pauseMs);
  }
  expect(minutes).toEqual([1, 2, 4, 8, 16, 32, 60, 60, 1]);
});

test("a long line of writes keeps jobs in the queue, and takes no more", async () => {
  const { delays, request, ask } = limitedClient();
  await delays.reserve("write:1", 5_000);
  expect(await waitBeforeRun(delays, 1)).toBe(0);
  await delays.reserve("write:1", 20_000);
  expect(await ask("POST /")).toMatchObject({ code: "rate-limited" });
  expect(await waitBeforeRun(delays, 1)).toBe(25_000);
  expect(request).not.toHaveBeenCalled();
});
