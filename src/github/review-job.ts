import { RepositoryApi } from "./api.js";
import { asGivenUp, type Assessor, byReview } from "./assessment.js";
import { accept } from "./check/acceptance.js";
import { listRuns } from "./check/runs.js";
import { hasCode } from "./errors.js";
import type { JobContext, JobOutcome, ReviewJob } from "./job.js";
import { type Errand, reportOnGroup, reportOnPull } from "./reporting.js";

/** Reviews what the job names, as it stands now, and brings the comment and the check run up to date. */
export function runJob(job: ReviewJob, context: JobContext): Promise<JobOutcome> {
  return perform(job, context, byReview(context));
}

/** Says, in place of a review, that there will be none. `cause` is a clause that anyone may read. */
export async function reportGivenUp(job: ReviewJob, context: JobContext, cause: string): Promise<JobOutcome> {
  // The check still fails and still has its button.
  if (job.kind === "accept") return { status: "dropped", reason: cause };
  return perform(job, context, asGivenUp(cause));
}

async function perform(job: ReviewJob, context: JobContext, assess: Assessor): Promise<JobOutcome> {
  const api = new RepositoryApi(context.client, job, context);
  try {
    return await dispatch(job, { api, app: context.identity, repositoryId: job.repositoryId, assess, forced: false });
  } catch (error) {
    if (!hasCode(error, "refused", "not-found") || error.retryable) throw error;
    return { status: "dropped", reason: error.message };
  }
}

function dispatch(job: ReviewJob, errand: Errand): Promise<JobOutcome> {
  switch (job.kind) {
    case "pull":
      return reportOnPull(errand, job.number);
    case "merge-group":
      return reportOnGroup(errand, job);
    case "rerun":
      return rerun({ ...errand, forced: true }, job.sha);
    case "accept":
      return accept(errand.api, job, errand.app.id);
  }
}

/** For a fork the event names no pull request, so the commit's own run is asked what it was about. */
async function rerun(errand: Errand, sha: string): Promise<JobOutcome> {
  const runs = await listRuns(errand.api, { appId: errand.app.id, sha });
  const { pull, base } = runs.find(({ memo }) => memo)?.memo ?? {};
  if (base) return reportOnGroup(errand, { sha, baseSha: base, number: pull });
  return pull ? reportOnPull(errand, pull) : { status: "dropped", reason: "the commit has no check run of ours" };
}
