import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { z } from "zod";
import type { GitHubClient } from "../github/client.js";
import { githubError } from "../github/errors.js";
import { WheelwatchError } from "../model/errors.js";
import type { Metrics } from "./metrics.js";
import { EVENTS } from "./webhooks.js";

const MINUTE_MS = 60_000;
/** Enterprise Server keeps deliveries for 7 days, and github.com for 3. */
const KEPT_MS = 7 * 24 * 60 * MINUTE_MS;
const SWEEP_MS = 10 * MINUTE_MS;
/** Each sweep overlaps the previous one, since GitHub's list lags and a redelivery may fail too. */
const OVERLAP_MS = 5 * MINUTE_MS;
const MAX_PAGES = 200;
/** A delivery that has failed this often is not worth another try. */
const MAX_ATTEMPTS = 10;

const pageSchema = z.array(
  z.object({
    // Above 2^53 Octokit gives a BigInt, which a Number would round to another delivery's id.
    id: z.union([z.number(), z.bigint()]).transform(String),
    guid: z.string(),
    delivered_at: z.string().transform(Date.parse),
    status_code: z.number(),
    event: z.string(),
  }),
);

type Delivery = z.infer<typeof pageSchema>[number];

export interface RedeliveryOptions {
  /** Authenticated as the app. */
  readonly client: GitHubClient;
  readonly log: Logger;
  readonly metrics: Pick<Metrics, "redeliveries">;
  readonly signal: AbortSignal;
}

/**
 * GitHub resends a failed webhook only on request. This asks at the start and then regularly, until `signal` aborts.
 */
export async function keepRedelivering(options: RedeliveryOptions): Promise<void> {
  const { log, signal } = options;
  let since = Date.now() - KEPT_MS;
  for (let failures = 0; !signal.aborted;) {
    const began = Date.now();
    let waitMs = SWEEP_MS;
    try {
      await redeliverMissed(since, options);
      since = began - OVERLAP_MS;
      failures = 0;
    } catch (error) {
      if (signal.aborted) return;
      const failure = githubError(error);
      log.warn({ err: failure }, "could not ask GitHub for missed webhooks");
      if (failure.retryable) waitMs = failure.retryAfterMs ?? Math.min(2_000 * 2 ** failures++, SWEEP_MS);
    }
    await sleep(waitMs, undefined, { signal }).catch(() => {});
  }
}

export async function redeliverMissed(since: number, options: RedeliveryOptions): Promise<void> {
  const { client, log, metrics, signal } = options;
  const missed = await findMissed(listDeliveries(since, options));
  if (missed.length > 0) log.info({ count: missed.length }, "asking GitHub to send missed webhooks again");
  for (const { id, guid } of missed) {
    signal.throwIfAborted();
    try {
      await client.request("POST /app/hook/deliveries/{id}/attempts", { id });
      metrics.redeliveries.inc();
    } catch (error) {
      const failure = githubError(error);
      if (failure.retryable) throw failure;
      log.warn({ delivery: guid, err: failure }, "GitHub will not send this webhook again");
    }
  }
}

/** Every attempt is a row of its own. A webhook was missed when none of the rows with its guid is a success. */
async function findMissed(deliveries: AsyncIterable<Delivery>): Promise<Delivery[]> {
  const received = new Set<string>();
  const failed = new Map<string, { readonly delivery: Delivery; readonly attempts: number }>();
  for await (const delivery of deliveries) {
    const { guid, event, status_code: status } = delivery;
    if (!EVENTS.some((name) => name === event)) continue;
    // A time-out has the status 0, which GitHub's own filter for failures leaves out.
    if (status >= 200 && status < 300) received.add(guid);
    else failed.set(guid, { delivery, attempts: (failed.get(guid)?.attempts ?? 0) + 1 });
  }
  return [...failed.values()]
    .filter(({ delivery, attempts }) => !received.has(delivery.guid) && attempts < MAX_ATTEMPTS)
    .map(({ delivery }) => delivery)
    .reverse();
}

/** Newest first. */
async function* listDeliveries(since: number, { client, log, signal }: RedeliveryOptions): AsyncIterable<Delivery> {
  let cursor: string | undefined;
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    signal.throwIfAborted();
    const { data, headers } = await client.request("GET /app/hook/deliveries", { per_page: 100, cursor });
    const page = pageSchema.safeParse(data).data;
    if (!page) throw new WheelwatchError("bad-reply", "GitHub's list of deliveries cannot be read");
    const recent = page.filter((delivery) => delivery.delivered_at >= since);
    yield* recent;
    cursor = nextCursor(String(headers.link));
    if (!cursor || recent.length < page.length) return;
  }
  log.warn(`only the newest ${MAX_PAGES} pages of deliveries were searched for missed webhooks`);
}

/** Only the cursor is taken from the link, so the app's token goes to no other address. */
function nextCursor(link: string): string | undefined {
  const next = /<([^<>]*)>; rel="next"/.exec(link)?.[1] ?? "";
  return URL.parse(next)?.searchParams.get("cursor") ?? undefined;
}
