import type { Logger } from "pino";
import type { JobOutcome, ReviewJob } from "../../github/job.js";
import { codeOf, WheelwatchError } from "../../model/errors.js";
import { jobFields } from "../log.js";
import type { Metrics } from "../metrics.js";
import { waitBeforeRun } from "../pacing.js";
import type { Claim, Queue, Retry } from "../queue/queue.js";
import { type Tries, UNTRIED } from "../queue/ticket.js";
import { afterCrash, afterError, afterPause, afterUnfinished, mustRunAlone, uptimeNeededMs } from "./retries.js";

/** The last resort against a run that hangs. Every step in it has a shorter limit of its own. */
const RUN_TIMEOUT_MS = 3_600_000;
const INTERRUPTED = new Error("the run was stopped, and its job goes back to the queue");

/** What a worker does with a job. */
export interface JobRunner {
  run(job: ReviewJob, signal: AbortSignal): Promise<JobOutcome>;
  reportGivenUp(job: ReviewJob, cause: string, signal: AbortSignal): Promise<unknown>;
}

export interface WorkerOptions {
  readonly queue: Queue;
  readonly runner: JobRunner;
  readonly concurrency: number;
  readonly log: Logger;
  readonly metrics: Pick<Metrics, "runSeconds" | "crashes">;
}

export interface Worker {
  /** Starts no more runs, and resolves when those under way have ended. */
  drain(): Promise<void>;
  /** Stops the runs under way. Their jobs go back to the queue, with no try used up. */
  interrupt(): void;
}

interface RunResult {
  readonly result: string;
  readonly retry: Retry | null;
  readonly details?: object;
}

export function startWorker({ queue, runner, concurrency, log, metrics }: WorkerOptions): Worker {
  const gate = createGate();
  const runs = new Set<AbortController>();
  const startedAt = performance.now();
  let draining = false;

  async function handle(claim: Claim): Promise<Retry | null> {
    const { job, tries } = claim;
    if (tries.started) {
      metrics.crashes.inc();
      log.warn({ ...jobFields(job), crashes: tries.crashes + 1 }, "the last run of this job died with its process");
      return afterCrash(tries);
    }
    const uptimeWaitMs = Math.ceil(startedAt + uptimeNeededMs(tries) - performance.now());
    const waitMs = Math.max(uptimeWaitMs, await waitBeforeRun(queue.delays, job.installationId));
    if (waitMs > 0) return afterPause(tries, waitMs);
    return gate(mustRunAlone(tries), async () => (draining ? { delayMs: 0, tries } : run(claim)));
  }

  async function run(claim: Claim): Promise<Retry | null> {
    const { job, tries } = claim;
    await claim.record({ ...tries, started: true });
    const stopClock = metrics.runSeconds.startTimer();
    const { result, retry, details } = await supervise(claim.signal, (signal) => attempt(runner, job, tries, signal));
    const seconds = Number(stopClock({ result }).toFixed(3));
    const level = result === "failed" || result === "given_up" ? "warn" : "info";
    log[level]({ ...jobFields(job), result, seconds, ...details, retryInMs: retry?.delayMs }, "ran a job");
    return retry;
  }

  async function supervise(lost: AbortSignal | undefined, task: (signal: AbortSignal) => Promise<RunResult>) {
    const controller = new AbortController();
    const timer = setTimeout(
      () => controller.abort(new WheelwatchError("timeout", "it took over an hour")),
      RUN_TIMEOUT_MS,
    );
    if (lost?.aborted) controller.abort(INTERRUPTED);
    lost?.addEventListener("abort", () => controller.abort(INTERRUPTED));
    runs.add(controller);
    try {
      return await task(controller.signal);
    } finally {
      runs.delete(controller);
      clearTimeout(timer);
    }
  }

  queue.work(handle, concurrency);
  return {
    drain() {
      draining = true;
      return queue.drain();
    },
    interrupt() {
      for (const controller of runs) controller.abort(INTERRUPTED);
    },
  };
}

async function attempt(runner: JobRunner, job: ReviewJob, tries: Tries, signal: AbortSignal): Promise<RunResult> {
  try {
    if (tries.givenUp !== undefined) {
      await runner.reportGivenUp(job, tries.givenUp, signal);
      return { result: "given_up", retry: null, details: { reason: tries.givenUp } };
    }
    const outcome = await runner.run(job, signal);
    if (outcome.status === "again") {
      return {
        result: outcome.reason,
        retry: afterUnfinished(tries, outcome.reason),
        details: { reason: outcome.cause },
      };
    }
    const { status, ...details } = outcome;
    const delayMs = outcome.status === "done" ? outcome.recheckInMs : undefined;
    return { result: status, retry: delayMs === undefined ? null : { delayMs, tries: UNTRIED }, details };
  } catch (thrown) {
    const error: unknown = signal.aborted ? signal.reason : thrown;
    if (error === INTERRUPTED) return { result: "interrupted", retry: { delayMs: 0, tries } };
    const result = codeOf(error) === "rate-limited" ? "rate_limited" : "failed";
    return { result, retry: afterError(tries, error), details: { err: error } };
  }
}

/** Runs a task when its turn comes. With `alone`, no other task runs at the same time. */
type Gate = <T>(alone: boolean, task: () => Promise<T>) => Promise<T>;

/** Lets tasks run side by side, except those that must run alone. They start in the order in which they came. */
function createGate(): Gate {
  const admitted = new Set<Promise<unknown>>();
  let lastAlone: Promise<unknown> = Promise.resolve();
  return (alone, task) => {
    const result = Promise.all(alone ? admitted : [lastAlone]).then(task);
    const ended: Promise<unknown> = Promise.allSettled([result]).then(() => admitted.delete(ended));
    admitted.add(ended);
    if (alone) lastAlone = ended;
    return result;
  };
}
