import { RepositoryApi } from "./api.js";
import { asGivenUp, type Assessor, byReview } from "./assessment.js";
import { accept } from "./check/acceptance.js";
import { listRuns } from "./check/runs.js";
import { hasCode, nullIfMissing } from "./errors.js";
import type { JobContext, JobOutcome, ReviewJob } from "./job.js";
import { mayLag } from "./lag.js";
import { readRepository } from "./pull-request.js";
import { type Errand, LAGGING, reportOnGroup, reportOnPull } from "./reporting.js";

/** Reviews what the job names, as it stands now, and brings the comment and the check run up to date. */
export function runJob(job: ReviewJob, context: JobContext): Promise<JobOutcome> {
  return perform(job, context, byReview(context));
}

/** Says, in place of a review, that there will be none. `cause` is a clause that anyone may read. */
export async function reportGivenUp(job: ReviewJob, context: JobContext, cause: string): Promise<JobOutcome> {
  // The check still fails and still has its button.
  if (job.kind === "accept") return { status: "dropped", reason: cause };
  // This is the job's last word, so it does not wait for GitHub to catch up.
  return perform(job.kind === "pull" ? { ...job, seen: undefined } : job, context, asGivenUp(cause));
}

async function perform(job: ReviewJob, context: JobContext, assess: Assessor): Promise<JobOutcome> {
  const api = new RepositoryApi(context.client, job, context);
  try {
    return await dispatch(job, { api, app: context.identity, repositoryId: job.repositoryId, assess, forced: false });
  } catch (error) {
    if (!hasCode(error, "refused", "not-found") || error.retryable) throw error;
    if (error.code === "not-found" && job.kind === "pull" && mayLag(job.seen)) {
      // A repository that is gone, or whose name another has taken, will not catch up.
      const repository = await readRepository(api).catch(nullIfMissing);
      if (repository?.id === job.repositoryId) return LAGGING;
    }
    return { status: "dropped", reason: error.message };
  }
}

function dispatch(job: ReviewJob, errand: Errand): Promise<JobOutcome> {
  switch (job.kind) {
    case "pull":
      return reportOnPull(errand, job.number, job.seen);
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
