import { RepositoryApi } from "./api.js";
import { givenUpAssessor, type Assessor, reviewAssessor } from "./assessment.js";
import { accept } from "./check/acceptance.js";
import { listRuns } from "./check/runs.js";
import { hasCode, nullIfMissing } from "./errors.js";
import type { JobContext, JobOutcome, ReviewJob } from "./job.js";
import { mayLag } from "./lag.js";
import { readRepository } from "./pull-request.js";
import { type ReportingContext, LAGGING, reportOnGroup, reportOnPull } from "./reporting.js";

/** Reviews the current state of the job's pull request or commit, and updates the comment and the check run. */
export function runJob(job: ReviewJob, context: JobContext): Promise<JobOutcome> {
  return perform(job, context, reviewAssessor(context));
}

/** Reports that the review was given up. `cause` is a clause that is safe to show in public. */
export async function reportGivenUp(job: ReviewJob, context: JobContext, cause: string): Promise<JobOutcome> {
  // Nothing needs reporting, since the check still fails and its Accept button can be pressed again.
  if (job.kind === "accept") return { status: "dropped", reason: cause };
  // This is the job's final report, so it does not wait for GitHub's API to catch up.
  return perform(job.kind === "pull" ? { ...job, seen: undefined } : job, context, givenUpAssessor(cause));
}

async function perform(job: ReviewJob, context: JobContext, assess: Assessor): Promise<JobOutcome> {
  const api = new RepositoryApi(context.client, job, context);
  try {
    return await dispatch(job, { api, app: context.identity, repositoryId: job.repositoryId, assess, forced: false });
  } catch (error) {
    if (!hasCode(error, "refused", "not-found") || error.retryable) throw error;
    if (error.code === "not-found" && job.kind === "pull" && mayLag(job.seen)) {
      // Waiting does not help if the repository is gone, or if another repository has taken its name.
      const repository = await readRepository(api).catch(nullIfMissing);
      if (repository?.id === job.repositoryId) return LAGGING;
    }
    return { status: "dropped", reason: error.message };
  }
}

function dispatch(job: ReviewJob, reporting: ReportingContext): Promise<JobOutcome> {
  switch (job.kind) {
    case "pull":
      return reportOnPull(reporting, job.number, job.seen);
    case "merge-group":
      return reportOnGroup(reporting, job);
    case "rerun":
      return rerun({ ...reporting, forced: true }, job.sha);
    case "accept":
      return accept(reporting.api, job, reporting.app.id);
  }
}

/** For a fork the event names no pull request, so the number is read from the commit's earlier check run. */
async function rerun(reporting: ReportingContext, sha: string): Promise<JobOutcome> {
  const runs = await listRuns(reporting.api, { appId: reporting.app.id, sha });
  const { pull, base } = runs.find(({ memo }) => memo)?.memo ?? {};
  if (base) return reportOnGroup(reporting, { sha, baseSha: base, number: pull });
  return pull ? reportOnPull(reporting, pull) : { status: "dropped", reason: "the commit has no check run of ours" };
}
