import { createHash } from "node:crypto";
import type { Finding } from "../../model/finding.js";
import type { Review } from "../../model/review.js";
import { type FailLevel, type RepositorySettings } from "../../model/settings.js";
import { formatCount } from "../../model/text.js";
import { failingGaps, failsSettings, hasMajorGap, isEmpty, meetsLevel, uncompared } from "../../model/verdict.js";
import { plainHeadline } from "../../report/headline.js";
import { type Draft, wantsAttention } from "../draft.js";
import { annotationsOf } from "./annotations.js";
import type { RunState } from "./runs.js";
import type { Check } from "./write.js";

/** A check run's summary can have 65,535 bytes. The remainder is for the paragraphs around the report. */
export const REPORT_BYTES = 64_500;
/** Every 50 annotations take one more request. */
const MAX_ANNOTATIONS = 500;
const DIGEST_LENGTH = 22;

const CONDITIONS: Record<FailLevel, string> = { high: "a high finding", medium: "a high or medium finding" };

/** The pull request or merge group that a check run reports on. */
export type Subject = Pick<RunState, "pull" | "base">;

/**
 * Settings with a mistake may be meant to set `fail-on`, and a required check that never reports blocks every merge.
 */
export function alwaysReports({ failOn, mistakes }: RepositorySettings): boolean {
  return failOn !== null || mistakes.length > 0;
}

export function checkOf(review: Review, draft: Draft, settings: RepositorySettings, subject: Subject): Check {
  const { failOn } = settings;
  const failing = failsSettings(review, settings) ? failOn : null;
  const quiet = !wantsAttention(review) && !hasMajorGap(review);
  const conclusion = failing ? "failure" : quiet ? "success" : "neutral";
  const all = annotationsOf(review, failOn);
  const annotations = all.slice(0, MAX_ANNOTATIONS);
  const cut = `\nOnly the first ${MAX_ANNOTATIONS} of ${formatCount(all.length)} lines are annotated.\n`;
  const summary =
    (failing ? whyItFails(settings) : "") + draft.render(REPORT_BYTES) + (all.length > MAX_ANNOTATIONS ? cut : "");
  const results = digest([subject, conclusion, draft.resultsOf(summary), annotations]);
  return {
    conclusion,
    title: plainHeadline(review),
    summary,
    annotations,
    memo: { v: 1, ...subject, results, ...(failing && { findings: digest(failingFindings(review, failing)) }) },
    startsRun: alwaysReports(settings) || !isEmpty(review),
  };
}

/** The check for a review that could not finish. Accepting it does not accept any finding. */
export function checkOfFailure(title: string, draft: Draft, settings: RepositorySettings, subject: Subject): Check {
  const { failOn } = settings;
  const summary = whyItFails(settings) + draft.render();
  return {
    conclusion: failOn ? "failure" : "neutral",
    title,
    summary,
    annotations: [],
    memo: { v: 1, ...subject, results: digest([subject, summary]), ...(failOn && { findings: digest([]) }) },
    startsRun: true,
  };
}

function whyItFails({ path, failOn, failOnUnreadable }: RepositorySettings): string {
  if (!failOn) return "";
  const why = failOnUnreadable
    ? `This check fails because \`fail-on\` cannot be read from \`${path}\`.`
    : `\`${path}\` makes this check fail on ${CONDITIONS[failOn]}, and on an update that could not be reviewed in full.`;
  return `${why} Anyone with write access can pass it for this commit with **Accept findings**.\n\n`;
}

/**
 * Keys for everything that fails the check, which is what a user accepts. A compatibility finding's message is left
 * out, since its line numbers may change in a merge group.
 */
function failingFindings(review: Review, level: FailLevel): string[] {
  const keysOf = (owner: unknown, findings: readonly Finding[]): string[] =>
    findings
      .filter((finding) => meetsLevel(finding, level))
      .map(({ rule, path, category, message }) =>
        JSON.stringify([owner, rule, path, category === "security" && message]),
      );
  const ofPackages = review.packages.flatMap(({ name, to, findings }) =>
    keysOf([name, to?.version, to?.sha256], findings),
  );
  const unread = uncompared(review).map(({ name, to }) =>
    JSON.stringify([name, typeof to === "string" ? to : to?.version]),
  );
  // An unread dependency file is the same on every run of a commit, but other gaps can first appear on a later run.
  const gaps = failingGaps(review).flatMap(({ what, hidesUpdates }) => (hidesUpdates ? [] : what));
  return [...keysOf(null, review.findings), ...ofPackages, ...unread, ...gaps].sort();
}

function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("base64url").slice(0, DIGEST_LENGTH);
}
