// What the new release deprecates and the old one did not.
import type { Module } from "../../python/semantic/environment.js";
import type { Lookup } from "../../python/semantic/lookup.js";
import type { Model } from "../../python/semantic/model.js";
import type { Value } from "../../python/semantic/values.js";
import { type ClassOrFunction, isClassOrFunction } from "../definitions.js";
import { appliesToEveryUse, type Notice, noticeOfHook, noticeOfModule, noticesOf } from "./notices.js";

interface Models {
  readonly old: Model;
  readonly new: Model;
}

/** The unconditional deprecations of a function or class that the old release did not have. */
export function newNotices(old: Value | undefined, next: ClassOrFunction, models: Models): Notice[] {
  const notices = noticesOf(next, models.new).filter(({ isConditional }) => !isConditional);
  const before = notices.length > 0 && isClassOrFunction(old) ? noticesOf(old, models.old) : [];
  const isKnown = (notice: Notice) =>
    before.some(
      (one) =>
        appliesToEveryUse(one) ||
        (one.parameter !== undefined && one.parameter === notice.parameter) ||
        (one.text !== null && one.text === notice.text),
    );
  return notices.filter((notice) => !isKnown(notice));
}

export function newModuleNotice(old: Module, next: Module, models: Models): Notice | undefined {
  const notice = noticeOfModule(next, models.new);
  return notice && !noticeOfModule(old, models.old) ? notice : undefined;
}

/** The new deprecation of a name that a `__getattr__` provides in the new release. */
export function newHookNotice(before: Lookup, after: Lookup, models: Models): Notice | undefined {
  const notice = after.hook && noticeOfHook(after.hook, models.new);
  if (!notice || (before.hook && noticeOfHook(before.hook, models.old))) return undefined;
  const hadWarned = before
    .values()
    .some((one) => isClassOrFunction(one) && noticesOf(one, models.old).some(appliesToEveryUse));
  return hadWarned ? undefined : notice;
}
