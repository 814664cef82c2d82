import { WheelwatchError } from "./errors.js";
import { formatBytes, formatCount } from "./text.js";

const MB = 1_000_000;
const GB = 1_000 * MB;

type Unit = "bytes" | "count" | "seconds";

/** Every limit on input. Each is higher than real projects need; docs/limits.md says what happens past it. */
export const LIMITS = {
  changedFiles: [3_000, "count", "changed files in a pull request"],
  dependencyFileBytes: [64 * MB, "bytes", "a dependency file"],
  // A parsed item takes a hundred times the memory of its text, so a limit on bytes alone is not enough.
  dependencyFileItems: [2_000_000, "count", "lines and values in a dependency file"],
  entriesOfName: [1_000, "count", "entries for one package in a file"],
  allDependencyBytes: [512 * MB, "bytes", "the dependency files of one commit"],
  requirements: [500_000, "count", "requirements in one commit"],
  dependencyFiles: [2_000, "count", "dependency files read in one review"],
  requirementBytes: [100_000, "bytes", "one requirement, version or marker"],
  dependents: [200, "count", "dependents of one update"],
  nestingDepth: [200, "count", "levels of nesting"],
  yamlAliases: [100, "count", "YAML alias expansions"],
  settingsBytes: [256_000, "bytes", "the settings file"],
  packages: [1_000, "count", "packages compared in one review"],

  indexPageBytes: [128 * MB, "bytes", "an index page"],
  apiReplyBytes: [64 * MB, "bytes", "a reply from an API"],
  sourceRequests: [20, "count", "requests for one package's source"],
  downloadBytes: [5 * GB, "bytes", "a download"],
  rangedBytes: [128 * MB, "bytes", "the part of a wheel that is read by ranges"],
  redirects: [10, "count", "redirects"],
  silenceSeconds: [30, "seconds", "waiting for a server's next byte"],
  // OSV works on a batch for up to 35 s before it sends the first page.
  querySeconds: [60, "seconds", "waiting for the advisory service's answer"],
  requestSeconds: [120, "seconds", "a request other than a download"],
  downloadSeconds: [1_800, "seconds", "one download"],
  webhookBytes: [26 * MB, "bytes", "a webhook's body"],

  archiveMembers: [250_000, "count", "members in an archive"],
  directoryBytes: [64 * MB, "bytes", "a zip directory"],
  unpackedBytes: [16 * GB, "bytes", "an unpacked wheel"],
  inflation: [200, "count", "unpacked bytes per packed byte"],
  sdistBytes: [1 * GB, "bytes", "an unpacked tar archive"],
  memberBytes: [64 * MB, "bytes", "a member that is read into memory"],
  patchBytes: [256 * MB, "bytes", "the text diffed for one package"],
  reviewPatchBytes: [512 * MB, "bytes", "the diffs of one review"],
  renameBytes: [2 * MB, "bytes", "a file that is searched for under another name"],
  diffLines: [2_000_000, "count", "lines in a file that is diffed"],
  diffEdits: [2_000, "count", "line edits searched for in one file"],
  comparisonSeconds: [300, "seconds", "comparing one package"],
  workerHeapBytes: [2 * GB, "bytes", "the heap of one comparison"],

  pythonFileBytes: [4 * MB, "bytes", "a Python file that is parsed"],
  parseSeconds: [10, "seconds", "parsing one Python file"],
  changedModules: [60_000, "count", "modified Python files in one package"],
  changedSourceBytes: [60 * MB, "bytes", "the modified Python files of one package"],
  apiChanges: [100_000, "count", "API changes of one package"],
  repositoryFiles: [100_000, "count", "Python files searched in a repository"],
  repositoryBytes: [512 * MB, "bytes", "Python source searched in a repository"],
  evaluatedBytes: [100 * MB, "bytes", "a repository's source that deals with the updates"],
  repositoryArchiveBytes: [2 * GB, "bytes", "a repository's archive"],
} as const satisfies Record<string, readonly [number, Unit, string]>;

export type LimitName = keyof typeof LIMITS;

export function limit(name: LimitName): number {
  return LIMITS[name][0];
}

export function formatLimit(name: LimitName): string {
  const [value, unit] = LIMITS[name];
  if (unit === "bytes") return formatBytes(value);
  return unit === "seconds" ? `${formatCount(value)} s` : formatCount(value);
}

/** "past the limit of 64 MB for a dependency file" */
export function pastLimit(name: LimitName): string {
  const [, unit, what] = LIMITS[name];
  return `past the limit of ${formatLimit(name)} ${unit === "count" ? "" : "for "}${what}`;
}

export function limitError(name: LimitName, subject: string): WheelwatchError {
  return new WheelwatchError("limit", `${subject} is ${pastLimit(name)}`);
}
