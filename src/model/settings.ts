import type { RuleId } from "./rules.js";

export const SETTINGS_PATH = ".github/wheelwatch.yml";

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

export interface FindingIgnore {
  readonly rule: RuleId;
  readonly package?: string | undefined;
  /** A version or a PEP 440 specifier, matched against the new release. */
  readonly version?: string | undefined;
  readonly reason: string;
}

export interface RepositorySettings {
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
  /** What is wrong with the file. The defaults apply when this is set. */
  readonly mistake?: string;
}

export const DEFAULT_SETTINGS: RepositorySettings = {
  ignorePackages: [],
  ignorePaths: [],
  ignoreFindings: [],
  comment: "always",
  target: {},
  impact: true,
  failOn: null,
};
