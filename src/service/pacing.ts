import { setTimeout as sleep } from "node:timers/promises";
import type { GitHubClient } from "../github/client.js";
import { githubError } from "../github/errors.js";
import { WheelwatchError } from "../model/errors.js";
import type { Holds } from "./queue/queue.js";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
/** GitHub asks for a second between writes. */
const WRITE_GAP_MS = 1_000;
/** With a longer line of writes, a job would only hold a slot that another installation could use. */
const LINE_TO_START_MS = 10_000;
/** With a longer one still, its request would time out before its turn. */
const LINE_TO_JOIN_MS = 20_000;

/** Whose rate limit a request counts against: an installation's, or the app's own. */
export type Spender = number | "app";

/** How long the spender's jobs had better stay in the queue. */
export async function waitBeforeRun(holds: Holds, spender: Spender): Promise<number> {
  const [pauseMs, lineMs] = await Promise.all([holds.left(`pause:${spender}`), holds.left(`write:${spender}`)]);
  return Math.max(pauseMs, lineMs > LINE_TO_START_MS ? lineMs : 0);
}

/** A client that spaces its writes, and that sends nothing once any process has met the spender's rate limit. */
export function paced(client: GitHubClient, spender: Spender, holds: Holds, signal?: AbortSignal): GitHubClient {
  return {
    async request(route, parameters) {
      if (/^(POST|PATCH|PUT|DELETE) /.test(route)) await awaitTurn(holds, spender, signal);
      const pauseMs = await holds.left(`pause:${spender}`);
      if (pauseMs > 0) throw putOff("GitHub's rate limit is used up", pauseMs);
      try {
        return await client.request(route, parameters);
      } catch (error) {
        const { code, retryAfterMs = MINUTE_MS } = githubError(error);
        if (code === "rate-limited") await pause(holds, spender, retryAfterMs);
        throw error;
      }
    },
  };
}

async function awaitTurn(holds: Holds, spender: Spender, signal: AbortSignal | undefined): Promise<void> {
  const lineMs = await holds.left(`write:${spender}`);
  if (lineMs > LINE_TO_JOIN_MS) throw putOff("too many writes to GitHub are waiting for their turn", lineMs);
  await sleep(await holds.takeTurn(`write:${spender}`, WRITE_GAP_MS), undefined, { signal });
}

/**
 * Waits as long as GitHub asks, and as it also asks, longer when the limit is met again. The penalty outlasts the
 * pause by twice its length, and what is left of it is the least that the next pause takes.
 */
async function pause(holds: Holds, spender: Spender, askedMs: number): Promise<void> {
  const penaltyMs = await holds.left(`penalty:${spender}`);
  // The requests that were in flight together have met one limit, not several.
  if ((await holds.left(`pause:${spender}`)) > 0) return holds.keep(`pause:${spender}`, askedMs);
  const grownMs = Math.min(Math.max(Math.min(askedMs, MINUTE_MS), penaltyMs), HOUR_MS);
  const pauseMs = Math.max(askedMs, grownMs);
  await holds.keep(`pause:${spender}`, pauseMs);
  await holds.keep(`penalty:${spender}`, pauseMs + 2 * grownMs);
}

function putOff(message: string, retryAfterMs: number): WheelwatchError {
  return new WheelwatchError("rate-limited", message, { retryable: true, retryAfterMs });
}
