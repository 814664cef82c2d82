// The entry of action.yml. The pull request is read through the API, as data.
import type { RepositoryApi } from "../github/api.js";
import { changeOfCommits, changeOfPull } from "../github/change.js";
import { annotationsOf } from "../github/check/annotations.js";
import { type Draft, draftOf } from "../github/draft.js";
import { isRefusal } from "../github/errors.js";
import { postComment } from "../github/post.js";
import { audienceOf, type PullRequest, readPull, readRepository, type Repository } from "../github/pull-request.js";
import { readSettings } from "../github/settings.js";
import type { Environment } from "../index/proxy.js";
import { explain } from "../model/errors.js";
import type { RepositoryChange } from "../model/repository.js";
import { fails } from "../model/verdict.js";
import { headline } from "../report/headline.js";
import { inline } from "../report/markdown/escape.js";
import { visible } from "../report/visible.js";
import { openRepository } from "./github-access.js";
import { withReviewer } from "./with-reviewer.js";
import { annotate, readFailOn, readTrigger, say, type Trigger, writeSummary } from "./workflow.js";

/** The runner drops a summary over 1 MiB. */
const SUMMARY_BYTES = 1_000_000;

interface Subject {
  readonly repository: Repository;
  readonly change: RepositoryChange;
  /** Set when the commit is the head of a pull request, which can take a comment. */
  readonly pull?: PullRequest;
}

async function run(env: Environment): Promise<void> {
  const [trigger, failOnInput] = [readTrigger(env), readFailOn(env)];
  const api = openRepository(env, trigger);
  const [{ repository, change, pull }, settings] = await Promise.all([subjectOf(api, trigger), readSettings(api)]);
  const review = await withReviewer({}, (reviewer) =>
    reviewer.review({ change, settings, audience: audienceOf(repository), parts: { patches: true, analysis: true } }),
  );

  const draft = draftOf(review, { repository, sha: trigger.sha, settings });
  const failOn = failOnInput === undefined ? settings.failOn : failOnInput;
  writeSummary(env, draft.render(SUMMARY_BYTES));
  if (failOn && fails(review, failOn)) {
    say("error", `${headline(review)}, and fail-on is ${failOn}. The job summary has the report.`);
    process.exitCode = 1;
  } else process.stdout.write(`${headline(review)}.\n`);
  annotate(annotationsOf(review, failOn));
  if (pull) await comment(api, pull, draft);
}

/** The step's result stands for the event's commit, so that one is reviewed even when the head has moved on. */
async function subjectOf(api: RepositoryApi, trigger: Trigger): Promise<Subject> {
  if (trigger.kind === "merge-group") {
    const [repository, change] = await Promise.all([
      readRepository(api),
      changeOfCommits(api, trigger.baseSha, trigger.sha),
    ]);
    return { repository, change };
  }
  const pull = await readPull(api, trigger.number);
  const { repository } = pull;
  if (pull.sha === trigger.sha) return { repository, pull, change: await changeOfPull(api, pull) };
  return { repository, change: await changeOfCommits(api, pull.open ? pull.baseBranch : pull.baseSha, trigger.sha) };
}

/** The summary already has the report, so nothing here fails the step. */
async function comment(api: RepositoryApi, pull: PullRequest, draft: Draft): Promise<void> {
  try {
    const result = await postComment(api, pull, draft);
    process.stdout.write(result === "moved" ? "No comment, since the head has moved.\n" : `Comment ${result}.\n`);
  } catch (error) {
    const outcome = `The report is in the job summary alone (${visible(explain(error))}).`;
    if (isRefusal(error))
      say("notice", `${outcome} A comment needs pull-requests: write, which a fork's run never has.`);
    else say("warning", outcome);
  }
}

try {
  await run(process.env);
} catch (error) {
  process.exitCode = 2;
  say("error", visible(explain(error)));
  writeSummary(
    process.env,
    `### Wheelwatch could not make its review\n\n${inline([`Nothing was checked: ${explain(error)}`])}\n`,
  );
}
