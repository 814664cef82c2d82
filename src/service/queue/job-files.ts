import { randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Logger } from "pino";
import { jobKey } from "../../github/job.js";
import { codeOf, messageOf, WheelwatchError } from "../../model/errors.js";
import { UNFINISHED_SUFFIX, writeDurably } from "../durable-file.js";
import { lockFolder } from "./folder-lock.js";
import { readTicket, storedForm, type Ticket } from "./ticket.js";

const SUFFIX = ".json";
const SET_ASIDE = "set-aside";

/** One file for each job, in a folder that this process alone uses. */
export interface JobFiles {
  /** Loads the jobs that an earlier process left behind. */
  load(): Promise<Ticket[]>;
  /** Stores a ticket, or with null removes it. Changes to one key reach the disk in order. */
  save(key: string, ticket: Ticket | null): Promise<void>;
  countSetAside(): Promise<number>;
  check(): Promise<void>;
  close(): Promise<void>;
}

/** A change that has not reached the disk yet. Until its write begins, a later change replaces it. */
interface Change {
  ticket: Ticket | null;
  begun: boolean;
  readonly saved: Promise<void>;
}

export async function openJobFiles(folder: string, log: Logger): Promise<JobFiles> {
  const unlock = await claimFolder(folder);
  const changes = new Map<string, Change>();
  // A burst of pushes queues the same job repeatedly, and an identical file need not be written again.
  const onDisk = new Map<string, string>();

  async function apply(key: string, change: Change): Promise<void> {
    const path = join(folder, key + SUFFIX);
    change.begun = true;
    try {
      const text = change.ticket && `${JSON.stringify(storedForm(change.ticket))}\n`;
      if (text === onDisk.get(key)) return;
      onDisk.delete(key);
      // A removal that a power cut undoes costs one needless run, so it is not synced.
      if (text === null) return await rm(path, { force: true });
      await writeDurably(path, text);
      onDisk.set(key, text);
    } finally {
      if (changes.get(key) === change) changes.delete(key);
    }
  }

  return {
    load: () => loadTickets(folder, log),
    save(key, ticket) {
      const last = changes.get(key);
      if (last && !last.begun) {
        last.ticket = ticket;
        return last.saved;
      }
      const saved = Promise.allSettled([last?.saved]).then(() => apply(key, change));
      const change: Change = { ticket, begun: false, saved };
      changes.set(key, change);
      return saved;
    },
    countSetAside: async () => (await readdir(join(folder, SET_ASIDE)).catch(() => [])).length,
    // Only a write shows that the disk has free space.
    async check() {
      const probe = join(folder, randomUUID() + SUFFIX + UNFINISHED_SUFFIX);
      await writeFile(probe, "{}\n").finally(() => rm(probe, { force: true }));
    },
    async close() {
      await Promise.allSettled(Array.from(changes.values(), (change) => change.saved));
      await unlock();
    },
  };
}

async function claimFolder(folder: string): Promise<() => Promise<void>> {
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    return await lockFolder(folder);
  } catch (error) {
    if (error instanceof WheelwatchError) throw error;
    throw new WheelwatchError(
      "config",
      `the queue cannot be kept in ${folder} (${codeOf(error) ?? messageOf(error)})`,
      {
        remedy: "Set WHEELWATCH_DATA_DIR to a folder on a local disk that this user may write to.",
      },
    );
  }
}

async function loadTickets(folder: string, log: Logger): Promise<Ticket[]> {
  const tickets: Ticket[] = [];
  for (const name of await readdir(folder)) {
    try {
      const ticket = await loadTicket(folder, name, log);
      if (ticket) tickets.push(ticket);
    } catch (error) {
      log.error({ err: error, file: join(folder, name) }, "a file in the queue's folder is unusable, and stays there");
    }
  }
  return tickets;
}

async function loadTicket(folder: string, name: string, log: Logger): Promise<Ticket | null> {
  const path = join(folder, name);
  // An unfinished file is safe to delete: its webhook was never acknowledged, or the job's earlier file still exists.
  if (name.endsWith(SUFFIX + UNFINISHED_SUFFIX)) await rm(path, { force: true, recursive: true });
  if (!name.endsWith(SUFFIX)) return null;
  const ticket = await readJobFile(folder, name);
  if ("job" in ticket) return ticket;
  const kept = join(folder, SET_ASIDE, `${Date.now()}.${name}`);
  await mkdir(join(folder, SET_ASIDE), { recursive: true });
  await rename(path, kept);
  log.error({ file: kept }, `set a stored job aside: ${ticket.problem}`);
  return null;
}

async function readJobFile(folder: string, name: string): Promise<ReturnType<typeof readTicket>> {
  try {
    const ticket = readTicket(JSON.parse(await readFile(join(folder, name), "utf8")));
    // A file that was moved back from the set-aside folder has a timestamp in its name, so it gets its normal name
    // again.
    if ("job" in ticket) await rename(join(folder, name), join(folder, jobKey(ticket.job) + SUFFIX));
    return ticket;
  } catch (error) {
    return { problem: `it cannot be read (${codeOf(error) ?? "not JSON"})` };
  }
}
