import type { LockedFile } from "../../model/bumps.js";
import type { StatedHash } from "../catalog.js";
import { ALGORITHMS, type Algorithm, filenameIn, type Hashes, hashesOf, type PageFile } from "../simple/page.js";

export interface LockEntry {
  readonly filename: string;
  readonly url: string | undefined;
  readonly size: number | undefined;
  readonly hashes: Hashes;
}

type Digest = StatedHash["digests"][number];

/** The files that a pin accepts: some by name, some by a bare hash. */
export class Lock {
  /** By file name in lower case. */
  readonly #named = new Map<string, LockEntry[]>();
  readonly #bare = new Map<string, Digest>();

  constructor(files: readonly LockedFile[]) {
    for (const { filename: given, url, size, hashes: stated } of files) {
      const filename = given ?? (url === undefined ? "" : filenameIn(url));
      const hashes = hashesOf((algorithm) => stated[algorithm]);
      if (filename === "") {
        for (const digest of digestsOf(hashes)) this.#bare.set(keyOf(digest), digest);
        continue;
      }
      const entries = this.#named.get(filename.toLowerCase()) ?? [];
      entries.push({ filename, url, size, hashes });
      this.#named.set(filename.toLowerCase(), entries);
    }
  }

  get entries(): LockEntry[] {
    return [...this.#named.values()].flat();
  }

  entriesFor(filename: string): readonly LockEntry[] {
    return this.#named.get(filename.toLowerCase()) ?? [];
  }

  accepts(file: PageFile): boolean {
    return (
      this.entriesFor(file.filename).length > 0 ||
      digestsOf(file.hashes).some((digest) => this.#bare.has(keyOf(digest)))
    );
  }

  /** Whether the lock has a hash with no file name that matches none of these files, going by the index's hashes. */
  hasStrayHash(files: readonly PageFile[]): boolean {
    const known = new Set(files.flatMap(({ hashes }) => digestsOf(hashes).map(keyOf)));
    return [...this.#bare.keys()].some((key) => !known.has(key));
  }

  /** The hashes that the index and this lock expect of a file. */
  statedFor(file: PageFile): StatedHash[] {
    const fromIndex = digestsOf(file.hashes).slice(0, 1);
    const named = this.entriesFor(file.filename).flatMap(({ hashes }) => digestsOf(hashes).slice(0, 1));
    // Several locks may pin the same release, and the file must match each of them.
    const fromLock =
      named.length > 0
        ? [...new Map(named.map((digest) => [keyOf(digest), [digest]])).values()]
        : [this.#bareFor(file)];
    const stated: StatedHash[] = [
      { by: "index", digests: fromIndex },
      ...fromLock.map((digests) => ({ by: "lock" as const, digests })),
    ];
    return stated.filter(({ digests }) => digests.length > 0);
  }

  #bareFor(file: PageFile): Digest[] {
    const own = digestsOf(file.hashes).find((digest) => this.#bare.has(keyOf(digest)));
    return own ? [own] : [...this.#bare.values()];
  }
}

/** Whether two sets of hashes have different digests for the same algorithm. */
export function disagree(a: Hashes, b: Hashes): boolean {
  return ALGORITHMS.some((algorithm) => a[algorithm] && b[algorithm] && a[algorithm] !== b[algorithm]);
}

function digestsOf(hashes: Hashes): { algorithm: Algorithm; hex: string }[] {
  return ALGORITHMS.flatMap((algorithm) => {
    const hex = hashes[algorithm];
    return hex === undefined ? [] : [{ algorithm, hex }];
  });
}

function keyOf({ algorithm, hex }: Digest): string {
  return `${algorithm}:${hex}`;
}
