import type { PackageSource, Pin } from "../model/bumps.js";
import type { Finding, NotChecked } from "../model/finding.js";
import type { Fields } from "../model/json.js";
import type { Advisory, MetadataChange, Trust } from "../model/review.js";
import type { Target } from "../model/settings.js";
import type { Sentence } from "../model/text.js";

/** The indexes and the advisory service, as one audience may use them. Failures are `WheelwatchError`s. */
export interface Catalog {
  /** Chooses the files to compare, and says what the index states about them today. */
  resolve(request: ResolveRequest): Promise<Resolution>;
  /** Picks the old and the new release to compare when a version range changes. */
  releasesFor(request: RangeRequest): Promise<RangeReleases>;
  /** The wheel that an installer would pick for one pin. This fetches one page from each index, and has no findings. */
  wheelFor(request: PinRequest): Promise<PinnedWheel>;
  /** The later versions that the target's Python can install, oldest first, without yanked ones or pre-releases. */
  versionsAfter(request: VersionsRequest): Promise<string[]>;
  /** The wheel's METADATA, where the index serves it beside the wheel and it matches its hash; otherwise null. */
  coreMetadata(file: RemoteFile): Promise<string | null>;
  /** The file's attestations, as the index's JSON. Null when it lists none. */
  provenance(file: RemoteFile): Promise<Fields | null>;
  /**
   * A cache key for this package's indexes, computed without a request. All callers allowed to use them get the same
   * key.
   */
  scopeOf(name: string, source: PackageSource): string;
  /** The whole file on disk, from the cache when it is there. A file that fails its hash is still returned. */
  download(file: RemoteFile): Promise<Download>;
  /**
   * Opens the file for HTTP range requests. If this gives null, or a `read` rejects, the caller should download the
   * whole file.
   */
  openRanges(file: RemoteFile): Promise<RangeReader | null>;
  /**
   * Findings for new dependencies that were first published only days ago. Only the index that `parent` came from is
   * asked.
   */
  checkNewDependencies(parent: RemoteFile, names: readonly string[]): Promise<Observations>;
  /** Looks up all the questions in one batch, and answers in order. An outage is reported in each `notChecked`. */
  advisories(questions: readonly AdvisoryQuestion[]): Promise<AdvisoryAnswer[]>;
}

export interface Observations {
  readonly findings: readonly Finding[];
  readonly notChecked: readonly NotChecked[];
}

export interface ResolveRequest {
  readonly name: string;
  /** Null for an added package. */
  readonly from: Pin | null;
  readonly to: Pin;
  readonly target: Target;
  /** Use exactly these files, instead of choosing the best ones. */
  readonly filenames?: { readonly from: string | null; readonly to: string };
}

export interface PinRequest {
  readonly name: string;
  readonly pin: Pin;
  readonly target: Target;
  /** The caller caches its own result, so the project's page need not be cached. */
  readonly isOneOff?: boolean;
}

export interface PinnedWheel {
  /** The target's wheel, or the closest match if it has none. Null when the release has only an sdist. */
  readonly file: RemoteFile | null;
  /** The name belongs to an index that is not open to everyone. */
  readonly private: boolean;
}

export interface VersionsRequest {
  readonly name: string;
  /** Null asks for every version. */
  readonly version: string | null;
  readonly source: PackageSource;
  readonly target: Target;
}

export type Resolution = Observations & {
  /** The name belongs to an index that is not open to everyone, or to one that we may not ask. */
  readonly private: boolean;
} & (
    | {
        readonly outcome: "resolved";
        readonly from: RemoteFile | null;
        readonly to: RemoteFile;
        /** How the files were chosen, where that is not obvious. */
        readonly notes: readonly Sentence[];
        /** A release has several wheels, so another target might get other files. */
        readonly hasChoice: boolean;
        /** Platforms and Python versions that lost their wheel. */
        readonly metadata: readonly MetadataChange[];
      }
    /** The first entry of `notChecked` says why it failed. There may still be findings, such as `quarantined`. */
    | {
        readonly outcome: "failed";
        /** The default index lists the project, so its name is no secret. */
        readonly isOnDefaultIndex: boolean;
      }
  );

export interface RemoteFile {
  readonly filename: string;
  readonly version: string;
  readonly url: string;
  /** The index no longer lists the release, so `url` is the lock's. */
  readonly unlisted?: true;
  readonly size?: number;
  readonly uploaded?: string;
  /** Set when the index or the lock states a sha256, and every hash that they state for the file is that one. */
  readonly sha256?: string;
  /** The index, without credentials, when it is not the default one. */
  readonly index?: string;
  /** Set when the index serves the wheel's METADATA beside it (PEP 658). */
  readonly coreMetadata?: { readonly sha256: string | undefined };
  /** The address of its attestations (PEP 740), when the index lists any. */
  readonly provenance?: string;
  /** Part of every cache key, so that a cached file is served only to those who may read its index. */
  readonly scope: string;
  /** The normalised name of its project. */
  readonly project: string;
  /** What a download is checked against. */
  readonly stated: readonly StatedHash[];
}

/**
 * The file is accepted when it matches any one digest, since a requirements file lists the hashes of all a release's
 * files.
 */
export interface StatedHash {
  readonly by: "index" | "lock";
  readonly digests: readonly { readonly algorithm: string; readonly hex: string }[];
}

export interface Download {
  readonly path: string;
  /** The hash of the bytes on disk. */
  readonly sha256: string;
  readonly trust: Exclude<Trust, "declared">;
  /** `hash-mismatch`, against the index or the lock. */
  readonly findings: readonly Finding[];
}

export interface RangeReader {
  readonly size: number;
  /** One request, for the bytes from `start` up to but not including `end`. */
  read(start: number, end: number): Promise<Uint8Array>;
}

interface RangeRequest {
  readonly name: string;
  readonly from: readonly string[] | null;
  readonly to: readonly string[];
  readonly source: PackageSource;
}

export interface RangeReleases {
  /** Null when no two releases show the change. */
  readonly versions: { readonly from: string | null; readonly to: string } | null;
  /** How they were chosen, or why none were: a clause in lower case. */
  readonly note: Sentence;
}

export interface AdvisoryQuestion {
  readonly name: string;
  readonly from: string | null;
  readonly to: string;
}

export interface AdvisoryAnswer extends Observations {
  readonly advisories: readonly Advisory[];
}
