import type { FileStatus } from "./files.js";

/** Where an installer puts a member. `source` is the part of an sdist that is not installed. */
export type Destination = "site-packages" | "scripts" | "headers" | "data" | "metadata" | "source";

export interface Member {
  /** As the archive spells it. */
  readonly path: string;
  readonly destination: Destination;
  /** The normalised path below its destination, such as `pkg/mod.py`, whichever archive folder it arrives through. */
  readonly installPath: string;
  readonly size: number;
  /** The Unix mode has an execute bit. */
  readonly executable: boolean;
  /** The whole content; null when it is past the `memberBytes` limit, or a ranged read did not fetch it. */
  read(): Uint8Array | null;
  /** The first few kilobytes, at any size; null when a ranged read did not fetch them. */
  head(): Uint8Array | null;
  /** Null when a ranged read did not fetch it. Past `memberBytes`, only a changed member has one, and only sha256. */
  digest(algorithm: string): Uint8Array | null;
  /** Whether the content is equal. Where either side was not fetched, the archives' word is taken. */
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
  /** Files only. Of two with one name the last stands, as in pip. */
  readonly members: readonly Member[];
  readonly faults: readonly ArchiveFault[];
  /** Read by ranges, so some members have no content. */
  readonly partial: boolean;
}

/** A member and its counterpart. `renamed` is told by content; one that moved with a versioned folder keeps its status. */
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
