import type { ApiChange, Dependent, Deprecation, Edit, Impact } from "./api.js";
import type { Location, OtherChange, Role } from "./bumps.js";
import type { FileChange, FilePatch, FileSummary } from "./files.js";
import type { Finding, NotChecked } from "./finding.js";
import type { Target } from "./settings.js";
import type { ReleaseNote, SourceCheck } from "./source.js";
import type { Sentence } from "./text.js";

/** Everything that a renderer may show. Plain, read-only and serialisable. */
export interface Review {
  readonly packages: readonly PackageReview[];
  readonly ranges: readonly RangeReview[];
  readonly other: readonly OtherChange[];
  /** Findings that belong to no one package, such as a lock whose index changed. */
  readonly findings: readonly Finding[];
  /** Changed packages that the repository's settings leave out. */
  readonly ignored: readonly string[];
  readonly notChecked: readonly NotChecked[];
}

export interface RangeReview {
  readonly name: string;
  readonly from: string | null;
  readonly to: string | null;
  /** Which releases were compared for this range, or why none were: a clause in lower case. */
  readonly note: Sentence;
  readonly locations: readonly Location[];
}

/**
 * How well a release's bytes were checked. `verified`: read whole, and equal to the sha256 of the index or lock.
 * `declared`: read by ranges. `unverified`: read whole, with no hash to check against. `mismatched`: the hash differs.
 */
export type Trust = "verified" | "declared" | "unverified" | "mismatched";

export interface ReleaseInfo {
  readonly version: string;
  /** Null when no file was chosen. */
  readonly filename: string | null;
  readonly sha256?: string;
  readonly trust?: Trust;
  /** ISO 8601. */
  readonly uploaded?: string;
  /** The index that it came from, when that is not the default one. */
  readonly index?: string;
  /** Its address in a lock, when it was read from there because the index no longer lists it. */
  readonly lockedUrl?: string;
}

export interface MetadataChange {
  readonly field: string;
  readonly from: string | null;
  readonly to: string | null;
}

/** A summary of a newly added package. */
export interface Profile {
  readonly files: number;
  readonly size: number;
  readonly importNames: readonly string[];
  /** The names of the packages that it requires without any extra. */
  readonly dependencies: readonly string[];
  readonly license: string | null;
}

export interface Advisory {
  readonly id: string;
  readonly aliases: readonly string[];
  readonly summary: string;
  /** Whether the update fixes the advisory, introduces it, or leaves it in place. */
  readonly effect: "fixed" | "introduced" | "remains";
  readonly malware: boolean;
}

export interface IgnoredFinding extends Finding {
  /** The reason given in the repository's settings. */
  readonly reason: string;
}

export interface PackageReview {
  readonly name: string;
  readonly from: ReleaseInfo | null;
  readonly to: ReleaseInfo | null;
  /** `failed`: nothing was compared, and the first of `notChecked` says why. An `added` package has a profile. */
  readonly outcome: "compared" | "added" | "removed" | "failed";
  readonly downgrade: boolean;
  readonly role?: Role;
  /** Every file that pins it does so for development alone. */
  readonly development?: true;
  /** The pinned packages that require it. */
  readonly requiredBy: readonly string[];
  readonly locations: readonly Location[];
  /** It came from an index that is not open to everyone. */
  readonly private: boolean;
  /** Its paths, text and names are left out, since the repository is public and the package is not. Counts remain. */
  readonly withheld: boolean;
  /** The user asked for certain paths only, and none of the package's changed files matches them. */
  readonly unmatched?: true;
  /** How the releases and files were chosen, where that is not obvious. Whole sentences. */
  readonly notes: readonly Sentence[];
  /** The Python and platform that the files were chosen for. Absent when there was no choice. */
  readonly target?: Target;

  readonly files: readonly FileChange[];
  readonly summary: FileSummary;
  /** In git's order. Empty unless the caller asked for patches. */
  readonly patches: readonly FilePatch[];
  readonly profile?: Profile;
  readonly metadata: readonly MetadataChange[];
  readonly api: readonly ApiChange[];
  readonly impact: readonly Impact[];
  /** Likely uses whose object could not be traced, or whose removal cannot be proved. */
  readonly possibleImpact: readonly Impact[];
  readonly deprecated: readonly Deprecation[];
  readonly dependents: readonly Dependent[];
  /** What `wheelwatch fix` would do, in the order of the files and their lines. */
  readonly edits: readonly Edit[];
  /** Absent when the repository was not searched. */
  readonly search?: {
    /** How many Python files were read. */
    readonly files: number;
    /** How many of them import the package. */
    readonly importers?: number;
    /** The package's modules that they import or take names from, as dotted names. */
    readonly modules: readonly string[];
  };
  /** Absent when no source was asked for. */
  readonly source?: SourceCheck;
  /** The notes of each version after the old one, up to and including the new one. */
  readonly releaseNotes: readonly ReleaseNote[];
  /** The changelog that the package's metadata names. */
  readonly changelogUrl?: string;
  /** The old release names the same changelog, so a report may link to it. */
  readonly isChangelogKnown?: boolean;
  /** The most severe first. */
  readonly findings: readonly Finding[];
  readonly ignoredFindings: readonly IgnoredFinding[];
  readonly advisories: readonly Advisory[];
  readonly notChecked: readonly NotChecked[];
}

/** The costly parts of a review. Whatever is not asked for is not computed. */
export interface Parts {
  readonly patches: boolean;
  /** The unchanged lines around the patches' hunks, which only the diff page shows. */
  readonly context?: boolean;
  /** Metadata, API, impact, findings and advisories. */
  readonly analysis: boolean;
}

/** Who a review is for. It decides which indexes may be asked, and what may be shown of a private package. */
export type Audience =
  /** A person at a terminal, who may use every index that they have set up. */
  | { readonly kind: "local" }
  | { readonly kind: "repository"; readonly fullName: string; readonly public: boolean }
  /** The holder of a signed link, whose access was checked when it was signed. */
  | { readonly kind: "link" };
