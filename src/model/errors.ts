export type ErrorCode =
  /** The command line or a request is wrong. */
  | "usage"
  /** The operator's environment or index list is wrong. */
  | "config"
  /** An input is past one of the limits. */
  | "limit"
  /** A wheel or sdist cannot be read. */
  | "bad-archive"
  /** A dependency file, or a piece of one, does not parse. */
  | "bad-file"
  /** A server answered with something that we cannot use. */
  | "bad-reply"
  | "not-found"
  | "unreachable"
  /** A server denied access, or we may not ask it. */
  | "refused"
  | "rate-limited"
  | "timeout"
  | "git";

interface ErrorDetails {
  /** What to do about it, as a sentence. */
  readonly remedy?: string | undefined;
  readonly retryable?: boolean | undefined;
  /** How long the server asked us to wait. */
  readonly retryAfterMs?: number | undefined;
  /** The line of the file at fault. */
  readonly line?: number | undefined;
  readonly cause?: unknown;
}

/** A failure that we expect and can explain. Its message is one line and holds no secret. */
export class WheelwatchError extends Error {
  override readonly name = "WheelwatchError";
  readonly code: ErrorCode;
  readonly remedy: string | undefined;
  readonly retryable: boolean;
  readonly retryAfterMs: number | undefined;
  readonly line: number | undefined;

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    super(message, { cause: details.cause });
    this.code = code;
    this.remedy = details.remedy;
    this.retryable = details.retryable ?? false;
    this.retryAfterMs = details.retryAfterMs;
    this.line = details.line;
  }
}

/** The message of anything thrown. Errors from another realm fail `instanceof Error`. */
export function messageOf(error: unknown): string {
  return typeof error === "object" && error !== null && "message" in error ? String(error.message) : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return typeof error === "object" && error !== null && "code" in error ? String(error.code) : undefined;
}

/** The cause and, when there is one, the remedy, on one line. */
export function explain(error: unknown): string {
  const cause = messageOf(error);
  return error instanceof WheelwatchError && error.remedy ? `${cause}. ${error.remedy}` : cause;
}
