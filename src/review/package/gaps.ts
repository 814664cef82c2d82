import { explain, messageOf, WheelwatchError } from "../../model/errors.js";
import type { NotChecked } from "../../model/finding.js";
import { quote, type Sentence } from "../../model/text.js";

/** A step's failure, as the line that says what was not checked. */
export function gapFrom(what: Sentence, error: unknown): NotChecked {
  if (!(error instanceof WheelwatchError)) return { what, why: `Wheelwatch itself failed: ${quote(messageOf(error))}` };
  return { what, why: explain(error).replace(/\.$/, ""), ...(error.retryable && { retryable: true }) };
}
