import type { Logger } from "pino";
import { Probot, ProbotOctokit } from "probot";
import { z } from "zod";
import type { GitHubClient } from "../github/client.js";
import { githubError } from "../github/errors.js";
import { idSchema } from "../github/ids.js";
import type { AppIdentity } from "../github/job.js";
import { WheelwatchError } from "../model/errors.js";
import { limit } from "../model/limits.js";
import type { ReviewToken } from "../model/source.js";
import type { Metrics } from "./metrics.js";
import { paced, type RateLimitOwner } from "./pacing.js";
import type { Delays } from "./queue/queue.js";
import type { Settings } from "./settings.js";

const identitySchema = z.object({ id: idSchema, slug: z.string() });

/**
 * By default Probot retries a create request after a 502, and sleeps through a rate limit while occupying a job slot.
 */
const PlainOctokit = ProbotOctokit.defaults((options: object) => ({
  // Only this form, which comes after Probot's own options, turns the plugins off.
  ...options,
  retry: { enabled: false },
  throttle: { enabled: false },
  userAgent: "wheelwatch",
}));

export interface GitHubApp {
  readonly probot: Probot;
  /** Authenticated as an installation, or as the app itself. */
  client(owner: RateLimitOwner, signal?: AbortSignal): Promise<GitHubClient>;
  token(installationId: number): ReviewToken;
  /** Fetched from GitHub, and cached after the first success. */
  identity(): Promise<AppIdentity>;
}

export interface GitHubAppOptions {
  readonly settings: Settings;
  readonly fetch: typeof fetch;
  readonly delays: Delays;
  readonly log: Logger;
  readonly metrics: Pick<Metrics, "githubRequests">;
}

export async function openGitHubApp({ settings, fetch, delays, log, metrics }: GitHubAppOptions): Promise<GitHubApp> {
  const probot = await new Probot({
    appId: settings.appId,
    privateKey: settings.privateKey,
    secret: settings.webhookSecret ?? undefined,
    baseUrl: settings.apiUrl,
    Octokit: PlainOctokit,
    request: { fetch: instrumentedFetch(fetch, metrics) },
    // At debug level Probot logs whole payloads and comments.
    log: log.child({}, { level: log.isLevelEnabled("debug") ? "info" : log.level }),
  }).ready();

  const client: GitHubApp["client"] = async (owner, signal) =>
    paced(await probot.auth(owner === "app" ? undefined : owner), owner, delays, signal);

  let identity: Promise<AppIdentity> | undefined;
  return {
    probot,
    client,
    token: (installationId) => ({
      account: String(installationId),
      async get() {
        // Probot keeps each installation's token until it expires, so this seldom makes a request.
        const signedIn = await (
          await probot.auth()
        )
          .auth({ type: "installation", installationId })
          .catch((error: unknown) => {
            throw githubError(error);
          });
        return z.object({ token: z.string() }).parse(signedIn).token;
      },
    }),
    identity: () =>
      (identity ??= client("app")
        .then(askIdentity)
        .catch((error: unknown) => {
          identity = undefined;
          throw error;
        })),
  };
}

/** Counts every request, and puts a time limit on those that Octokit makes by itself, for tokens. */
function instrumentedFetch(fetch: GitHubAppOptions["fetch"], metrics: GitHubAppOptions["metrics"]): typeof fetch {
  return async (input, init) => {
    let status = 0;
    try {
      const signal = init?.signal ?? AbortSignal.timeout(limit("silenceSeconds") * 1000);
      const response = await fetch(input, { ...init, signal });
      status = response.status;
      return response;
    } finally {
      metrics.githubRequests.inc({ status });
    }
  };
}

async function askIdentity(client: GitHubClient): Promise<AppIdentity> {
  try {
    const identity = identitySchema.safeParse((await client.request("GET /app")).data);
    if (identity.success) return identity.data;
    throw new WheelwatchError("bad-reply", "the answer does not describe an app");
  } catch (error) {
    const failure = githubError(error);
    if (failure.code === "unreachable" || failure.code === "rate-limited") throw failure;
    // The error is retryable, so that jobs are kept until the operator fixes the configuration.
    throw new WheelwatchError("config", `the app cannot sign in: ${failure.message}`, {
      remedy: "Check APP_ID, the private key, the API's address and this machine's clock.",
      retryable: true,
    });
  }
}
