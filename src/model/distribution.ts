import type { FileStatus } from "./files.js";

/** Where an installer puts a member. `source` is the part of an sdist that is not installed. */
export type Destination = "site-packages" | "scripts" | "headers" | "data" | "metadata" | "source";

export interface Member {
  /** The path exactly as it is written in the archive. */
  readonly path: string;
  readonly destination: Destination;
  /** The normalised path below its destination, such as `pkg/mod.py`, whichever folder of the archive it is in. */
  readonly installPath: string;
  readonly size: number;
  /** The Unix mode has an execute bit. */
  readonly executable: boolean;
  /** The whole content; null when it is past the `memberBytes` limit, or a ranged read did not fetch it. */
  read(): Uint8Array | null;
  /** The first few kilobytes, however large the member is; null when a ranged read did not fetch them. */
  head(): Uint8Array | null;
  /**
   * Null when a ranged read did not fetch the member. Past the `memberBytes` limit, only sha256 is available, and only
   * for a changed member.
   */
  digest(algorithm: string): Uint8Array | null;
  /** Whether the content is equal. If either side was not fetched, this trusts what the archives declare about it. */
  sameAs(other: Member): boolean;
}

export function placeKey({ destination, installPath }: Pick<Member, "destination" | "installPath">): string {
  return `${destination}/${installPath}`;
}

/** A way in which an archive misleads its reader. */
export interface ArchiveFault {
  readonly kind: "duplicate-member" | "escaping-path" | "header-mismatch" | "hidden-entries";
  readonly path?: string;
  /** A clause in lower case that holds none of the archive's own text. */
  readonly detail: string;
}

/** An opened wheel or sdist. */
export interface Distribution {
  readonly kind: "wheel" | "sdist";
  readonly filename: string;
  /** Normalised. */
  readonly name: string;
  readonly version: string;
  /** Files only. When two entries have the same name, the last one wins, as in pip. */
  readonly members: readonly Member[];
  readonly faults: readonly ArchiveFault[];
  /** Read by ranges, so some members have no content. */
  readonly partial: boolean;
}

/**
 * A member and its counterpart in the other release. Renames are detected by content. A member does not count as
 * renamed just because the version in its folder's name changed.
 */
export interface MemberPair {
  readonly status: FileStatus | "unchanged";
  readonly old: Member | null;
  readonly new: Member | null;
  readonly similarity?: number;
}

/** Two releases, with every member of each in exactly one pair. An added package has no old release. */
export interface Update {
  readonly old: Distribution | null;
  readonly new: Distribution;
  readonly pairs: readonly MemberPair[];
}
