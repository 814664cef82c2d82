import type { Piscina } from "piscina";
import { codeOf, WheelwatchError } from "../../model/errors.js";
import { limit, limitError, pastLimit } from "../../model/limits.js";
import { once } from "../../model/memo.js";
import { packageFile } from "../../model/package-file.js";
import { createLimiter } from "../../model/concurrency.js";
import { runTask, type TaskInput, type TaskName, type TaskOutput } from "./tasks.js";
import type { Reply } from "./worker.js";

export interface Pool {
  readonly run: <Name extends TaskName>(name: Name, input: TaskInput<Name>) => Promise<TaskOutput<Name>>;
  /** Loads the analysis code in the first thread while the downloads are still running. It never rejects. */
  warmUp(): Promise<void>;
  close(): Promise<void>;
}

const IDLE_MS = 30_000;

/**
 * With zero threads, tasks run in the calling thread. Threads start when first needed, and end when idle. `background`
 * threads run at a lower priority than the main thread, which in a server has webhooks to answer.
 */
export function createPool(threads: number, background = false): Pool {
  if (threads === 0) return { run: runTask, warmUp: createWarmUp(runTask), close: async () => undefined };
  let started: Promise<Piscina> | undefined;
  // Tasks queue here and not in Piscina, so that the time spent waiting does not count towards their time-out.
  const limiter = createLimiter(threads);

  async function run<Name extends TaskName>(name: Name, input: TaskInput<Name>): Promise<TaskOutput<Name>> {
    const workers = await (started ??= startWorkers(threads, background));
    const signal = AbortSignal.timeout(1000 * limit("comparisonSeconds"));
    const reply: Reply<Name> = await workers.run({ name, input }, { signal }).catch((error: unknown) => {
      if (signal.aborted) throw new WheelwatchError("timeout", `it ran ${pastLimit("comparisonSeconds")}`);
      throw codeOf(error) === "ERR_WORKER_OUT_OF_MEMORY" ? limitError("workerHeapBytes", "it") : error;
    });
    if ("output" in reply) return reply.output;
    throw new WheelwatchError(reply.code, reply.message);
  }

  const queue: Pool["run"] = (name, input) => limiter(() => run(name, input));
  return { run: queue, warmUp: createWarmUp(queue), close: async () => (await started)?.destroy() };
}

/** A failure is ignored here, because the first analysis fails in the same way and reports it. */
function createWarmUp(run: Pool["run"]): Pool["warmUp"] {
  return once(() => run("loadAnalysis", null).catch(() => {}));
}

async function startWorkers(threads: number, background: boolean): Promise<Piscina> {
  const { Piscina } = await import("piscina");
  return new Piscina({
    filename: packageFile("dist/threads/review.js").href,
    name: "handle",
    argv: background ? ["--background"] : [],
    minThreads: 0,
    maxThreads: threads,
    idleTimeout: IDLE_MS,
    recordTiming: false,
    resourceLimits: { maxOldGenerationSizeMb: limit("workerHeapBytes") / 2 ** 20 },
  });
}
