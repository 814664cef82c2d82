import { type Category, type RuleId, RULES } from "./rules.js";
import type { Sentence } from "./text.js";

export type Severity = "high" | "medium" | "info";

export interface Finding {
  readonly rule: RuleId;
  readonly category: Category;
  readonly severity: Severity;
  /** A fact, as a whole sentence: "Adds `x.pth`, which runs at every interpreter start." */
  readonly message: Sentence;
  /** An archive path in the new release. */
  readonly path?: string;
  readonly line?: number;
  /** A short piece of the package's own text. */
  readonly evidence?: string;
  /**
   * The full list, when the message shortens it with "and 2 more". For a finding about several packages, these are the
   * packages' names.
   */
  readonly names?: readonly string[];
  /** When the finding expires, in ISO 8601. */
  readonly until?: string;
}

export function finding(
  rule: RuleId,
  severity: Severity,
  message: Sentence,
  place: Pick<Finding, "path" | "line" | "evidence" | "names" | "until"> = {},
): Finding {
  return { rule, category: RULES[rule][0], severity, message, ...place };
}

/** Something that was not examined. */
export interface NotChecked {
  /** A noun phrase: "advisories", "`uv.lock`". */
  readonly what: Sentence;
  /** A clause in lower case, with no full stop. */
  readonly why: Sentence;
  /** The full list, when the text shortens it with "and 2 more". */
  readonly names?: readonly string[];
  /** The cause is an outage or a time-out. A retry may succeed, so the result is never cached. */
  readonly retryable?: true;
  /** Whole updates may have gone unseen, as when a lock does not parse. */
  readonly hidesUpdates?: true;
  /** Changed content escaped a security rule, so a risk may have gone unseen. */
  readonly unscanned?: true;
  /** The only cause is that a very large wheel was read by ranges. That always leaves a gap, so it fails no check. */
  readonly ranged?: true;
  /** The search for uses failed or was cut short, so a broken line may have gone unseen. */
  readonly hidesUses?: true;
  /** The operator or the repository chose to leave it out. */
  readonly byChoice?: true;
  /** Part of the package's API could not be read. That matters only to code that uses one of `names`. */
  readonly apiOnly?: true;
}
