import type { Model } from "../../python/semantic/model.js";
import type { Value } from "../../python/semantic/values.js";
import { type Defined, isDefined } from "../definitions.js";
import { isAboutAll, type Notice, noticesOf } from "./notices.js";

/** The deprecations of a function or class that its old release did not have, and that concern every such use. */
export function newNotices(old: Value | undefined, next: Defined, models: { old: Model; new: Model }): Notice[] {
  const notices = noticesOf(next, models.new).filter(({ isConditional }) => !isConditional);
  const before = notices.length > 0 && isDefined(old) ? noticesOf(old, models.old) : [];
  const isKnown = (notice: Notice) =>
    before.some(
      (one) =>
        isAboutAll(one) ||
        (one.parameter !== undefined && one.parameter === notice.parameter) ||
        (one.text !== null && one.text === notice.text),
    );
  return notices.filter((notice) => !isKnown(notice));
}
