// GitHub sends an event before all of its API servers know of it. For a moment, a pull request that was just opened
// can be missing, and one that was just pushed to can show its old head.
import { z } from "zod";
import type { RepositoryApi } from "./api.js";
import { nullIfMissing } from "./errors.js";
import { shaSchema } from "./ids.js";
import { type PullRequest, readPull } from "./pull-request.js";

const LONGEST_LAG_MS = 60_000;
const PAUSES_SECONDS = [1, 2, 4, 8, 15, 30];

/** The pull request's head according to an event. It is used only to tell whether the API has caught up. */
export const eventHeadSchema = z.object({
  sha: shaSchema,
  /** The head before the push. */
  before: shaSchema.optional(),
  /** On GitHub's clock. Both times are in epoch milliseconds. */
  updatedAt: z.number().optional(),
  receivedAt: z.number(),
});

export type EventHead = z.infer<typeof eventHeadSchema>;

const payloadSchema = z.object({
  before: shaSchema.optional().catch(undefined),
  pull_request: z.object({ head: z.object({ sha: shaSchema }), updated_at: z.string().catch("") }),
});

export function eventHeadIn(payload: unknown): EventHead | undefined {
  const { before, pull_request: pull } = payloadSchema.safeParse(payload).data ?? {};
  return (
    pull && { sha: pull.head.sha, before, updatedAt: Date.parse(pull.updated_at) || undefined, receivedAt: Date.now() }
  );
}

export function mayLag(seen: EventHead | undefined): seen is EventHead {
  return seen !== undefined && Date.now() - seen.receivedAt < LONGEST_LAG_MS;
}

/** Whether the API still shows an older head. A different head can also be a newer one, if the event arrived late. */
export function isBehind(pull: PullRequest, seen: EventHead | undefined): boolean {
  if (!mayLag(seen) || pull.sha === seen.sha) return false;
  return pull.sha === seen.before || pull.updatedAt < (seen.updatedAt ?? -Infinity);
}

/** Waits for the API to catch up, for callers with no queue to retry from. After a minute it accepts any answer. */
export async function readPullAfterLag(
  api: RepositoryApi,
  number: number,
  seen: EventHead | undefined,
): Promise<PullRequest> {
  for (const seconds of PAUSES_SECONDS) {
    const pull = await readPull(api, number).catch(nullIfMissing);
    if (pull && !isBehind(pull, seen)) return pull;
    await api.pause(seconds);
  }
  return readPull(api, number);
}
