import { destination, type DestinationStream, type Logger, pino, stdTimeFunctions } from "pino";
import { jobKey, type ReviewJob } from "../github/job.js";
import { codeOf, explain, WheelwatchError } from "../model/errors.js";

const BUFFER_BYTES = 1_000_000;

/** Logs one JSON object per line to stdout, synchronously so that a crash loses nothing. */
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

/**
 * A log that cannot be written, as on a full disk, must not end the process. Lines are buffered until the buffer is
 * full, and then dropped.
 */
function standardOutput(): DestinationStream {
  const stream = destination({ sync: true, maxLength: BUFFER_BYTES });
  // With its buffer full the stream would never try again by itself.
  return stream
    .on("error", () => {})
    .on("drop", () => {
      try {
        stream.flushSync();
      } catch {
        // The log still cannot be written.
      }
    });
}

/** The fields that identify a job in every log line about it. */
export function jobFields(job: ReviewJob): object {
  return { job: jobKey(job), repository: `${job.owner}/${job.repo}` };
}

/** Errors of Octokit, Probot and ioredis carry whole requests, payloads and commands. Only these fields are kept. */
function describeError(error: unknown): object {
  const unexpected = error instanceof Error && !(error instanceof WheelwatchError);
  return { code: codeOf(error), message: explain(error), stack: unexpected ? error.stack : undefined };
}
