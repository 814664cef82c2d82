import { codeOf, WheelwatchError } from "../model/errors.js";
import type { PackageReview, Review } from "../model/review.js";
import { quoteSome } from "../model/text.js";
import { failsAtLevel } from "../model/verdict.js";
import type { Gate } from "../report/acceptance.js";
import { visible } from "../report/visible.js";
import { globMatcher } from "../review/glob.js";
import { withoutLogCommands } from "./log-commands.js";
import type { Format, ReportOptions } from "./options.js";

const DEFAULT_WIDTH = 120;

const RENDERERS: Record<Format, (review: Review, gate?: Gate) => Promise<string>> = {
  text: async (review, gate) =>
    (await import("../report/text/report.js")).renderText(review, { ...terminalOptions(), gate }),
  markdown: async (review, gate) => (await import("../report/markdown/comment.js")).renderMarkdown(review, { gate }),
  json: async (review) => (await import("../report/json.js")).reviewJson(review),
  html: async (review) => (await import("../report/html/page.js")).renderPage(review).html,
  diff: async (review) => {
    const { renderDiff, paintDiff } = await import("../report/unified/diff.js");
    return terminalOptions().colour ? paintDiff(renderDiff(review)) : renderDiff(review);
  },
  patch: async (review) => {
    const patch = (await import("../report/unified/patch.js")).renderPatch(review);
    // A patch must be exact, but on a terminal its control characters are escaped.
    return process.stdout.isTTY ? (await import("../report/unified/lines.js")).escapeControls(patch) : patch;
  },
};

/** Prints the report, and sets the exit status that `--fail-on` asks for. */
export async function printReview(
  review: Review,
  options: ReportOptions & { readonly settingsPath?: string },
  render = RENDERERS[options.format],
): Promise<void> {
  const { failOn, settingsPath, path: globs = [] } = options;
  if (failOn && failsAtLevel(review, failOn)) process.exitCode = 1;
  const packages = review.packages.map((each) => showingOnly(globs, each));
  if (packages.length > 0 && packages.every(({ unmatched }) => unmatched))
    warn(`no changed file matches ${quoteSome(globs)}`);
  const gate = failOn && settingsPath ? { level: failOn, path: settingsPath } : undefined;
  await printAs(options.format, await render({ ...review, packages }, gate));
}

/** Escapes CI log commands, except in a patch or an HTML page, which must be exact and are meant for a file. */
export function printAs(format: Format, text: string): Promise<void> {
  if (format === "patch" || format === "html") return print(text);
  return print(withoutLogCommands(text, format === "json" ? "json" : "text"));
}

/** One line on standard error. */
export function warn(message: string): void {
  process.stderr.write(`wheelwatch: ${withoutLogCommands(visible(message))}\n`);
}

function showingOnly(globs: readonly string[], review: PackageReview): PackageReview {
  if (globs.length === 0) return review;
  const matches = globMatcher(globs);
  const isShown = (...paths: (string | null | undefined)[]) => paths.some((path) => path && matches(path));
  const files = review.files.filter(({ path, oldPath }) => isShown(path, oldPath));
  const patches = review.patches.filter(({ oldPath, newPath }) => isShown(newPath, oldPath));
  return {
    ...review,
    files,
    patches,
    ...(files.length + patches.length === 0 && { unmatched: true as const }),
    notes: [...review.notes, `Only files that match ${quoteSome(globs)} are listed; the counts are of all files.`],
  };
}

export function terminalOptions(): { width: number; colour: boolean } {
  const { stdout, env } = process;
  const isForced = env.FORCE_COLOR !== undefined && env.FORCE_COLOR !== "0";
  return {
    width: stdout.columns || Number(env.COLUMNS) || DEFAULT_WIDTH,
    colour: !env.NO_COLOR && (isForced || (stdout.isTTY && env.TERM !== "dumb")),
  };
}

/** A reader that closes the pipe early, as `head` does, does not count as a failure. */
export function print(text: string | Uint8Array): Promise<void> {
  return new Promise((resolve, reject) => {
    const settle = (error?: Error | null) => {
      if (!error || codeOf(error) === "EPIPE") resolve();
      else reject(new WheelwatchError("usage", `the report could not be written (${codeOf(error)})`));
    };
    process.stdout.once("error", settle).write(text, settle);
  });
}
