import { z } from "zod";
import { WheelwatchError } from "../model/errors.js";
import { idSchema, nameSchema, shaSchema } from "./ids.js";
import type { ReviewJob } from "./job.js";
import { eventHeadIn } from "./lag.js";

/** The identifier of the check run's one button. */
export const ACCEPT_ACTION = "accept";

interface QueueCommand {
  readonly action: "run" | "drop";
  readonly job: ReviewJob;
}

const actionSchema = z.object({ action: z.string() });

const repositorySchema = z
  .object({
    installation: z.object({ id: idSchema }),
    repository: z.object({ id: idSchema, name: nameSchema, owner: z.object({ login: nameSchema }) }),
  })
  .transform(({ installation, repository }) => ({
    installationId: installation.id,
    repositoryId: repository.id,
    owner: repository.owner.login,
    repo: repository.name,
  }));

const pullSchema = z.object({ pull_request: z.object({ number: idSchema }) });
const baseChangeSchema = z.object({ changes: z.object({ base: z.object({}) }) });
const suiteSchema = z.object({ check_suite: z.object({ head_sha: shaSchema }) });
const runSchema = z.object({ check_run: z.object({ id: idSchema, head_sha: shaSchema }) });
const pressSchema = z.object({
  requested_action: z.object({ identifier: z.literal(ACCEPT_ACTION) }),
  sender: z.object({ id: idSchema, login: nameSchema }),
});
const groupSchema = z.object({
  merge_group: z.object({ head_sha: shaSchema, base_sha: shaSchema, head_ref: z.string() }),
});

/**
 * What a webhook asks the queue to do, or null when the event is irrelevant. The sender is ignored, since most updates
 * come from bots. Throws a `usage` error when a relevant event lacks a field that GitHub always sends.
 */
export function queueCommandFor(event: string, payload: unknown): QueueCommand | null {
  const name = `${event}.${actionSchema.safeParse(payload).data?.action}`;
  try {
    const job = jobFor(name, payload);
    return job && { action: /\.(closed|destroyed)$/.test(name) ? "drop" : "run", job };
  } catch (error) {
    if (!(error instanceof z.ZodError)) throw error;
    throw new WheelwatchError("usage", `the ${name} event has no valid ${error.issues[0]?.path.join(".")}`);
  }
}

function jobFor(name: string, payload: unknown): ReviewJob | null {
  switch (name) {
    case "pull_request.opened":
    case "pull_request.reopened":
    case "pull_request.synchronize":
    case "pull_request.unlocked":
    case "pull_request.closed":
      return pullJob(payload);
    case "pull_request.edited":
      return baseChangeSchema.safeParse(payload).success ? pullJob(payload) : null;
    case "merge_group.checks_requested":
    case "merge_group.destroyed":
      return groupJob(payload);
    case "check_suite.rerequested":
      return {
        kind: "rerun",
        ...repositorySchema.parse(payload),
        sha: suiteSchema.parse(payload).check_suite.head_sha,
      };
    case "check_run.rerequested":
      return { kind: "rerun", ...repositorySchema.parse(payload), sha: runSchema.parse(payload).check_run.head_sha };
    case "check_run.requested_action":
      return acceptJob(payload);
    default:
      return null;
  }
}

function pullJob(payload: unknown): ReviewJob {
  return {
    kind: "pull",
    ...repositorySchema.parse(payload),
    number: pullSchema.parse(payload).pull_request.number,
    seen: eventHeadIn(payload),
  };
}

function groupJob(payload: unknown): ReviewJob {
  const { head_sha: sha, base_sha: baseSha, head_ref: ref } = groupSchema.parse(payload).merge_group;
  // The branch is named gh-readonly-queue/BASE/pr-NUMBER-SHA.
  const number = /\/pr-([1-9]\d{0,14})-[0-9a-f]{40,64}$/.exec(ref)?.[1];
  return {
    kind: "merge-group",
    ...repositorySchema.parse(payload),
    sha,
    baseSha,
    ...(number && { number: Number(number) }),
  };
}

function acceptJob(payload: unknown): ReviewJob | null {
  const sender = pressSchema.safeParse(payload).data?.sender;
  if (!sender) return null;
  const { id: checkRunId, head_sha: sha } = runSchema.parse(payload).check_run;
  return {
    kind: "accept",
    ...repositorySchema.parse(payload),
    sha,
    checkRunId,
    userId: sender.id,
    login: sender.login,
  };
}
