import { codeOf, WheelwatchError } from "../../model/errors.js";
import type { NotChecked } from "../../model/finding.js";
import type { Sentence } from "../../model/text.js";
import { hostOf } from "./access.js";

export interface ReplyHead {
  /** After any redirects. */
  readonly url: URL;
  readonly status: number;
  /** Whether the request carried credentials. */
  readonly authorized: boolean;
  header(name: string): string | undefined;
}

/** Why a reply with this status is of no use. `subject` is what was asked for, as a noun phrase. */
export function statusError(reply: ReplyHead, subject: Sentence): WheelwatchError {
  const { status } = reply;
  const host = hostOf(reply.url);
  if (status === 404 || status === 410) return new WheelwatchError("not-found", `${host} does not have ${subject}`);
  if (status === 401 || status === 403) {
    return new WheelwatchError("refused", `${host} denied access to ${subject} (HTTP ${status})`, {
      remedy: reply.authorized ? "Check that its credentials are current." : "If it needs credentials, add them.",
      cause: status,
    });
  }
  if (status === 407) return proxyRefusal(reply.url);
  const message = `${host} answered HTTP ${status} for ${subject}`;
  const retry = { retryable: true, retryAfterMs: retryAfterMs(reply.header("retry-after")) };
  if (status === 429) return new WheelwatchError("rate-limited", message, retry);
  const isTemporary = status === 408 || (status >= 500 && status !== 501);
  return isTemporary ? new WheelwatchError("unreachable", message, retry) : new WheelwatchError("bad-reply", message);
}

function retryAfterMs(header = ""): number | undefined {
  return /^\d{1,6}$/.test(header) ? Number(header) * 1000 : undefined;
}

function proxyRefusal(url: URL): WheelwatchError {
  return new WheelwatchError("refused", `the proxy refused the request to ${hostOf(url)}`, {
    remedy: "Check `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`.",
  });
}

const CAUSES = new Map([
  ["ECONNREFUSED", "the connection was refused"],
  ["ENOTFOUND", "its name does not resolve"],
  ["EAI_AGAIN", "its name does not resolve"],
  ["ETIMEDOUT", "the connection timed out"],
  ["UND_ERR_CONNECT_TIMEOUT", "the connection timed out"],
  ["EHOSTUNREACH", "there is no route to it"],
  ["ENETUNREACH", "there is no route to it"],
  ["EPROTO", "the TLS handshake failed"],
]);

/** A socket's own message is left out: it may hold addresses, and differs from run to run. */
export function networkError(url: URL, cause: unknown, proxied = false): WheelwatchError {
  if (cause instanceof WheelwatchError) return cause;
  const code = codeOf(cause) ?? "";
  // undici reports a refused tunnel as the first, and a demand to sign in as the second.
  if (proxied && (code === "UND_ERR_ABORTED" || code === "UND_ERR_INVALID_ARG")) return proxyRefusal(url);
  if (/CERT|^UNABLE_TO_/.test(code)) {
    return new WheelwatchError("unreachable", `the certificate of ${hostOf(url)} is not trusted (${code})`, {
      remedy: "For a private authority, set `NODE_EXTRA_CA_CERTS`.",
    });
  }
  const why = CAUSES.get(code) ?? "the connection broke";
  const server = proxied ? `the proxy for ${hostOf(url)}` : hostOf(url);
  const kind = code === "UND_ERR_CONNECT_TIMEOUT" ? "timeout" : "unreachable";
  return new WheelwatchError(kind, `${server} could not be reached: ${why}`, { retryable: true });
}

/** Turns an expected failure into a gap in the review. Anything else, such as an abort, is thrown again. */
export function gap(what: Sentence, error: unknown): NotChecked {
  if (!(error instanceof WheelwatchError)) throw error;
  const remedy = error.remedy ? `; ${error.remedy.charAt(0).toLowerCase()}${error.remedy.slice(1, -1)}` : "";
  return { what, why: error.message + remedy, ...(error.retryable && { retryable: true }) };
}
