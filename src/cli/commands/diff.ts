import { WheelwatchError } from "../../model/errors.js";
import type { Review } from "../../model/review.js";
import { partsFor, type ReportOptions } from "../options.js";
import { printReview } from "../output.js";

export async function diff(releases: readonly string[], options: ReportOptions): Promise<void> {
  const review = await compare(releases, options);
  await printReview(review, options, options.format === "json" ? onePackageJson : undefined);
}

async function compare([first, second, ...surplus]: readonly string[], options: ReportOptions): Promise<Review> {
  if (first === undefined || second === undefined || surplus.length > 0) {
    throw new WheelwatchError("usage", "diff takes two files", {
      remedy: "For example: wheelwatch diff requests 2.32.3 2.32.4",
    });
  }
  const { compareLocalFiles } = await import("../../review/local-files.js");
  return compareLocalFiles(first, second, partsFor(options));
}

async function onePackageJson({ packages }: Review): Promise<string> {
  const { packageJson } = await import("../../report/json.js");
  return packages.map(packageJson).join("");
}
