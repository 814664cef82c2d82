import type { ReviewJob } from "../../github/job.js";
import type { Ticket, Tries } from "./ticket.js";

/** A queue that survives a restart. Jobs with the same key are merged, and never run at the same time. */
export interface Queue {
  /**
   * Resolves once the job is stored. If it was waiting for a retry, it becomes due at once and its tries are reset. If
   * it is running, it runs once more afterwards.
   */
  add(job: ReviewJob): Promise<void>;
  /** Whether the job is waiting or running. */
  has(job: ReviewJob): Promise<boolean>;
  /** Starts to hand out jobs. When `handle` rejects, its job is kept and handed out again. */
  work(handle: Handler, concurrency: number): void;
  /** Hands out no more jobs, and resolves when those that are running have ended. */
  drain(): Promise<void>;
  /** Rejects when a job could not be stored now. */
  check(): Promise<void>;
  counts(): Promise<QueueCounts>;
  /** Shared by every process that uses the queue. */
  readonly delays: Delays;
  close(): Promise<void>;
}

export type QueueCounts = Readonly<Record<"waiting" | "delayed" | "running" | "set_aside", number>>;

export interface Claim extends Ticket {
  /** Aborts when the job may have been handed to another process. */
  readonly signal?: AbortSignal | undefined;
  /** Stores the tries, so that the next worker sees them if this process dies. */
  record(tries: Tries): Promise<void>;
}

/** When to run the job again. */
export interface Retry {
  readonly delayMs: number;
  readonly tries: Tries;
}

/** Returns null when the job is finished. */
export type Handler = (claim: Claim) => Promise<Retry | null>;

/** Named spans of time during which something must wait. */
export interface Delays {
  /** The milliseconds that are left of a delay. */
  remainingMs(name: string): Promise<number>;
  /** Makes a delay last for at least `ms` from now. */
  extend(name: string, ms: number): Promise<void>;
  /** Reserves the next free slot of `ms` milliseconds, and returns the time until it begins. */
  reserve(name: string, ms: number): Promise<number>;
}

/** How long a job waits after its handler rejects, which happens when the queue's own storage fails. */
export const HANDLER_RETRY_MS = 2_000;
