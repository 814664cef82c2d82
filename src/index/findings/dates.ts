import { finding, type Finding } from "../../model/finding.js";
import type { Target } from "../../model/settings.js";
import { quote, quoteSome } from "../../model/text.js";
import { rankFor } from "../../python/tags.js";
import { bestWheel, isPure } from "../choice/ranking.js";
import type { Release } from "../choice/release.js";
import type { ListedFile } from "../simple/project.js";

export const DAY_MS = 86_400_000;

const YOUNG_RELEASE_DAYS = 7;
/** This matches PyPI's own limit on adding files to an old release. */
const LATE_FILE_DAYS = 14;

export function formatDate(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

/** Undefined when the index states no times. */
export function firstUpload(files: readonly ListedFile[]): number | undefined {
  const first = files.reduce((earliest, { uploaded }) => Math.min(earliest, uploaded ?? Infinity), Infinity);
  return first === Infinity ? undefined : first;
}

export function youngRelease({ version, listed }: Release, now: number): Finding[] {
  const published = firstUpload(listed);
  if (published === undefined || now - published >= YOUNG_RELEASE_DAYS * DAY_MS) return [];
  return [
    finding(
      "young-release",
      "info",
      `${quote(version)} is only days old: it was published on ${formatDate(published)}.`,
    ),
  ];
}

/**
 * Adding a wheel for a new Python or platform is normal. A late file is suspicious if installers prefer it to another.
 */
export function lateFiles({ listed }: Release, read: ListedFile, target: Target): Finding[] {
  const files = listed.filter(({ route, parsed }) => route === read.route && parsed.version === read.parsed.version);
  const published = firstUpload(files);
  if (published === undefined) return [];
  const isLate = ({ uploaded = published }: ListedFile) => uploaded - published > LATE_FILE_DAYS * DAY_MS;
  const outranks = (file: ListedFile) => isPure(file) || (file.parsed.kind === "wheel" && file.parsed.build !== null);
  const since = `long after the release of ${formatDate(published)}`;
  if (read.uploaded !== undefined && isLate(read)) {
    const replaces =
      outranks(read) ||
      read.parsed.kind === "sdist" ||
      bestWheel(
        files.filter((file) => !isLate(file)),
        rankFor(target),
      );
    return [
      finding(
        "late-file",
        replaces ? "medium" : "info",
        `${quote(read.filename)} was added on ${formatDate(read.uploaded)}, ${since}.`,
      ),
    ];
  }
  const unread = files
    .filter((file) => isLate(file) && outranks(file))
    .map(({ filename }) => filename)
    .sort();
  if (unread.length === 0) return [];
  return [
    finding(
      "late-file",
      "info",
      `${quoteSome(unread)} ${unread.length === 1 ? "was" : "were"} added ${since}, and not read.`,
    ),
  ];
}
