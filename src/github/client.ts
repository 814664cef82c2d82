import { Octokit } from "@octokit/rest";

export interface GitHubReply {
  readonly status: number;
  readonly headers: Readonly<Record<string, string | number | undefined>>;
  readonly data: unknown;
}

/**
 * The part of Octokit that we use. It must neither retry nor throttle: a retried request could post a second comment,
 * and waiting inside a call would delay other installations.
 */
export interface GitHubClient {
  request(route: string, parameters?: Record<string, unknown>): Promise<GitHubReply>;
}

interface TokenClientOptions {
  /** Without a token, only public repositories can be read, and with a low rate limit. */
  readonly token?: string | undefined;
  /** The API root; github.com's when unset. */
  readonly baseUrl?: string | undefined;
  readonly fetch: typeof fetch;
}

const ignore = (): void => {};
/** Octokit would print every failed request, the expected ones included. */
export const SILENT = { debug: ignore, info: ignore, warn: ignore, error: ignore };

export function createTokenClient({ token, baseUrl, fetch }: TokenClientOptions): GitHubClient {
  return new Octokit({
    userAgent: "wheelwatch",
    ...(token && { auth: token }),
    ...(baseUrl && { baseUrl: baseUrl.endsWith("/") ? baseUrl.slice(0, -1) : baseUrl }),
    request: { fetch },
    log: SILENT,
  });
}
