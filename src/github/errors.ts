import { z } from "zod";
import { type ErrorCode, messageOf, WheelwatchError } from "../model/errors.js";
import { shorten } from "../model/text.js";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const MESSAGE_LENGTH = 200;

const httpErrorSchema = z.object({
  status: z.number(),
  response: z.object({ headers: z.record(z.string(), z.unknown()), data: z.unknown() }),
});
const errorBodySchema = z.object({
  message: z.string(),
  errors: z.array(z.object({ message: z.string().optional() })).catch([]),
});

type Headers = Readonly<Record<string, unknown>>;

/** Converts any failure of an Octokit call to an error that says whether and when a retry can help. */
export function githubError(error: unknown): WheelwatchError {
  if (error instanceof WheelwatchError) return error;
  const answered = httpErrorSchema.safeParse(error);
  if (!answered.success) return networkError(error);

  const { status, response } = answered.data;
  const errorText = errorTextOf(response.data);
  const message = `GitHub answered ${status}${errorText && `: ${errorText}`}`;
  if (isRateLimit(status, response.headers, errorText)) {
    const retryAfterMs = retryAfterWait(response.headers) ?? quotaWait(response.headers) ?? MINUTE_MS;
    return new WheelwatchError("rate-limited", "GitHub's rate limit is used up", {
      remedy: `Try again in ${Math.ceil(retryAfterMs / 1000)} s.`,
      retryable: true,
      retryAfterMs,
    });
  }
  // GitHub refuses an oversized diff with several different statuses, and a retry rarely helps.
  if (/this diff is/i.test(errorText)) return new WheelwatchError("limit", message);
  if (status >= 500 || status === 408) {
    return new WheelwatchError("unreachable", message, {
      retryable: true,
      retryAfterMs: retryAfterWait(response.headers),
      cause: status,
    });
  }
  // An installation token lasts an hour, and a later try is made with a new one.
  if (status === 401) return new WheelwatchError("refused", message, { retryable: true });
  if (status === 403 || status === 451) return new WheelwatchError("refused", message);
  if (status !== 404 && status !== 410) return new WheelwatchError("bad-reply", message, { cause: status });
  // A commit that was just pushed may not have reached every server, which must not be mistaken for a missing file.
  return new WheelwatchError("not-found", message, { retryable: /^No commit found/i.test(errorText) });
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is WheelwatchError {
  return error instanceof WheelwatchError && codes.includes(error.code);
}

/** GitHub will not allow it, however often we ask: locked, archived, suspended, or no permission. */
export function isRefusal(error: unknown): error is WheelwatchError {
  return hasCode(error, "refused") && !error.retryable;
}

/** For `catch`: returns null when GitHub cannot produce the diff, which it sometimes reports as a bare 422 or 500. */
export function nullIfNoDiff(error: unknown): null {
  const isUnexplained = hasCode(error, "unreachable", "bad-reply") && (error.cause === 422 || error.cause === 500);
  if (isUnexplained || hasCode(error, "limit")) return null;
  throw error;
}

/** For `catch`: returns null when the resource does not exist. */
export function nullIfMissing(error: unknown): null {
  if (hasCode(error, "not-found") && !error.retryable) return null;
  throw error;
}

/** Octokit's own error is not kept as the cause, since it holds the request's body. */
function networkError(error: unknown): WheelwatchError {
  const cause = typeof error === "object" && error !== null && "cause" in error ? error.cause : undefined;
  if (cause instanceof WheelwatchError) return cause;
  return new WheelwatchError("unreachable", `GitHub could not be reached: ${oneLine(messageOf(error))}`, {
    retryable: true,
  });
}

function errorTextOf(data: unknown): string {
  const body = errorBodySchema.safeParse(data);
  if (!body.success) return "";
  const detail = body.data.errors[0]?.message;
  return oneLine(detail ? `${body.data.message} (${detail})` : body.data.message);
}

function oneLine(text: string): string {
  return shorten(text, MESSAGE_LENGTH).replaceAll(/\s+/g, " ").trim().replace(/\.$/, "");
}

function isRateLimit(status: number, headers: Headers, errorText: string): boolean {
  if (status === 429) return true;
  if (status !== 403 && status !== 422) return false;
  return (
    /rate limit|abuse detection|submitted too quickly/i.test(errorText) ||
    (status === 403 && (retryAfterWait(headers) ?? quotaWait(headers)) !== undefined)
  );
}

function retryAfterWait(headers: Headers): number | undefined {
  const seconds = Number(headers["retry-after"]);
  return Number.isFinite(seconds) ? clampWait(seconds * 1000) : undefined;
}

/** The time until the quota resets, measured on GitHub's clock, since ours may differ. */
function quotaWait(headers: Headers): number | undefined {
  const reset = Number(headers["x-ratelimit-reset"]) * 1000;
  if (headers["x-ratelimit-remaining"] !== "0" || !Number.isFinite(reset)) return undefined;
  return clampWait(reset - (Date.parse(String(headers.date)) || Date.now()));
}

/** GitHub's quotas reset within an hour, so no wait needs to be longer. */
function clampWait(ms: number): number {
  return Math.min(Math.max(ms, 1000), HOUR_MS);
}
