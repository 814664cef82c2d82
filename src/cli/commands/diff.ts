import { WheelwatchError } from "../../model/errors.js";
import type { Review } from "../../model/review.js";
import { partsFor, type ReportOptions, targetFor } from "../options.js";
import { printReview, warn } from "../output.js";
import { checkedName, LATEST } from "../package-names.js";

const VERSION = /^\d[\d.]*$/;

export async function diff(releases: readonly string[], options: ReportOptions): Promise<void> {
  const review = await compare(releases, options);
  await printReview(review, options, options.format === "json" ? onePackageJson : undefined);
}

async function compare([first, second, third, ...surplus]: readonly string[], options: ReportOptions): Promise<Review> {
  const lacksVersion = third === undefined && (second === LATEST || VERSION.test(second ?? ""));
  if (first === undefined || second === undefined || surplus.length > 0 || lacksVersion) {
    throw new WheelwatchError("usage", "diff takes two files, or a name and two versions", {
      remedy: "For example: wheelwatch diff requests 2.32.3 2.32.4",
    });
  }
  if (third !== undefined) return compareByName(first, second, third, options);
  const { compareLocalFiles } = await import("../../review/local-files.js");
  return compareLocalFiles(first, second, partsFor(options));
}

async function compareByName(name: string, from: string, to: string, options: ReportOptions): Promise<Review> {
  checkedName(name, "To compare files, give just two.");
  const request = { name, target: targetFor(options), audience: { kind: "local" }, parts: partsFor(options) } as const;
  const { withReviewer } = await import("../with-reviewer.js");
  const review = await withReviewer({ ...options, inThisThread: true }, async (reviewer) => {
    const latest = [from, to].includes(LATEST) ? await reviewer.latest(request) : undefined;
    if (latest === from || latest === to) warn(`${latest} is the latest release of ${name}`);
    const release = (version: string) => ({ version: version === LATEST && latest ? latest : version, filename: null });
    return reviewer.compare({ ...request, from: release(from), to: release(to) });
  });
  const failed = review.packages.find(({ outcome }) => outcome === "failed");
  if (!failed) return review;
  // A release that was removed as malware must not be mistaken for a mistyped version.
  const highFinding = failed.findings.find(({ severity }) => severity === "high");
  throw new WheelwatchError("not-found", `${name} could not be compared: ${failed.notChecked[0]?.why}`, {
    remedy: highFinding?.message,
  });
}

async function onePackageJson({ packages }: Review): Promise<string> {
  const { packageJson } = await import("../../report/json.js");
  return packages.map(packageJson).join("");
}
