import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import type { Probot } from "probot";
import { WheelwatchError } from "../model/errors.js";
import { limit, limitError } from "../model/limits.js";
import { deliverySchema } from "./webhooks.js";

const RECONNECT_MS = 2_000;
const LONGEST_RECONNECT_MS = 60_000;

export interface RelayOptions {
  readonly url: string;
  readonly fetch: typeof fetch;
  readonly probot: Probot;
  readonly log: Logger;
  readonly signal: AbortSignal;
}

/**
 * Takes webhooks from a channel of smee.io or the like, until `signal` aborts. Probot's own client for this
 * downloads a package with npx at every start.
 */
export async function followRelay({ url, fetch, probot, log, signal }: RelayOptions): Promise<void> {
  for (let failures = 0; !signal.aborted; failures++) {
    try {
      const { ok, status, body } = await fetch(url, { headers: { accept: "text/event-stream" }, signal });
      if (!ok || !body) throw new WheelwatchError("bad-reply", `the relay answered ${status}`);
      // Whoever knows the channel's path can read every webhook.
      log.info({ relay: new URL(url).origin }, "taking webhooks from a relay");
      for await (const line of linesOf(body.pipeThrough(new TextDecoderStream()))) {
        failures = 0;
        if (line.startsWith("data:")) await deliver(line.slice("data:".length), probot, log);
      }
    } catch (error) {
      if (!signal.aborted) log.warn({ err: error }, "lost the relay at WEBHOOK_PROXY_URL");
    }
    await sleep(Math.min(RECONNECT_MS * 2 ** failures, LONGEST_RECONNECT_MS), undefined, { signal }).catch(() => {});
  }
}

async function* linesOf(chunks: AsyncIterable<string>): AsyncIterable<string> {
  let line = "";
  for await (const chunk of chunks) {
    const [rest = "", ...begun] = chunk.split("\n");
    line += rest;
    if (line.length > limit("webhookBytes")) throw limitError("webhookBytes", "a message from the relay");
    for (const next of begun) {
      yield line;
      line = next;
    }
  }
}

/** Anyone can write to a channel, so a message is accepted only when its signature is valid. */
async function deliver(data: string, probot: Probot, log: Logger): Promise<void> {
  try {
    const message: { readonly body?: unknown } = JSON.parse(data);
    const delivery = deliverySchema.safeParse(message).data;
    if (delivery) await probot.webhooks.verifyAndReceive({ ...delivery, payload: JSON.stringify(message.body) });
  } catch (error) {
    log.warn({ err: error }, "refused a message from the relay");
  }
}
