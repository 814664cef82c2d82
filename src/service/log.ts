import { destination, type Logger, pino, stdTimeFunctions } from "pino";
import { jobKey, type ReviewJob } from "../github/job.js";
import { codeOf, explain, WheelwatchError } from "../model/errors.js";

/** One JSON object a line on stdout, written at once so that a crash loses none. */
export function createLog(level: string): Logger {
  return pino(
    {
      level,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: describeError },
    },
    destination({ sync: true }),
  );
}

/** What every line about a job says of it. */
export function jobFields(job: ReviewJob): object {
  return { job: jobKey(job), repository: `${job.owner}/${job.repo}` };
}

/** Errors of Octokit, Probot and ioredis carry whole requests, payloads and commands. Only these fields are kept. */
function describeError(error: unknown): object {
  const unexpected = error instanceof Error && !(error instanceof WheelwatchError);
  return { code: codeOf(error), message: explain(error), stack: unexpected ? error.stack : undefined };
}
