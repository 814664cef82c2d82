/** A project's page of the simple API, the same whichever format it came in. */
export interface Page {
  /** Absent means 1.0. */
  readonly apiVersion: string | undefined;
  /** The base URL for the page's links, which may itself be relative to the page. */
  readonly base: string | undefined;
  readonly status: string | undefined;
  readonly statusReason: string | undefined;
  /** May include versions that have no files. */
  readonly versions: readonly string[];
  readonly files: readonly PageFile[];
}

export interface PageFile {
  readonly filename: string;
  readonly link: string;
  /** Lower-case hex by algorithm. */
  readonly hashes: Hashes;
  readonly size: number | undefined;
  /** Milliseconds since the epoch. */
  readonly uploaded: number | undefined;
  /** Set when the file is yanked: the reason, which may be empty. */
  readonly yanked: string | undefined;
  readonly requiresPython?: string | undefined;
  /** Set when the index serves the wheel's METADATA beside it (PEP 658). There may be no hashes. */
  readonly coreMetadata?: Hashes | undefined;
  /** The link to the file's attestations (PEP 740). */
  readonly provenance: string | undefined;
}

/** The hash algorithms that both pip and Wheelwatch support, in order of preference. */
export const ALGORITHMS = ["sha256", "sha512", "sha384", "sha224", "sha1", "md5"] as const;

export type Algorithm = (typeof ALGORITHMS)[number];

export type Hashes = Partial<Readonly<Record<Algorithm, string>>>;

export function hashesOf(digestFor: (algorithm: Algorithm) => unknown): Hashes {
  const hashes: Partial<Record<Algorithm, string>> = {};
  for (const algorithm of ALGORITHMS) {
    const digest = digestFor(algorithm);
    if (typeof digest === "string" && digest.trim() !== "") hashes[algorithm] = digest.trim().toLowerCase();
  }
  return hashes;
}

/** The last segment of a link's path, decoded. */
export function filenameIn(link: string): string {
  const [path = ""] = link.split(/[?#]/, 1);
  const segment = path.slice(path.lastIndexOf("/") + 1);
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

export function sizeOf(value: unknown): number | undefined {
  const size = typeof value === "string" ? Number(value) : value;
  return typeof size === "number" && Number.isSafeInteger(size) && size > 0 ? size : undefined;
}

/** A time with no zone is in UTC, as the specification has it. */
export function timeOf(value: unknown): number | undefined {
  const parts =
    typeof value === "string" && /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.\d+)?(Z|[+-]\d\d:?\d\d)?$/i.exec(value);
  const time = parts ? Date.parse(`${parts[1]}T${parts[2]}${parts[3] ?? "Z"}`) : NaN;
  // Servers that do not know a time send the epoch.
  return time > 0 ? time : undefined;
}
