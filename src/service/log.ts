import { destination, type Logger, pino, stdTimeFunctions } from "pino";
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

/** Errors of Octokit, Probot and ioredis carry whole requests, payloads and commands. Only these fields are kept. */
function describeError(error: unknown): object {
  const unexpected = error instanceof Error && !(error instanceof WheelwatchError);
  return { code: codeOf(error), message: explain(error), stack: unexpected ? error.stack : undefined };
}
