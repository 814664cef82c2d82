import { WheelwatchError } from "../../model/errors.js";
import type { Retry } from "../queue/queue.js";
import { type Tries, UNTRIED } from "../queue/ticket.js";

const SECOND_MS = 1_000;
const MINUTE_MS = 60 * SECOND_MS;
const HOUR_MS = 60 * MINUTE_MS;

/** With delays that double from 2 s to 4 h, these tries last through an outage of half a day. */
const MAX_FAILURES = 16;
/** A fault in our own code rarely goes away by itself. */
const MAX_FAULTS = 3;
const MAX_CRASHES = 5;
/** After this many crashes a job runs alone, so that it is not blamed for crashes that other jobs cause. */
const SUSPECT_CRASHES = 2;
const UPTIME_SECONDS_BY_CRASHES = [0, 0, 0, 10, 60];

const CRASHED = "its worker stopped each time, as it does when memory runs out";
const FAULT = "an internal error, which the server's log describes";

export function mustRunAlone({ crashes, givenUp }: Tries): boolean {
  return crashes >= SUSPECT_CRASHES && givenUp === undefined;
}

/**
 * How long a process must have been up before it runs the job. Otherwise, if something else kills every process soon
 * after it starts, the first job in the queue would be running each time and would be blamed.
 */
export function uptimeNeededMs({ crashes, givenUp }: Tries): number {
  return givenUp === undefined ? (UPTIME_SECONDS_BY_CRASHES[crashes] ?? 0) * SECOND_MS : 0;
}

/** Like the other `after…` functions, this returns when the job runs next, or null when it is finished. */
export function afterCrash(tries: Tries): Retry | null {
  const crashes = tries.crashes + 1;
  if (crashes >= MAX_CRASHES) return giveUp(tries, CRASHED);
  return { delayMs: 0, tries: { ...tries, crashes, started: false } };
}

/** When the tries run out, the comment that lists the gaps is left as the final result. */
export function afterUnfinished(tries: Tries, reason: "moved" | "incomplete" | "lagging"): Retry | null {
  if (tries.failures + 1 >= MAX_FAILURES) return null;
  return { ...backOff(tries), ...(reason === "moved" && tries.failures === 0 && { delayMs: 0 }) };
}

export function afterError(tries: Tries, error: unknown): Retry | null {
  if (!(error instanceof WheelwatchError)) {
    return tries.failures + 1 >= MAX_FAULTS ? giveUp(tries, FAULT) : backOff(tries);
  }
  // A rate limit does not count as a failure of the job.
  if (error.code === "rate-limited") return afterPause({ ...tries, crashes: 0 }, error.retryAfterMs ?? MINUTE_MS);
  if (!error.retryable || tries.failures + 1 >= MAX_FAILURES) return giveUp(tries, error.message);
  return backOff(tries, error.retryAfterMs);
}

/** Adds jitter, so that jobs delayed by the same pause resume over a few seconds and not all at once. */
export function afterPause(tries: Tries, pauseMs: number): Retry {
  return { delayMs: pauseMs + Math.ceil(Math.random() * Math.min(pauseMs / 4, 10 * SECOND_MS)), tries };
}

function backOff(tries: Tries, leastMs = 0): Retry {
  return {
    delayMs: Math.max(leastMs, jittered(Math.min(2 * SECOND_MS * 2 ** tries.failures, 4 * HOUR_MS))),
    tries: { ...tries, failures: tries.failures + 1, crashes: 0 },
  };
}

/** Schedules a run that reports the failure, with a new set of tries. If that run fails too, the job is dropped. */
function giveUp(tries: Tries, cause: string): Retry | null {
  if (tries.givenUp !== undefined) return null;
  return { delayMs: 0, tries: { ...UNTRIED, givenUp: cause } };
}

function jittered(ms: number): number {
  return Math.ceil(ms * (0.5 + Math.random() / 2));
}
