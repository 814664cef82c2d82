import { destination, type DestinationStream, type Logger, pino, stdTimeFunctions } from "pino";
import { jobKey, type ReviewJob } from "../github/job.js";
import { codeOf, explain, WheelwatchError } from "../model/errors.js";

const WAITING_BYTES = 1_000_000;

/** One JSON object a line on stdout, written at once so that a crash loses none. */
export function createLog(level: string): Logger {
  return pino(
    {
      level,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: describeError },
    },
    standardOutput(),
  );
}

/** A log that cannot be written, as on a full disk, must not end the process. Its first lines wait, and later ones are lost. */
function standardOutput(): DestinationStream {
  const stream = destination({ sync: true, maxLength: WAITING_BYTES });
  // With its buffer full the stream would never try again by itself.
  return stream
    .on("error", () => {})
    .on("drop", () => {
      try {
        stream.flushSync();
      } catch {
        // There is still no room.
      }
    });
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
