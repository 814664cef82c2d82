import { z } from "zod";
import { type ReviewJob, reviewJobSchema } from "../../github/job.js";

const FORMAT = 1;
const count = z.int().nonnegative();

const triesSchema = z.object({
  /** Runs that failed, or left the review incomplete. */
  failures: count,
  /** Runs in a row during which the process died. */
  crashes: count,
  /** Set before a run and cleared after it. If it is set when a job is claimed, the last run's process died. */
  started: z.boolean(),
  /** Why the job was given up. When this is set, the next run only reports the failure. */
  givenUp: z.string().optional(),
});

const storedSchema = z.object({
  version: z.literal(FORMAT),
  job: reviewJobSchema,
  tries: triesSchema,
  /** Epoch milliseconds. */
  notBefore: count.optional(),
});

export type Tries = Readonly<z.infer<typeof triesSchema>>;

export const UNTRIED: Tries = { failures: 0, crashes: 0, started: false };

/** Resets the tries of a job that was queued again before it ran. The crash record is kept, to protect the process. */
export function resetTries({ crashes, started }: Tries): Tries {
  return { ...UNTRIED, crashes, started };
}

/** A job and the record of its tries so far. */
export interface Ticket {
  readonly job: ReviewJob;
  readonly tries: Tries;
  readonly notBefore?: number | undefined;
}

/** The form in which both queues store a ticket. */
export function storedForm({ job, tries, notBefore }: Ticket): object {
  return { version: FORMAT, job, tries, notBefore };
}

/** The ticket, or why it cannot be read. */
export function readTicket(stored: unknown): Ticket | { readonly problem: string } {
  const ticket = storedSchema.safeParse(stored);
  if (ticket.success) return ticket.data;
  const version = z.object({ version: z.number().gt(FORMAT) }).safeParse(stored).data?.version;
  if (version) return { problem: `it has format ${version}, and this release reads format ${FORMAT}` };
  return { problem: `it has no valid ${ticket.error.issues[0]?.path.join(".") || "content"}` };
}
