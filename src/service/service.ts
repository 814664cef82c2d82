import { once } from "node:events";
import { join } from "node:path";
import type { Logger } from "pino";
import type { RenderInWorker } from "../github/draft.js";
import type { JobContext, ReviewJob } from "../github/job.js";
import { reportGivenUp, runJob } from "../github/review-job.js";
import type { Environment } from "../index/proxy.js";
import { packageFile } from "../model/package-file.js";
import type { Reviewer } from "../review/reviewer.js";
import type { CommentTask } from "./comment-worker.js";
import { createDiffPages, type DiffPages } from "./diff-page/diff-pages.js";
import { type GitHubApp, openGitHubApp } from "./github-app.js";
import { healthRoutes } from "./health.js";
import { listen } from "./http.js";
import { createMetrics } from "./metrics.js";
import { dataFolder, openReviewer } from "../config/pipeline.js";
import { openEmbeddedQueue } from "./queue/embedded.js";
import type { Queue } from "./queue/queue.js";
import { keepRedelivering } from "./redelivery.js";
import { followRelay } from "./relay.js";
import { createRenderer } from "./renderer.js";
import type { Settings } from "./settings.js";
import { webhookRoute } from "./webhooks.js";
import { type JobRunner, startWorker } from "./worker/worker.js";

export interface ServiceOptions {
  readonly env: Environment;
  readonly settings: Settings;
  readonly fetch: typeof fetch;
  readonly log: Logger;
  /** Aborts when the service must take no more work. */
  readonly stopping: AbortSignal;
  /** Aborts when the service must also abandon the work in progress. */
  readonly interrupted: AbortSignal;
}

/** Puts a server or a worker together, and runs it until it is stopped. */
export async function runService(options: ServiceOptions): Promise<void> {
  const queue = await openQueue(options);
  try {
    const reviewer = await openReviewer(options.env, { mode: "server", warn: (message) => options.log.warn(message) });
    const onError = (error: unknown) => options.log.warn({ err: error }, "a diff page could not be made");
    const { links } = options.settings;
    const pages = links && createDiffPages({ ...links, reviewer, onError });
    try {
      await run(options, queue, reviewer, pages);
    } finally {
      await Promise.all([pages?.close(), reviewer.close()]);
    }
  } finally {
    await queue.close();
  }
}

async function openQueue({ env, settings, log }: ServiceOptions): Promise<Queue> {
  if (!settings.queueUrl) return openEmbeddedQueue(join(dataFolder(env), "queue"), log);
  const { openRedisQueue } = await import("./queue/redis.js");
  return openRedisQueue(settings.queueUrl, log);
}

async function run(options: ServiceOptions, queue: Queue, reviewer: Reviewer, pages: DiffPages | null): Promise<void> {
  const { settings, fetch, log, stopping: signal, interrupted } = options;
  const { host, port, accounts, relayUrl, concurrency } = settings;
  const takesWebhooks = settings.webhookSecret !== null;
  const metrics = createMetrics(queue);
  const app = await openGitHubApp({ settings, fetch, delays: queue.delays, log, metrics });
  const { probot } = app;

  const routes = healthRoutes(queue, metrics);
  if (takesWebhooks) routes.push(webhookRoute({ probot, queue, accounts, log, metrics }));
  if (takesWebhooks && pages) routes.push(pages.handle);
  const server = port === null ? null : await listen(host, port, routes, log);
  const onError = (error: unknown) => log.warn({ err: error }, "a comment could not be rendered");
  const comments = createRenderer<CommentTask, string[]>(packageFile("dist/threads/comment.js"), 1, onError);
  const renderElsewhere: RenderInWorker = (rendering, sizes) => comments.render({ rendering, sizes });
  const runner = jobRunner(app, { reviewer, fullDiff: pages?.fullDiff, renderElsewhere });
  const worker = concurrency > 0 ? startWorker({ queue, runner, concurrency, log, metrics }) : null;
  log.info({ url: server?.url, queue: settings.queueUrl ? "redis" : "embedded", concurrency }, "started");

  void app.identity().then(
    ({ slug }) => log.info({ app: slug }, "signed in to GitHub"),
    (error: unknown) => log.error({ err: error }, "could not sign in to GitHub; jobs are kept until that works"),
  );
  if (takesWebhooks) void keepRedelivering({ client: await app.client("app", signal), log, metrics, signal });
  if (takesWebhooks && relayUrl) void followRelay({ url: relayUrl, fetch, probot, log, signal });

  await aborted(signal);
  log.info("stopping; the runs under way may finish");
  void aborted(interrupted).then(() => [server, worker].forEach((part) => part?.interrupt()));
  await Promise.all([server?.close(), worker?.drain()]);
  await comments.close();
}

function jobRunner(app: GitHubApp, shared: Pick<JobContext, "reviewer" | "fullDiff" | "renderElsewhere">): JobRunner {
  const context = async (job: ReviewJob, signal: AbortSignal): Promise<JobContext> => ({
    identity: await app.identity(),
    client: await app.client(job.installationId, signal),
    token: app.token(job.installationId),
    ...shared,
    signal,
  });
  return {
    run: async (job, signal) => runJob(job, await context(job, signal)),
    reportGivenUp: async (job, cause, signal) => reportGivenUp(job, await context(job, signal), cause),
  };
}

async function aborted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, "abort");
}
