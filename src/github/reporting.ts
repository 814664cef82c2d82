import { WheelwatchError } from "../model/errors.js";
import type { RepositoryApi } from "./api.js";
import type { Assessment, Assessor } from "./assessment.js";
import { changeOfCommits, changeOfPull } from "./change.js";
import { listRuns, type Run } from "./check/runs.js";
import { alwaysReports } from "./check/verdict.js";
import { writeCheck } from "./check/write.js";
import { botAuthor, listOwnComments, writeComment } from "./comment.js";
import { isRefusal } from "./errors.js";
import type { AppIdentity, JobOutcome } from "./job.js";
import { isBehind, type Sighting } from "./lag.js";
import { hasMoved, type PullRequest, readPull, readRepository, type Repository } from "./pull-request.js";
import { readSettings } from "./contents.js";

/** What one job works with. */
export interface Errand {
  readonly api: RepositoryApi;
  readonly app: AppIdentity;
  readonly repositoryId: number;
  readonly assess: Assessor;
  /** Someone asked for a re-run, so write even when no result changed. */
  readonly forced: boolean;
}

interface MergeGroup {
  readonly sha: string;
  readonly baseSha: string;
  readonly number?: number | undefined;
}

/** The next run may be on another machine. */
const CLOCK_SKEW_MS = 1_000;
/** A release that is withdrawn during its cooldown shows within a day. */
const LONGEST_WAIT_MS = 86_400_000;

const CLOSED: JobOutcome = { status: "dropped", reason: "the pull request is closed" };
const MOVED: JobOutcome = { status: "again", reason: "moved" };
const incomplete = (cause: string): JobOutcome => ({ status: "again", reason: "incomplete", cause });
export const LAGGING: JobOutcome = { status: "again", reason: "lagging" };

export async function reportOnPull(errand: Errand, number: number, seen?: Sighting): Promise<JobOutcome> {
  const { api } = errand;
  const [pull, settings] = await Promise.all([readPull(api, number), readSettings(api)]);
  if (isBehind(pull, seen)) return LAGGING;
  if (!pull.open) return CLOSED;
  const { repository, sha } = pull;
  checkWritable(repository, errand);

  const change = () => changeOfPull(api, pull);
  const assessment = await errand.assess({ repository, sha, subject: { pull: number }, settings, change });
  const hasNews = errand.forced || assessment.check.startsRun;
  return hasNews || pull.hasComments ? publish(errand, pull, assessment, hasNews) : { status: "done", notes: [] };
}

/**
 * The head is read before the writes, so that a slow run does not overwrite a newer one, and again after them,
 * since GitHub has no conditional write. A run that lost that race is run again, and so mends it.
 */
async function publish(
  errand: Errand,
  pull: PullRequest,
  assessment: Assessment,
  hasNews: boolean,
): Promise<JobOutcome> {
  const { api, app, forced } = errand;
  const thread = { number: pull.number, author: botAuthor(app.slug) };
  const [now, known] = await Promise.all([readPull(api, pull.number), listOwnComments(api, thread)]);
  if (!now.open) return CLOSED;
  if (hasMoved(pull, now)) return MOVED;
  if (!hasNews && known.length === 0) return { status: "done", notes: [] };

  // A re-run also renews the links that have expired.
  const draft = forced ? { ...assessment.draft, resultsOf: (body: string) => body.trim() } : assessment.draft;
  const comment = await writeComment(api, thread, draft, known).catch(asRefused);
  const check = await writeCheck(api, { appId: app.id, sha: pull.sha }, assessment.check, { forced }).catch(
    asUnwritten,
  );

  const wrote = comment === "created" || comment === "updated" || check === "created";
  if (wrote && hasMoved(pull, await readPull(api, pull.number))) return MOVED;
  if (assessment.outage) return incomplete(assessment.outage);
  if (check === "postponed") return incomplete("the check run could not be written");
  const notes = [`comment ${comment}`, `check run ${check}`];
  if (assessment.expires === undefined) return { status: "done", notes };
  const left = Math.max(assessment.expires - Date.now(), 0);
  return { status: "done", notes, recheckInMs: Math.min(left + CLOCK_SKEW_MS, LONGEST_WAIT_MS) };
}

/** A locked thread must not cost the check run. */
function asRefused(error: unknown): `refused (${string})` {
  if (!isRefusal(error)) throw error;
  return `refused (${error.message})`;
}

/** A check run that cannot be written must not cost the comment, as it would if the job were given up over it. */
function asUnwritten(error: unknown): "postponed" | `refused (${string})` {
  if (!(error instanceof WheelwatchError) || error.code === "rate-limited") throw error;
  return error.retryable ? "postponed" : `refused (${error.message})`;
}

/** A merge group has a check run and no comment. What was accepted on its pull request holds for it too. */
export async function reportOnGroup(errand: Errand, { sha, baseSha, number }: MergeGroup): Promise<JobOutcome> {
  const { api, app, forced } = errand;
  const [repository, settings] = await Promise.all([readRepository(api), readSettings(api)]);
  if (!forced && !alwaysReports(settings)) return { status: "done", notes: [] };
  checkWritable(repository, errand);

  const change = () => changeOfCommits(api, baseSha, sha);
  const subject = { pull: number, base: baseSha };
  const { check, outage } = await errand.assess({ repository, sha, subject, settings, change });
  const inherited = number && check.conclusion === "failure" ? await runsOfPull(errand, number) : [];
  const result = await writeCheck(api, { appId: app.id, sha }, check, { forced, inherited });
  return outage ? incomplete(outage) : { status: "done", notes: [`check run ${result}`] };
}

async function runsOfPull({ api, app }: Errand, number: number): Promise<Run[]> {
  const { sha } = await readPull(api, number);
  return listRuns(api, { appId: app.id, sha });
}

function checkWritable(repository: Repository, { repositoryId }: Errand): void {
  if (repository.id !== repositoryId) throw new WheelwatchError("not-found", "another repository has taken the name");
  if (repository.archived) throw new WheelwatchError("refused", "the repository is archived");
}
