import type { IncomingMessage } from "node:http";
import type { Logger } from "pino";
import type { Probot } from "probot";
import { z } from "zod";
import { queueCommandFor } from "../github/events.js";
import { messageOf } from "../model/errors.js";
import { limit, pastLimit } from "../model/limits.js";
import { readBody, reply, route, type RouteHandler } from "./http.js";
import { jobFields } from "./log.js";
import type { Metrics } from "./metrics.js";
import type { Queue } from "./queue/queue.js";

export const WEBHOOK_PATH = "/api/github/webhooks";
export const EVENTS = ["pull_request", "merge_group", "check_run", "check_suite"] as const;

/** The headers that make a request a webhook. A relay passes them on under the same names. */
export const deliverySchema = z
  .object({ "x-github-delivery": z.string(), "x-github-event": z.string(), "x-hub-signature-256": z.string() })
  .transform((headers) => ({
    id: headers["x-github-delivery"],
    name: headers["x-github-event"],
    signature: headers["x-hub-signature-256"],
  }));

/** Probot wraps the error that refused a webhook, whether it came from the signature check or from our handler. */
const refusedSchema = z.object({
  errors: z.tuple([z.object({ status: z.number(), message: z.string() })], z.unknown()),
});

export interface WebhookOptions {
  readonly probot: Probot;
  readonly queue: Pick<Queue, "add" | "has">;
  readonly accounts: ReadonlySet<string> | null;
  readonly log: Logger;
  readonly metrics: Pick<Metrics, "events" | "webhookSeconds">;
}

/** The Probot app: it turns each event into a stored job, and does nothing else before it answers. */
export function webhookRoute(options: WebhookOptions): RouteHandler {
  const { probot, metrics } = options;
  probot.on([...EVENTS], async ({ id, name, payload }) => {
    const result = await receive(name, payload, { ...options, log: options.log.child({ delivery: id }) });
    metrics.events.inc({ result });
  });
  return route("POST", WEBHOOK_PATH, async (request, response) => {
    const stopClock = metrics.webhookSeconds.startTimer();
    const [status, text] = await answer(request, probot);
    reply(response, status, text);
    stopClock({ status });
  });
}

/**
 * Replaces Probot's middleware, which buffers a body of any size and answers 202 after 9 s. GitHub takes that for a
 * success, whether or not the job was stored.
 */
async function answer(request: IncomingMessage, probot: Probot): Promise<[number, string]> {
  const payload = await readBody(request, limit("webhookBytes"));
  if (payload === null) return [413, `The request is ${pastLimit("webhookBytes")}.`];
  const delivery = deliverySchema.safeParse(request.headers).data;
  if (!delivery) return [400, "A webhook needs X-GitHub-Delivery, X-GitHub-Event and X-Hub-Signature-256."];
  try {
    await probot.webhooks.verifyAndReceive({ ...delivery, payload });
    return [200, "ok"];
  } catch (error) {
    const [refused] = refusedSchema.safeParse(error).data?.errors ?? [];
    if (!refused) throw error;
    return [refused.status, refused.message];
  }
}

async function receive(event: string, payload: unknown, { queue, accounts, log }: WebhookOptions): Promise<string> {
  const command = readCommand(event, payload);
  if (!command) return "ignored";
  const { action, job } = command;
  const fields = jobFields(job);
  if (accounts && !accounts.has(job.owner.toLowerCase())) {
    log.info(fields, "ignored an event from an account that is not in WHEELWATCH_ALLOWED_ACCOUNTS");
    return "refused";
  }
  try {
    // A close event may arrive after the reopen that undid it, so a pending job is not deleted. It is run at once, and
    // reads the real state from GitHub.
    if (action === "drop" && !(await queue.has(job))) return "ignored";
    await queue.add(job);
  } catch (error) {
    log.error({ ...fields, err: error }, "a job could not be stored");
    throw refusal(503, "the job could not be stored; the server's log says why");
  }
  log.info(fields, "stored a job");
  return "queued";
}

function readCommand(event: string, payload: unknown): ReturnType<typeof queueCommandFor> {
  try {
    return queueCommandFor(event, payload);
  } catch (error) {
    throw refusal(400, messageOf(error));
  }
}

function refusal(status: number, message: string): Error {
  return Object.assign(new Error(message), { status });
}
