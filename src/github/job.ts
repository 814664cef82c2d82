import { z } from "zod";
import type { ReportLinks } from "../model/links.js";
import type { ReviewToken } from "../model/source.js";
import type { Reviewer } from "../review/reviewer.js";
import type { GitHubClient } from "./client.js";
import type { RenderInWorker } from "./draft.js";
import { idSchema, nameSchema, shaSchema } from "./ids.js";
import { eventHeadSchema } from "./lag.js";

const place = { installationId: idSchema, repositoryId: idSchema, owner: nameSchema, repo: nameSchema };

/** A job only identifies what to review. Anything that can change is read from GitHub when the job runs. */
export const reviewJobSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("pull"), ...place, number: idSchema, seen: eventHeadSchema.optional() }),
  // `number` is the pull request that the group adds to the queue.
  z.object({
    kind: z.literal("merge-group"),
    ...place,
    sha: shaSchema,
    baseSha: shaSchema,
    number: idSchema.optional(),
  }),
  z.object({ kind: z.literal("rerun"), ...place, sha: shaSchema }),
  z.object({
    kind: z.literal("accept"),
    ...place,
    sha: shaSchema,
    checkRunId: idSchema,
    userId: idSchema,
    login: nameSchema,
  }),
]);

export type ReviewJob = z.infer<typeof reviewJobSchema>;

/**
 * Jobs with the same key do the same work, so a queue keeps the later one. A key has only digits, letters and hyphens.
 */
export function jobKey(job: ReviewJob): string {
  return `${job.installationId}-${job.repositoryId}-${job.kind}-${subjectOf(job)}`;
}

function subjectOf(job: ReviewJob): string {
  if (job.kind === "pull") return String(job.number);
  // Each user's press of the button is a separate job, so that a refused press cannot replace an authorised one.
  return job.kind === "accept" ? `${job.checkRunId}-${job.userId}` : job.sha;
}

/** The app, as `GET /app` describes it. */
export interface AppIdentity {
  readonly id: number;
  readonly slug: string;
}

export interface JobContext {
  /** Authenticated as the job's installation. */
  readonly client: GitHubClient;
  /** The same installation's token, for reading packages' source. */
  readonly token?: ReviewToken | undefined;
  readonly reviewer: Reviewer;
  readonly identity: AppIdentity;
  readonly fullDiff?: ReportLinks["fullDiff"] | undefined;
  readonly renderElsewhere?: RenderInWorker;
  readonly signal?: AbortSignal | undefined;
  /** Scales every time-out and pause; 1000 unless set. */
  readonly secondMs?: number;
}

/** How a job ended. A failure that a retry may fix is thrown instead, as a retryable `WheelwatchError`. */
export type JobOutcome =
  /**
   * `notes` is for the log: what was written, and what GitHub refused. `recheckInMs` is set while a release is in its
   * cooldown, and says when to run the job again as a new one.
   */
  | { readonly status: "done"; readonly notes: readonly string[]; readonly recheckInMs?: number }
  /** There is nothing to do, or GitHub refuses permanently: closed, archived, suspended or deleted. */
  | { readonly status: "dropped"; readonly reason: string }
  /**
   * `moved`: the pull request changed meanwhile; run it again at once. `incomplete`: an outage left gaps, which
   * the comment names; run it again after a while, and let that comment stand when the tries run out.
   * `lagging`: GitHub's API has not caught up with the event; run it again shortly.
   */
  | { readonly status: "again"; readonly reason: "moved" | "incomplete" | "lagging"; readonly cause?: string };
