import type { Logger } from "pino";
import type { Probot } from "probot";
import { orderFor } from "../github/events.js";
import { jobKey } from "../github/job.js";
import { messageOf } from "../model/errors.js";
import { limit, pastLimit } from "../model/limits.js";
import { readBody, reply, route, type Route } from "./http.js";
import type { Metrics } from "./metrics.js";
import type { Queue } from "./queue/queue.js";

export const WEBHOOK_PATH = "/api/github/webhooks";
export const EVENTS = ["pull_request", "merge_group", "check_run", "check_suite"] as const;

/** At 9 s Probot answers 202, which GitHub takes for a success, whether or not the job is stored. */
const STORE_MS = 8_000;

export interface WebhookOptions {
  readonly probot: Probot;
  readonly queue: Pick<Queue, "add" | "has">;
  readonly accounts: ReadonlySet<string> | null;
  readonly log: Logger;
  readonly metrics: Pick<Metrics, "events" | "webhookSeconds">;
}

/** The Probot app: it turns each event into a stored job, and does nothing else before it answers. */
export async function webhookRoute(options: WebhookOptions): Promise<Route> {
  const { probot, metrics } = options;
  probot.on([...EVENTS], async ({ id, name, payload }) => {
    const result = await receive(name, payload, { ...options, log: options.log.child({ delivery: id }) });
    metrics.events.inc({ result });
  });
  const middleware = await probot.getNodeMiddleware({ path: WEBHOOK_PATH });

  return route("POST", WEBHOOK_PATH, async (request, response) => {
    const stopClock = metrics.webhookSeconds.startTimer();
    response.on("finish", () => stopClock({ status: response.statusCode }));
    // Probot would buffer a body of any size before it looks at the signature.
    const body = await readBody(request, limit("webhookBytes"));
    if (body === null) return reply(response, 413, `The request is ${pastLimit("webhookBytes")}.`);
    await middleware(Object.assign(request, { body, url: WEBHOOK_PATH }), response);
  });
}

async function receive(event: string, payload: unknown, { queue, accounts, log }: WebhookOptions): Promise<string> {
  const order = readOrder(event, payload);
  if (!order) return "ignored";
  const { action, job } = order;
  const fields = { job: jobKey(job), repository: `${job.owner}/${job.repo}` };
  if (accounts && !accounts.has(job.owner.toLowerCase())) {
    log.info(fields, "ignored an event from an account that is not in WHEELWATCH_ALLOWED_ACCOUNTS");
    return "refused";
  }
  const store = async () => {
    // A close may arrive after the reopen that undid it. So pending work is brought forward, and finds out itself.
    if (action === "drop" && !(await queue.has(job))) return "ignored";
    await queue.add(job);
    log.info(fields, "stored a job");
    return "queued";
  };
  return inTime(store()).catch((error: unknown) => {
    log.error({ ...fields, err: error }, "a job could not be stored");
    throw refusal(503, "the job could not be stored; the server's log says why");
  });
}

function readOrder(event: string, payload: unknown): ReturnType<typeof orderFor> {
  try {
    return orderFor(event, payload);
  } catch (error) {
    throw refusal(400, messageOf(error));
  }
}

function inTime<T>(task: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`the queue did not answer in ${STORE_MS} ms`)), STORE_MS);
    void task.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Probot answers with the status and the message of what a handler throws. */
function refusal(status: number, message: string): Error {
  return Object.assign(new Error(message), { status });
}
