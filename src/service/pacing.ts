import { setTimeout as sleep } from "node:timers/promises";
import type { GitHubClient } from "../github/client.js";
import { githubError } from "../github/errors.js";
import { WheelwatchError } from "../model/errors.js";
import type { Delays } from "./queue/queue.js";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
/** GitHub asks for a second between writes. */
const WRITE_GAP_MS = 1_000;
/** With a longer line of writes, a job would only hold a slot that another installation could use. */
const LINE_TO_START_MS = 10_000;
/** With a longer one still, its request would time out before its turn. */
const LINE_TO_JOIN_MS = 20_000;

/** Whose rate limit a request counts against: an installation's, or the app's own. */
export type RateLimitOwner = number | "app";

/** How long the owner's jobs had better stay in the queue. */
export async function waitBeforeRun(delays: Delays, owner: RateLimitOwner): Promise<number> {
  const [pauseMs, lineMs] = await Promise.all([
    delays.remainingMs(`pause:${owner}`),
    delays.remainingMs(`write:${owner}`),
  ]);
  return Math.max(pauseMs, lineMs > LINE_TO_START_MS ? lineMs : 0);
}

/** A client that spaces its writes, and that sends nothing once any process has met the owner's rate limit. */
export function paced(client: GitHubClient, owner: RateLimitOwner, delays: Delays, signal?: AbortSignal): GitHubClient {
  return {
    async request(route, parameters) {
      if (/^(POST|PATCH|PUT|DELETE) /.test(route)) await awaitTurn(delays, owner, signal);
      const pauseMs = await delays.remainingMs(`pause:${owner}`);
      if (pauseMs > 0) throw putOff("GitHub's rate limit is used up", pauseMs);
      try {
        return await client.request(route, parameters);
      } catch (error) {
        const { code, retryAfterMs = MINUTE_MS } = githubError(error);
        if (code === "rate-limited") await pause(delays, owner, retryAfterMs);
        throw error;
      }
    },
  };
}

async function awaitTurn(delays: Delays, owner: RateLimitOwner, signal: AbortSignal | undefined): Promise<void> {
  const lineMs = await delays.remainingMs(`write:${owner}`);
  if (lineMs > LINE_TO_JOIN_MS) throw putOff("too many writes to GitHub are waiting for their turn", lineMs);
  await sleep(await delays.reserve(`write:${owner}`, WRITE_GAP_MS), undefined, { signal });
}

/**
 * Waits as long as GitHub asks, and as it also asks, longer when the limit is met again. The penalty outlasts the
 * pause by twice its length, and what is left of it is the least that the next pause takes.
 */
async function pause(delays: Delays, owner: RateLimitOwner, askedMs: number): Promise<void> {
  const penaltyMs = await delays.remainingMs(`penalty:${owner}`);
  // The requests that were in flight together have met one limit, not several.
  if ((await delays.remainingMs(`pause:${owner}`)) > 0) return delays.extend(`pause:${owner}`, askedMs);
  const grownMs = Math.min(Math.max(Math.min(askedMs, MINUTE_MS), penaltyMs), HOUR_MS);
  const pauseMs = Math.max(askedMs, grownMs);
  await delays.extend(`pause:${owner}`, pauseMs);
  await delays.extend(`penalty:${owner}`, pauseMs + 2 * grownMs);
}

function putOff(message: string, retryAfterMs: number): WheelwatchError {
  return new WheelwatchError("rate-limited", message, { retryable: true, retryAfterMs });
}
