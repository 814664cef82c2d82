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
import { isBehind, type EventHead } from "./lag.js";
import { hasMoved, type PullRequest, readPull, readRepository, type Repository } from "./pull-request.js";
import { readSettings } from "./contents.js";

/** What one job needs to review a commit and publish the result. */
export interface ReportingContext {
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

/** Added to the wait, since the next run may be on a machine with a slightly different clock. */
const CLOCK_SKEW_MS = 1_000;
/** Rechecks at least daily, so that a release withdrawn during its cooldown is noticed. */
const LONGEST_WAIT_MS = 86_400_000;

const CLOSED: JobOutcome = { status: "dropped", reason: "the pull request is closed" };
const MOVED: JobOutcome = { status: "again", reason: "moved" };
const incomplete = (cause: string): JobOutcome => ({ status: "again", reason: "incomplete", cause });
export const LAGGING: JobOutcome = { status: "again", reason: "lagging" };

export async function reportOnPull(reporting: ReportingContext, number: number, seen?: EventHead): Promise<JobOutcome> {
  const { api } = reporting;
  const [pull, settings] = await Promise.all([readPull(api, number), readSettings(api)]);
  if (isBehind(pull, seen)) return LAGGING;
  if (!pull.open) return CLOSED;
  const { repository, sha } = pull;
  checkWritable(repository, reporting);

  const change = () => changeOfPull(api, pull);
  const assessment = await reporting.assess({ repository, sha, subject: { pull: number }, settings, change });
  const hasNews = reporting.forced || assessment.check.startsRun;
  return hasNews || pull.hasComments ? publish(reporting, pull, assessment, hasNews) : { status: "done", notes: [] };
}

/**
 * The head is read before the writes, so that a slow run does not overwrite a newer one. It is read again after them,
 * since GitHub has no conditional write. If it has moved, the job runs again and corrects what it wrote.
 */
async function publish(
  reporting: ReportingContext,
  pull: PullRequest,
  assessment: Assessment,
  hasNews: boolean,
): Promise<JobOutcome> {
  const { api, app, forced } = reporting;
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

/** Turns a refusal into a result, so that a locked conversation does not stop the check run from being written. */
function asRefused(error: unknown): `refused (${string})` {
  if (!isRefusal(error)) throw error;
  return `refused (${error.message})`;
}

/** Turns a failure to write the check run into a result, since giving the job up would also replace the comment. */
function asUnwritten(error: unknown): "postponed" | `refused (${string})` {
  if (!(error instanceof WheelwatchError) || error.code === "rate-limited") throw error;
  return error.retryable ? "postponed" : `refused (${error.message})`;
}

/** A merge group has a check run and no comment. Findings accepted on its pull request stay accepted. */
export async function reportOnGroup(
  reporting: ReportingContext,
  { sha, baseSha, number }: MergeGroup,
): Promise<JobOutcome> {
  const { api, app, forced } = reporting;
  const [repository, settings] = await Promise.all([readRepository(api), readSettings(api)]);
  if (!forced && !alwaysReports(settings)) return { status: "done", notes: [] };
  checkWritable(repository, reporting);

  const change = () => changeOfCommits(api, baseSha, sha);
  const subject = { pull: number, base: baseSha };
  const { check, outage } = await reporting.assess({ repository, sha, subject, settings, change });
  const inherited = number && check.conclusion === "failure" ? await runsOfPull(reporting, number) : [];
  const result = await writeCheck(api, { appId: app.id, sha }, check, { forced, inherited });
  return outage ? incomplete(outage) : { status: "done", notes: [`check run ${result}`] };
}

async function runsOfPull({ api, app }: ReportingContext, number: number): Promise<Run[]> {
  const { sha } = await readPull(api, number);
  return listRuns(api, { appId: app.id, sha });
}

function checkWritable(repository: Repository, { repositoryId }: ReportingContext): void {
  if (repository.id !== repositoryId) throw new WheelwatchError("not-found", "another repository has taken the name");
  if (repository.archived) throw new WheelwatchError("refused", "the repository is archived");
}
