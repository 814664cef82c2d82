import { type Destination, type Member, placeKey } from "../model/distribution.js";
import type { ArchiveFile, Content } from "./content.js";
import type { InstallLocation } from "./wheel-layout.js";
import { ZipContent } from "./zip-content.js";

export class ArchiveMember implements Member {
  readonly path: string;
  readonly destination: Destination;
  readonly installPath: string;
  readonly size: number;
  readonly executable: boolean;
  content: Content;
  /**
   * The member's hash in RECORD. It is set only for a ranged read, where the content may not be available to compare.
   */
  recordedHash: string | undefined;

  constructor({ path, executable, content }: ArchiveFile, { destination, installPath }: InstallLocation) {
    this.path = path;
    this.destination = destination;
    this.installPath = installPath;
    this.size = content.size;
    this.executable = executable;
    this.content = content;
  }

  read(): Uint8Array | null {
    return this.content.read();
  }

  head(): Uint8Array | null {
    return this.content.head();
  }

  digest(algorithm: string): Uint8Array | null {
    return this.content.digest(algorithm);
  }

  sameAs(other: Member): boolean {
    if (this.size !== other.size) return false;
    if (other instanceof ArchiveMember && this.content instanceof ZipContent && other.content instanceof ZipContent) {
      const [ours, theirs] = [this.content, other.content];
      if (ours === theirs) return true;
      if (ours.entry.crc !== theirs.entry.crc) return false;
      if (!ours.fetched || !theirs.fetched) {
        return !this.recordedHash || !other.recordedHash || this.recordedHash === other.recordedHash;
      }
      if (ours.hasSameCompressedBytes(theirs)) return true;
    }
    // A CRC is easily forged, so only the bytes prove a member unchanged.
    return areEqual(this.read() ?? this.digest("sha256"), other.read() ?? other.digest("sha256"));
  }
}

function areEqual(a: Uint8Array | null, b: Uint8Array | null): boolean {
  return a !== null && b !== null && Buffer.compare(a, b) === 0;
}

/** Pairs each member of `side` with the member that `other` installs at the same path. */
export function withCounterparts(
  side: readonly ArchiveMember[],
  other: readonly ArchiveMember[],
): [ArchiveMember, ArchiveMember | undefined][] {
  const byPlace = new Map(other.map((member) => [placeKey(member), member]));
  return side.map((member) => [member, byPlace.get(placeKey(member))]);
}
