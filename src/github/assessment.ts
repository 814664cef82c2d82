import type { RepositoryChange } from "../model/repository.js";
import type { RepositorySettings } from "../model/settings.js";
import { quote } from "../model/text.js";
import { nextExpiry, outageIn } from "../model/verdict.js";
import { COMMENT_MARKER } from "../report/markdown/comment.js";
import { inline } from "../report/markdown/escape.js";
import { checkOf, checkOfFailure, REPORT_BYTES, type Subject } from "./check/verdict.js";
import type { Check } from "./check/write.js";
import { type Draft, preparedDraft } from "./draft.js";
import type { JobContext } from "./job.js";
import { audienceOf, type Repository } from "./pull-request.js";

const GIVEN_UP = "Wheelwatch could not finish its review";

/** A commit to be reviewed. */
interface Candidate {
  readonly repository: Repository;
  readonly sha: string;
  readonly subject: Subject;
  readonly settings: RepositorySettings;
  readonly change: () => Promise<RepositoryChange>;
}

/** The comment and the check run to publish for a commit. */
export interface Assessment {
  readonly draft: Draft;
  readonly check: Check;
  /** The cause of the first gap that an outage left. */
  readonly outage?: string | undefined;
  /** When a cooldown ends, in epoch milliseconds. */
  readonly expires?: number | undefined;
}

export type Assessor = (candidate: Candidate) => Promise<Assessment>;

export function reviewAssessor({ reviewer, token, fullDiff, renderElsewhere, signal }: JobContext): Assessor {
  return async ({ repository, sha, subject, settings, change }) => {
    const review = await reviewer.review({
      change: await change(),
      settings,
      audience: audienceOf(repository),
      parts: { patches: true, analysis: true },
      token,
      signal,
    });
    const draft = await preparedDraft(
      review,
      { repository, sha, settings, fullDiff },
      [undefined, REPORT_BYTES],
      renderElsewhere,
    );
    const check = checkOf(review, draft, settings, subject);
    return { draft, check, outage: outageIn(review)?.why, expires: nextExpiry(review) };
  };
}

/** Does not read the change, since reading it may be what made the review fail. */
export function givenUpAssessor(cause: string): Assessor {
  const body = [
    `${COMMENT_MARKER}\n### ${GIVEN_UP}`,
    inline([`Any dependency changes here were not checked. The cause: ${quote(cause)}.`]),
    "Push a commit or re-run the check to try again, or run `wheelwatch review` in a checkout.\n",
  ].join("\n\n");
  const draft: Draft = { render: () => body, resultsOf: (text) => text.trim(), startsComment: true };
  return async ({ settings, subject }) => ({
    draft,
    check: checkOfFailure(GIVEN_UP, draft, settings, subject),
  });
}
