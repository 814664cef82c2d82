import { WheelwatchError } from "../../model/errors.js";
import type { Review } from "../../model/review.js";
import type { RepositorySettings } from "../../model/settings.js";
import { quote, quoteSome } from "../../model/text.js";
import { isEmpty } from "../../model/verdict.js";
import { normalizeName } from "../../python/name.js";
import { parseVersion } from "../../python/version.js";
import { renderTryMarkdown, renderTryText } from "../../report/try.js";
import type { WantedUpdate } from "../../review/reviewer.js";
import { findSettings } from "../../review/settings.js";
import { openWorkingTree } from "../git/checkout.js";
import { type Format, partsFor, type ReportOptions, settingsFor } from "../options.js";
import { printReview, terminalOptions, warn } from "../output.js";
import { checkedName, LATEST } from "../package-names.js";
import { withReviewer } from "../with-reviewer.js";

const REMEDY = "Write NAME, or NAME==VERSION.";

const RENDERERS: Partial<Record<Format, (review: Review) => Promise<string>>> = {
  text: async (review) => renderTryText(review, terminalOptions()),
  markdown: async (review) => renderTryMarkdown(review),
};

export async function tryUpdates(words: readonly string[], options: ReportOptions): Promise<void> {
  const updates = parseUpdates(words);
  const tree = await openWorkingTree();
  // There is no pull request whose author could have changed them, so the settings are the checkout's own.
  const settings = settingsFor(options, await findSettings((path) => tree.read(path)), updates.length > 0);
  const review = await withReviewer(options, (reviewer) =>
    reviewer.review({
      change: { files: [], base: tree, head: tree, notChecked: [] },
      settings,
      updates: updates.length > 0 ? updates : "all",
      audience: { kind: "local" },
      parts: partsFor(options),
    }),
  );
  for (const remark of remarksOn(updates, review, settings)) warn(remark);
  // The empty report of `try` says "no pin is behind", which is known only when every pin was tried.
  const render = updates.length > 0 && isEmpty(review) ? undefined : RENDERERS[options.format];
  await printReview(review, options, render);
}

function parseUpdates(words: readonly string[]): WantedUpdate[] {
  const updates = new Map<string, WantedUpdate>();
  for (const word of words) {
    const { name, version } = parseUpdate(word);
    if (updates.has(name)) throw new WheelwatchError("usage", `${quote(name)} is named twice`);
    updates.set(name, { name, version });
  }
  return [...updates.values()];
}

function parseUpdate(word: string): WantedUpdate {
  const [written = "", ...rest] = word.split("==").map((part) => part.trim());
  // In `try flask 3.0` the second word would be a valid name, and would be looked up as one.
  if (written === LATEST || (written.includes(".") && parseVersion(written))) {
    throw new WheelwatchError("usage", `${quote(written)} is a version with no name`, { remedy: REMEDY });
  }
  const name = normalizeName(checkedName(written, REMEDY));
  const version = rest.join("==");
  if (rest.length === 0 || version === LATEST) return { name };
  if (parseVersion(version)) return { name, version };
  throw new WheelwatchError("usage", `${quote(word)} names no exact version`, { remedy: REMEDY });
}

/** Warnings about the requested packages that the report itself does not give. */
function remarksOn(updates: readonly WantedUpdate[], review: Review, settings: RepositorySettings): string[] {
  const { path, ignorePackages } = settings;
  if (ignorePackages.length > 0) return [`not tried, since ${path} ignores them: ${quoteSome(ignorePackages)}`];
  return updates.flatMap(({ name, version }) => {
    const entry = [...review.packages, ...review.ranges].find((each) => each.name === name);
    if (!entry) return `${quote(name)} is already at ${version ?? "its latest release"}`;
    return entry.locations.length > 0
      ? []
      : `${quote(name)} is in no dependency file here, so it is tried as a new one`;
  });
}
