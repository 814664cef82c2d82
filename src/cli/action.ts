// The entry point of action.yml. The pull request is read through the API, and none of its code is run.
import type { RepositoryApi } from "../github/api.js";
import { changeOfCommits, changeOfPull } from "../github/change.js";
import { annotationsOf } from "../github/check/annotations.js";
import { type Draft, draftOf, runsOf, wantsAttention } from "../github/draft.js";
import { isRefusal } from "../github/errors.js";
import { readPullAfterLag } from "../github/lag.js";
import { postComment } from "../github/comment.js";
import { audienceOf, type PullRequest, readRepository, type Repository } from "../github/pull-request.js";
import { readSettings } from "../github/contents.js";
import type { Environment } from "../index/proxy.js";
import { explain } from "../model/errors.js";
import type { RepositoryChange } from "../model/repository.js";
import type { Review } from "../model/review.js";
import type { RepositorySettings } from "../model/settings.js";
import { failsSettings, hasMajorGap, isEmpty } from "../model/verdict.js";
import { plainHeadline } from "../report/headline.js";
import { renderPage } from "../report/html/page.js";
import { reviewJson } from "../report/json.js";
import { inline } from "../report/markdown/escape.js";
import { visible } from "../report/visible.js";
import { openRepository } from "./github.js";
import { withReviewer } from "./with-reviewer.js";
import {
  annotate,
  readFailOn,
  readTrigger,
  saveFile,
  printWorkflowCommand,
  setOutputs,
  type Trigger,
  writeSummary,
} from "./workflow.js";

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
  const [{ repository, change, pull }, stored] = await Promise.all([subjectOf(api, trigger), readSettings(api)]);
  for (const mistake of stored.mistakes) printWorkflowCommand("warning", `${stored.path}: ${mistake}.`);
  const settings = failOnInput === undefined ? stored : { ...stored, failOn: failOnInput, failOnUnreadable: false };
  const parts = { patches: true, context: true, analysis: true };
  const review = await withReviewer({}, (reviewer) =>
    reviewer.review({ change, settings, audience: audienceOf(repository), parts }),
  );

  const artifacts = `${runsOf(repository)}${env.GITHUB_RUN_ID}#artifacts`;
  const fullDiff =
    env.INPUT_LINK_PAGE?.trim().toLowerCase() === "true" && env.GITHUB_RUN_ID ? () => artifacts : undefined;
  const draft = draftOf(review, { repository, sha: trigger.sha, settings, fullDiff });
  const verdict = verdictOf(review, settings);
  writeSummary(env, draft.render(SUMMARY_BYTES));
  setOutputs(env, {
    verdict,
    json: saveFile(env, "wheelwatch.json", reviewJson(review)),
    page: isEmpty(review) ? "" : saveFile(env, "wheelwatch.html", renderPage(review).html),
  });
  if (verdict === "fail") {
    const why = settings.failOnUnreadable ? `cannot be read from ${settings.path}` : `is ${settings.failOn}`;
    printWorkflowCommand("error", `${plainHeadline(review)}, and fail-on ${why}. The job summary has the report.`);
    process.exitCode = 1;
  } else process.stdout.write(`${plainHeadline(review)}.\n`);
  annotate(annotationsOf(review, settings.failOn));
  if (pull) await comment(api, pull, draft);
}

/** The verdict mirrors the conclusion of the app's check run. */
function verdictOf(review: Review, settings: RepositorySettings): "fail" | "attention" | "quiet" | "none" {
  if (failsSettings(review, settings)) return "fail";
  if (isEmpty(review)) return "none";
  return wantsAttention(review) || hasMajorGap(review) ? "attention" : "quiet";
}

/** The step's result is attached to the event's commit, so that commit is reviewed even if the head has moved on. */
async function subjectOf(api: RepositoryApi, trigger: Trigger): Promise<Subject> {
  if (trigger.kind === "merge-group") {
    const [repository, change] = await Promise.all([
      readRepository(api),
      changeOfCommits(api, trigger.baseSha, trigger.sha),
    ]);
    return { repository, change };
  }
  const pull = await readPullAfterLag(api, trigger.number, trigger.seen);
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
      printWorkflowCommand("notice", `${outcome} A comment needs pull-requests: write, which a fork's run never has.`);
    else printWorkflowCommand("warning", outcome);
  }
}

try {
  await run(process.env);
} catch (error) {
  process.exitCode = 2;
  setOutputs(process.env, { verdict: "error" });
  printWorkflowCommand("error", visible(explain(error)));
  writeSummary(
    process.env,
    `### Wheelwatch could not make its review\n\n${inline([`Nothing was checked: ${explain(error)}`])}\n`,
  );
}
