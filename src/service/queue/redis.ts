import { DelayedError, type Job, Queue as BullQueue, UnrecoverableError, Worker } from "bullmq";
import { Redis } from "ioredis";
import type { Logger } from "pino";
import { jobKey, type ReviewJob } from "../../github/job.js";
import { codeOf, messageOf, WheelwatchError } from "../../model/errors.js";
import { type Handler, type Delays, type Queue, type QueueCounts, HANDLER_RETRY_MS } from "./queue.js";
import { createRedisDelays } from "./redis-delays.js";
import { resetTries, readTicket, storedForm, type Tries, UNTRIED } from "./ticket.js";

const PREFIX = "wheelwatch";
const NAME = "jobs";
/** How long a worker may be silent before its jobs go to another. */
const LEASE_MS = 30_000;
const COMMAND_TIMEOUT_MS = 4_000;
const BUSY_SECONDS = 60;
const REQUEUED_SECONDS = 86_400;
/** BullMQ's lowest priority. */
const LOWEST_PRIORITY = 2 ** 21 - 1;

/** The queue that many processes share: BullMQ, on Redis or Valkey. */
export async function openRedisQueue(url: string, log: Logger, leaseMs = LEASE_MS): Promise<Queue> {
  const redis = await connect(url, log);
  const persistence = await redis.info("persistence").catch(() => "");
  if (persistence.includes("aof_enabled:0")) {
    log.warn("the queue's server loses jobs when it restarts. Start it with --appendonly yes --appendfsync always.");
  }
  return new RedisQueue(redis, log, leaseMs);
}

async function connect(url: string, log: Logger): Promise<Redis> {
  // While Redis is down, a webhook must fail so that GitHub can redeliver it, instead of waiting in our memory.
  const redis = new Redis(url, {
    lazyConnect: true,
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    commandTimeout: COMMAND_TIMEOUT_MS,
  });
  let cause: unknown;
  redis.on("error", (error) => (cause = error));
  try {
    await redis.connect();
  } catch (error) {
    redis.disconnect();
    const why = codeOf(cause) ?? messageOf(cause ?? error);
    throw new WheelwatchError("config", `the queue at ${new URL(url).host} cannot be used (${why})`, {
      remedy: "Start Redis or Valkey there, or correct WHEELWATCH_QUEUE_URL.",
    });
  }
  return redis.on("ready", () => log.info("the queue's server is back"));
}

class RedisQueue implements Queue {
  readonly delays: Delays;
  readonly #redis: Redis;
  readonly #log: Logger;
  readonly #leaseMs: number;
  readonly #jobs: BullQueue;
  #worker: { readonly bull: Worker; readonly connection: Redis } | null = null;

  constructor(redis: Redis, log: Logger, leaseMs: number) {
    this.delays = createRedisDelays(redis, `${PREFIX}:hold:`);
    this.#redis = redis;
    this.#log = log;
    this.#leaseMs = leaseMs;
    this.#jobs = new BullQueue(NAME, { connection: redis, prefix: PREFIX, streams: { events: { maxLen: 100 } } });
    this.#jobs.on("error", (error) => log.error({ err: error }, "the queue failed"));
  }

  async add(job: ReviewJob): Promise<void> {
    const id = jobKey(job);
    const busy = `${PREFIX}:busy:${job.installationId}`;
    const [recentJobs] = await Promise.all([
      this.#redis.incr(busy),
      this.#redis.expire(busy, BUSY_SECONDS),
      this.#redis.set(requeuedKey(job), 1, "EX", REQUEUED_SECONDS),
    ]);
    await this.#jobs.add(job.kind, storedForm({ job, tries: UNTRIED }), {
      deduplication: { id, replace: true, keepLastIfActive: true },
      // The more jobs an installation has just added, the lower their priority, so a burst does not delay the others.
      priority: Math.min(recentJobs, LOWEST_PRIORITY),
      removeOnComplete: true,
    });
  }

  async has(job: ReviewJob): Promise<boolean> {
    return (await this.#jobs.getDeduplicationJobId(jobKey(job))) !== null;
  }

  work(handle: Handler, concurrency: number): void {
    // A worker waits for the server to come back, however long that takes.
    const connection = this.#redis.duplicate({
      lazyConnect: false,
      enableOfflineQueue: true,
      maxRetriesPerRequest: null,
      commandTimeout: undefined,
    });
    const bull = new Worker(NAME, (job, token, signal) => this.#run(handle, job, token, signal), {
      connection,
      prefix: PREFIX,
      concurrency,
      lockDuration: this.#leaseMs,
      lockRenewTime: this.#leaseMs / 3,
      stalledInterval: Math.ceil(this.#leaseMs / 6),
      runRetryDelay: HANDLER_RETRY_MS,
      // The handler counts crashes instead of BullMQ, since only the handler can report on the pull request that it
      // gave up.
      maxStalledCount: Number.MAX_SAFE_INTEGER,
    });
    bull.on("lockRenewalFailed", (ids) => ids.forEach((id) => bull.cancelJob(id)));
    // The main connection already logs an outage, so it is not logged again here.
    bull.on("error", (error) => this.#redis.status === "ready" && this.#log.error({ err: error }, "the queue failed"));
    this.#worker = { bull, connection };
  }

  async drain(): Promise<void> {
    // While Redis is down no job's result can be stored, so this does not wait. The jobs' leases expire instead.
    await this.#worker?.bull.close(this.#redis.status !== "ready");
  }

  async check(): Promise<void> {
    // This writes a key, since a server that is out of memory, or is a replica, still answers a ping.
    await this.#redis.set(`${PREFIX}:ready`, 1, "EX", 1);
  }

  async counts(): Promise<QueueCounts> {
    const counts = await this.#jobs.getJobCounts("waiting", "prioritized", "delayed", "active", "failed");
    const { waiting = 0, prioritized = 0, delayed = 0, active = 0, failed = 0 } = counts;
    return { waiting: waiting + prioritized, delayed, running: active, set_aside: failed };
  }

  async close(): Promise<void> {
    await Promise.all([this.#worker?.bull.close(true), this.#jobs.close()]);
    this.#worker?.connection.disconnect();
    this.#redis.disconnect();
  }

  async #run(handle: Handler, stored: Job, token?: string, signal?: AbortSignal): Promise<void> {
    const ticket = readTicket(stored.data);
    if ("problem" in ticket) {
      this.#log.error({ id: stored.id }, `set a stored job aside: ${ticket.problem}`);
      throw new UnrecoverableError(ticket.problem);
    }
    const { job, tries } = ticket;
    const record = (tries: Tries) => stored.updateData(storedForm({ job, tries }));
    const retry = await this.#redis
      .del(requeuedKey(job))
      .then((asked) => handle({ job, tries: asked ? resetTries(tries) : tries, signal, record }))
      .catch((error: unknown) => {
        this.#log.error({ err: error, job: jobKey(job) }, "a job could not be run, and is kept");
        return { delayMs: HANDLER_RETRY_MS, tries };
      });
    if (!retry) return;
    try {
      await record(retry.tries);
      await stored.moveToDelayed(Date.now() + retry.delayMs, token);
      // Without this, BullMQ would delay an event that arrived during the run until the retry had ended too.
      if (await this.#redis.exists(requeuedKey(job))) await this.add(job);
    } catch (error) {
      this.#log.error({ err: error, job: jobKey(job) }, "a job's end was not stored");
    }
    // Any other error would fail the job permanently. With this one, the job stays delayed or its lease expires.
    throw new DelayedError();
  }
}

/** This key exists when the job was queued again after its last run began. */
function requeuedKey(job: ReviewJob): string {
  return `${PREFIX}:asked:${jobKey(job)}`;
}
