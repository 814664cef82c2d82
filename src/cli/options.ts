import { InvalidArgumentError, Option } from "commander";
import type { Parts } from "../model/review.js";
import {
  DEFAULT_TARGET,
  type FailLevel,
  PLATFORM_TAG,
  PYTHON_TARGET,
  type RepositorySettings,
  type Target,
} from "../model/settings.js";

const FORMATS = ["text", "markdown", "json", "html", "diff", "patch"] as const;

export type Format = (typeof FORMATS)[number];

export interface ReportOptions extends Partial<Target> {
  readonly format: Format;
  readonly path?: readonly string[];
  readonly indexUrl?: string;
  readonly failOn?: FailLevel;
}

export interface Revisions {
  readonly base?: string;
  readonly head?: string;
}

export interface FixOptions extends Omit<ReportOptions, "format">, Pick<Revisions, "base"> {
  readonly dryRun?: boolean;
}

export function formatOption(formats: readonly Format[] = FORMATS): Option {
  return new Option("--format <format>", "what to print").choices(formats).default("text");
}

export function reportOptions(): Option[] {
  return [formatOption(), pathOption("show"), ...reviewOptions()];
}

export function fixOptions(): Option[] {
  const dryRun = new Option("--dry-run", "print a patch, and change no file");
  return [baseOption(), dryRun, pathOption("edit"), ...reviewOptions()];
}

function pathOption(verb: string): Option {
  return new Option("--path <glob>", `${verb} only matching files; repeatable`).argParser(
    (glob, earlier: string[] | undefined) => [...(earlier ?? []), glob],
  );
}

function reviewOptions(): Option[] {
  return [
    new Option("--index-url <url>", "the default index (default: WHEELWATCH_INDEX_URL, else PyPI)"),
    new Option(
      "--python <version>",
      `choose wheels for this Python (default: the project's, else ${DEFAULT_TARGET.python})`,
    ).argParser(matching(PYTHON_TARGET, "Give a version such as 3.12, or 3.13t for a free-threaded build.")),
    new Option("--platform <tag>", `choose wheels for this platform (default: ${DEFAULT_TARGET.platform})`).argParser(
      matching(PLATFORM_TAG, "Give a platform tag such as manylinux_2_28_aarch64, macosx_14_0_arm64 or win_amd64."),
    ),
    new Option("--fail-on <severity>", "exit 1 on such a finding, or on a package that could not be compared").choices([
      "high",
      "medium",
    ]),
  ];
}

export function revisionOptions(): Option[] {
  return [baseOption(), new Option("--head <rev>", "compare up to this (default: the working tree)")];
}

function baseOption(): Option {
  return new Option("--base <rev>", "compare from the merge base with this (default: the default branch)");
}

function matching(pattern: RegExp, remedy: string): (value: string) => string {
  return (value) => {
    if (!pattern.test(value)) throw new InvalidArgumentError(remedy);
    return value;
  };
}

/** The parts of a review that the format shows, or that `--fail-on` needs. */
export function partsFor({ format, failOn }: ReportOptions): Parts {
  const isDiffAlone = format === "diff" || format === "patch";
  return { patches: format !== "json", context: format === "html", analysis: !isDiffAlone || failOn !== undefined };
}

/** A flag wins over the repository's settings. */
export function targetFor(options: Partial<Target>, settings: Partial<Target> = {}): Partial<Target> {
  return { python: options.python ?? settings.python, platform: options.platform ?? settings.platform };
}

/** The settings for one run. A package that is asked for by name is shown, even if the settings ignore it. */
export function settingsFor(
  options: Partial<Target>,
  settings: RepositorySettings,
  hasNames = false,
): RepositorySettings {
  return { ...settings, target: targetFor(options, settings.target), ...(hasNames && { ignorePackages: [] }) };
}
