import type { Logger } from "pino";
import { jobKey, type ReviewJob } from "../../github/job.js";
import { type JobFiles, openJobFiles } from "./job-files.js";
import { createLocalDelays } from "./local-delays.js";
import { type Handler, type Queue, type QueueCounts, HANDLER_RETRY_MS, type Retry } from "./queue.js";
import { resetTries, type Ticket, type Tries, UNTRIED } from "./ticket.js";

/** No retry waits longer than this, so a longer delay means that the clock was wrong when it was stored. */
const LONGEST_DELAY_MS = 86_400_000;

interface Entry {
  readonly key: string;
  ticket: Ticket;
  /** `outdated`: the job is running, and was queued again after the run began. */
  state: "delayed" | "waiting" | "running" | "outdated";
  timer?: NodeJS.Timeout;
}

/** The queue that needs no server: jobs are files, and the schedule is in memory. */
export async function openEmbeddedQueue(folder: string, log: Logger): Promise<Queue> {
  const files = await openJobFiles(folder, log);
  return new EmbeddedQueue(files, await files.load(), log);
}

class EmbeddedQueue implements Queue {
  readonly delays = createLocalDelays();
  readonly #files: JobFiles;
  readonly #log: Logger;
  readonly #entries = new Map<string, Entry>();
  /** The jobs that are due, by installation. The installation that was served longest ago comes first. */
  readonly #waiting = new Map<number, Set<Entry>>();
  readonly #runs = new Map<Entry, Promise<void>>();
  #worker: { readonly handle: Handler; readonly concurrency: number } | null = null;

  constructor(files: JobFiles, tickets: readonly Ticket[], log: Logger) {
    this.#files = files;
    this.#log = log;
    for (const ticket of tickets) this.#schedule(this.#entryFor(ticket), ticket);
  }

  add(job: ReviewJob): Promise<void> {
    const fresh = { job, tries: UNTRIED };
    const entry = this.#entryFor(fresh);
    if (entry.state === "delayed") this.#schedule(entry, fresh);
    else entry.ticket = { job, tries: resetTries(entry.ticket.tries) };
    if (entry.state === "running") entry.state = "outdated";
    const saved = this.#files.save(entry.key, entry.ticket);
    this.#fillSlots();
    return saved;
  }

  async has(job: ReviewJob): Promise<boolean> {
    return this.#entries.has(jobKey(job));
  }

  work(handle: Handler, concurrency: number): void {
    this.#worker = { handle, concurrency };
    this.#fillSlots();
  }

  async drain(): Promise<void> {
    this.#worker = null;
    await Promise.all(this.#runs.values());
  }

  check(): Promise<void> {
    return this.#files.check();
  }

  async counts(): Promise<QueueCounts> {
    let waiting = 0;
    for (const line of this.#waiting.values()) waiting += line.size;
    const running = this.#runs.size;
    const delayed = this.#entries.size - waiting - running;
    return { waiting, delayed, running, set_aside: await this.#files.countSetAside() };
  }

  async close(): Promise<void> {
    this.#worker = null;
    for (const entry of this.#entries.values()) clearTimeout(entry.timer);
    await this.#files.close();
  }

  #entryFor(ticket: Ticket): Entry {
    const key = jobKey(ticket.job);
    const entry = this.#entries.get(key) ?? { key, ticket, state: "delayed" };
    this.#entries.set(key, entry);
    return entry;
  }

  #schedule(entry: Entry, ticket: Ticket): void {
    clearTimeout(entry.timer);
    entry.ticket = ticket;
    const delayMs = (ticket.notBefore ?? 0) - Date.now();
    if (delayMs <= 0) return this.#enqueue(entry);
    entry.state = "delayed";
    const wake = () => {
      this.#enqueue(entry);
      this.#fillSlots();
    };
    entry.timer = setTimeout(wake, Math.min(delayMs, LONGEST_DELAY_MS)).unref();
  }

  #enqueue(entry: Entry): void {
    const { installationId } = entry.ticket.job;
    entry.state = "waiting";
    this.#waiting.set(installationId, (this.#waiting.get(installationId) ?? new Set<Entry>()).add(entry));
  }

  #fillSlots(): void {
    while (this.#worker && this.#runs.size < this.#worker.concurrency) {
      const entry = this.#takeNext(this.#worker.concurrency);
      if (!entry) return;
      entry.state = "running";
      this.#runs.set(entry, this.#run(entry, this.#worker.handle));
    }
  }

  /** Installations take turns, and none may take the last slot when it already has all the others. */
  #takeNext(concurrency: number): Entry | undefined {
    const running = Array.from(this.#runs.keys(), (entry) => entry.ticket.job.installationId);
    for (const [installation, line] of this.#waiting) {
      const [entry] = line;
      if (!entry || running.filter((id) => id === installation).length >= Math.max(1, concurrency - 1)) continue;
      line.delete(entry);
      this.#waiting.delete(installation);
      if (line.size > 0) this.#waiting.set(installation, line);
      return entry;
    }
    return undefined;
  }

  async #run(entry: Entry, handle: Handler): Promise<void> {
    const { job, tries } = entry.ticket;
    const record = (tries: Tries) => {
      entry.ticket = { job: entry.ticket.job, tries };
      return this.#files.save(entry.key, entry.ticket);
    };
    const retry = await handle({ job, tries, record }).catch((error: unknown) => {
      this.#log.error({ err: error, job: entry.key }, "a job could not be run, and is kept");
      return { delayMs: HANDLER_RETRY_MS, tries };
    });
    this.#runs.delete(entry);
    const saved = this.#files.save(entry.key, this.#settle(entry, retry));
    this.#fillSlots();
    // If the save fails, the job's old file remains and the job runs again after a restart, which is harmless.
    await saved.catch((error: unknown) =>
      this.#log.error({ err: error, job: entry.key }, "a job's end was not stored"),
    );
  }

  /** Schedules whatever follows a run, and gives the ticket to store. */
  #settle(entry: Entry, retry: Retry | null): Ticket | null {
    const { job } = entry.ticket;
    if (entry.state === "outdated") {
      this.#schedule(entry, { job, tries: UNTRIED });
    } else if (retry) {
      this.#schedule(entry, { job, tries: retry.tries, notBefore: Date.now() + retry.delayMs });
    } else {
      this.#entries.delete(entry.key);
      return null;
    }
    return entry.ticket;
  }
}
