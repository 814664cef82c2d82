import type { ReviewJob } from "../../github/job.js";
import type { Ticket, Tries } from "./ticket.js";

/** Jobs that outlive the process. Jobs with one key are one job, and never run side by side. */
export interface Queue {
  /**
   * Resolves once the job is stored. A job that waits for a retry becomes due, with its tries forgotten;
   * one that is running runs once more.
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
  /** Stores the tries, for whoever gets the job should this process die. */
  record(tries: Tries): Promise<void>;
}

/** When to run the job again. */
export interface Retry {
  readonly delayMs: number;
  readonly tries: Tries;
}

/** Gives null when the job is finished. */
export type Handler = (claim: Claim) => Promise<Retry | null>;

/** Named spans of time during which something must wait. */
export interface Delays {
  /** The milliseconds that are left of a delay. */
  remainingMs(name: string): Promise<number>;
  /** Makes a delay last for at least `ms` from now. */
  extend(name: string, ms: number): Promise<void>;
  /** Takes the next turn of `ms`, and gives the milliseconds until it begins. */
  reserve(name: string, ms: number): Promise<number>;
}

/** How long a job rests after its handler rejected, which it does when the queue's own storage fails. */
export const REST_MS = 2_000;
