import { setTimeout as sleep } from "node:timers/promises";
import type { GitHubClient } from "../github/client.js";
import { githubError } from "../github/errors.js";
import { WheelwatchError } from "../model/errors.js";
import type { Delays } from "./queue/queue.js";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
/** GitHub asks for a second between writes. */
const WRITE_GAP_MS = 1_000;
/** With a longer backlog of writes, a new job would only occupy a slot that another installation could use. */
const MAX_BACKLOG_TO_START_MS = 10_000;
/** With a longer backlog than this, a write would time out before its turn came. */
const MAX_BACKLOG_TO_WRITE_MS = 20_000;

/** Whose rate limit a request counts against: an installation's, or the app's own. */
export type RateLimitOwner = number | "app";

/** How long the owner's jobs should wait in the queue before they run. */
export async function waitBeforeRun(delays: Delays, owner: RateLimitOwner): Promise<number> {
  const [pauseMs, backlogMs] = await Promise.all([
    delays.remainingMs(`pause:${owner}`),
    delays.remainingMs(`write:${owner}`),
  ]);
  return Math.max(pauseMs, backlogMs > MAX_BACKLOG_TO_START_MS ? backlogMs : 0);
}

/** Wraps a client to space out its writes, and to send nothing once any process has hit the owner's rate limit. */
export function paced(client: GitHubClient, owner: RateLimitOwner, delays: Delays, signal?: AbortSignal): GitHubClient {
  return {
    async request(route, parameters) {
      if (/^(POST|PATCH|PUT|DELETE) /.test(route)) await awaitTurn(delays, owner, signal);
      const pauseMs = await delays.remainingMs(`pause:${owner}`);
      if (pauseMs > 0) throw rateLimitError("GitHub's rate limit is used up", pauseMs);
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
  const backlogMs = await delays.remainingMs(`write:${owner}`);
  if (backlogMs > MAX_BACKLOG_TO_WRITE_MS)
    throw rateLimitError("too many writes to GitHub are waiting for their turn", backlogMs);
  await sleep(await delays.reserve(`write:${owner}`, WRITE_GAP_MS), undefined, { signal });
}

/**
 * Pauses the owner's requests for as long as GitHub asks, and for longer if the limit is hit again, as GitHub advises.
 * The penalty outlasts the pause by twice its length, and the next pause is at least as long as the remaining penalty.
 */
async function pause(delays: Delays, owner: RateLimitOwner, askedMs: number): Promise<void> {
  const penaltyMs = await delays.remainingMs(`penalty:${owner}`);
  // Requests that were in flight together hit the same limit, so the penalty grows only once.
  if ((await delays.remainingMs(`pause:${owner}`)) > 0) return delays.extend(`pause:${owner}`, askedMs);
  const grownMs = Math.min(Math.max(Math.min(askedMs, MINUTE_MS), penaltyMs), HOUR_MS);
  const pauseMs = Math.max(askedMs, grownMs);
  await delays.extend(`pause:${owner}`, pauseMs);
  await delays.extend(`penalty:${owner}`, pauseMs + 2 * grownMs);
}

function rateLimitError(message: string, retryAfterMs: number): WheelwatchError {
  return new WheelwatchError("rate-limited", message, { retryable: true, retryAfterMs });
}
