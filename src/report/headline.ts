import type { Review } from "../model/review.js";
import { hasWideGap, isEmpty, needsLook } from "../model/verdict.js";
import { counted } from "./wording/figures.js";

/** The answer in one line of plain text. It holds nothing that a package or a pull request wrote. */
export function headline(review: Review): string {
  if (isEmpty(review)) return "No dependency changes to review";
  // A pin that gave way to a URL is still a dependency, and is counted as that.
  const direct = new Set(review.other.flatMap(({ name, to }) => (to === null ? [] : name)));
  const packages = review.packages.filter(({ name, outcome }) => outcome !== "removed" || !direct.has(name));
  const names = new Set(packages.map(({ name }) => name));
  const listed = review.other.length + review.ranges.filter(({ name }) => !names.has(name)).length;
  const total = packages.length + listed;
  const flagged = packages.filter(needsLook).length;
  const failed = packages.filter(({ outcome }) => outcome === "failed").length;
  const andFailed = failed > 0 && total > 1 ? `; ${failed} could not be compared` : "";

  if (flagged > 0) return `${share(flagged, total)} ${flagged === 1 ? "needs" : "need"} a look${andFailed}`;
  if (needsLook(review)) return `The dependency files need a look${andFailed}`;
  if (failed > 0) return `${share(failed, total)} could not be compared`;
  if (total === 0 && review.notChecked.some(({ hidesUpdates }) => hidesUpdates))
    return "The dependency changes could not be read";
  return (
    quietHeadline({ ...review, packages }, listed) + (hasWideGap(review) ? ", but not everything was checked" : "")
  );
}

function quietHeadline({ packages, findings }: Review, listed: number): string {
  if (packages.length === 0 && listed > 0)
    return `${counted(listed, "dependency change")}, with no releases to compare`;
  if (packages.length === 0) return findings.length > 0 ? "No versions changed" : "No dependency changes found";
  const these = packages.length === 1 ? "this update" : `these ${packages.length} updates`;
  // With no repository searched, only the reader can tell whether a break matters.
  const unsearched = packages.some(({ api, search }) => api.length > 0 && !search);
  const verdict = unsearched ? "Only API changes stand out" : "Nothing stands out";
  if (listed > 0) return `${verdict} in ${counted(packages.length, "update")}; ${listed} more not compared`;
  if (packages.every(({ outcome }) => outcome === "removed")) return `${counted(packages.length, "package")} removed`;
  return `${verdict} in ${these}`;
}

function share(count: number, total: number): string {
  if (count < total) return `${count} of ${total} updates`;
  if (total === 1) return "This update";
  return total === 2 ? "Both updates" : `All ${total} updates`;
}
