import type { RuleId } from "./rules.js";
import type { Sentence } from "./text.js";

export const SETTINGS_PATH = ".github/wheelwatch.yml";
/** The first of these files that exists is read. */
export const SETTINGS_PATHS = [SETTINGS_PATH, ".github/wheelwatch.yaml"];

export type FailLevel = "high" | "medium";

/** The environment for which wheels are chosen. */
export interface Target {
  /** "3.12", or "3.13t" for a free-threaded build. */
  readonly python: string;
  /** A platform tag, such as `manylinux_2_39_x86_64`, `macosx_14_0_arm64` or `win_amd64`. */
  readonly platform: string;
}

export const PYTHON_TARGET = /^[23]\.\d{1,2}t?$/;
export const PLATFORM_TAG = /^[a-z][a-z0-9_]{1,80}$/;

export const DEFAULT_TARGET: Target = { python: "3.13", platform: "manylinux_2_39_x86_64" };

/** Used in place of a rule id, to accept that some of a package's changed code could not be scanned. */
export const UNSCANNED = "unscanned";

export interface FindingIgnore {
  readonly rule: RuleId | typeof UNSCANNED;
  readonly package?: string | undefined;
  /** A version or a PEP 440 specifier, matched against the new release. */
  readonly version?: string | undefined;
  /** The dotted name that a line uses, or the name of a dependent package. */
  readonly name?: string | undefined;
  /** A glob over the file of a use, or else over the path in the release. */
  readonly path?: string | undefined;
  readonly reason: string;
  /** The last day on which the entry applied. Set only after it has expired. */
  readonly ended?: string | undefined;
}

export interface RepositorySettings {
  /** The file that the settings were read from. */
  readonly path: string;
  /** Globs over normalised names. */
  readonly ignorePackages: readonly string[];
  /** Globs over the repository's paths: dependency files there are not read, and source there is not searched. */
  readonly ignorePaths: readonly string[];
  readonly ignoreFindings: readonly FindingIgnore[];
  /** `attention`: start a comment only when something needs a look or could not be compared. */
  readonly comment: "always" | "attention";
  readonly target: Partial<Target>;
  readonly impact: boolean;
  /** Null when the check never fails. */
  readonly failOn: FailLevel | null;
  /** `fail-on` could not be read, so the check fails on any dependency change until the file is fixed. */
  readonly failOnUnreadable: boolean;
  /** A release younger than this many days is a high finding. 0 turns that off. */
  readonly minAgeDays: number;
  /** What is wrong with the file, as clauses in lower case. Each says what was left out because of it. */
  readonly mistakes: readonly Sentence[];
}

export const DEFAULT_SETTINGS: RepositorySettings = {
  path: SETTINGS_PATH,
  ignorePackages: [],
  ignorePaths: [],
  ignoreFindings: [],
  comment: "always",
  target: {},
  impact: true,
  failOn: null,
  failOnUnreadable: false,
  minAgeDays: 0,
  mistakes: [],
};

/** The settings for a file that cannot be read at all. It may set `fail-on`, and a typo must not turn that off. */
export function unreadableSettings(path: string, cause: Sentence): RepositorySettings {
  const mistakes = [`${cause}, so none of its settings apply`];
  return { ...DEFAULT_SETTINGS, path, failOn: "high", failOnUnreadable: true, mistakes };
}
