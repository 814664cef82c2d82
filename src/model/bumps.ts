import type { NotChecked } from "./finding.js";
import type { Sentence } from "./text.js";

/** Where a dependency is written: at the head, or at the base when it is removed. */
export interface Location {
  readonly file: string;
  readonly line?: number;
}

/** Where a dependency file says that a package comes from. URLs are as written, with any credentials removed. */
export type PackageSource =
  /** The file names no index, or names PyPI. Extra indexes do not restrict the package to any one index. */
  | { readonly kind: "default"; readonly extraIndexes: readonly string[] }
  /** Restricted to one index. `url` may not be a usable URL: it can be a folder, a variable, or `--no-index`. */
  | { readonly kind: "index"; readonly url: string };

export const DEFAULT_SOURCE: PackageSource = { kind: "default", extraIndexes: [] };

/** A file that a lock accepts. A bare `--hash` has neither name nor address. */
export interface LockedFile {
  readonly filename?: string;
  readonly url?: string;
  readonly size?: number;
  /** Lower-case hex by algorithm; may be empty. */
  readonly hashes: Readonly<Record<string, string>>;
}

export interface Pin {
  readonly version: string;
  readonly source: PackageSource;
  readonly files: readonly LockedFile[];
}

/** Where a changed dependency is declared at the head commit, with the context that compatibility checks need. */
export interface Site extends Location {
  /** The dependency's own environment marker. */
  readonly marker?: string;
  readonly extras: readonly string[];
  /** The file, or the group in it, is for development alone. */
  readonly development?: true;
  /** The Python versions that the nearest project supports, as a PEP 440 specifier, and the file that says so. */
  readonly python?: { readonly specifier: string; readonly file: string };
  /** The Python series that the nearest `.python-version` names first, such as "3.12". */
  readonly usualPython?: string;
  /** The exact pins of the same file, by name. Sites of one file share one map. */
  readonly neighbours: ReadonlyMap<string, readonly SiblingPin[]>;
}

export interface SiblingPin {
  readonly version: string;
  readonly marker?: string;
  /** The pin, which says where to fetch the package. */
  readonly pin: Pin;
  /** The normalised names of what it requires. Absent when the file records no graph. */
  readonly requires?: readonly string[];
}

export type Role = "direct" | "transitive";

/** An exact pin that was changed, added or removed. The same update has a separate entry for each source. */
export interface PinChange {
  readonly name: string;
  readonly from: Pin | null;
  readonly to: Pin | null;
  /** Absent when the files do not say. */
  readonly role?: Role;
  /** Every site is in a group or file that is for development alone. */
  readonly development?: true;
  readonly sites: readonly Site[];
}

export interface RangeChange {
  readonly name: string;
  /** As written; "" for a bare name, null for an absent side. */
  readonly from: string | null;
  readonly to: string | null;
  /** Both ranges as PEP 440 specifiers, with Poetry's `^` and `~` expanded. A release need match only one of them. */
  readonly admits: { readonly from: readonly string[] | null; readonly to: readonly string[] | null };
  readonly source: PackageSource;
  /** Set when the old range was tied to another index than the new one is. */
  readonly oldSource?: PackageSource;
  /** A lock or compiled file of the same project pins the package, so the range decides nothing that is installed. */
  readonly locked: boolean;
  readonly sites: readonly Site[];
}

/** A git, URL or path requirement that changed. It is listed, not compared. */
export interface OtherChange {
  readonly name: string | null;
  readonly why: "git" | "url" | "path";
  /** The URL or path, with any credentials removed. */
  readonly from: string | null;
  readonly to: string | null;
  /** A github.com page, when both sides are commits of one repository there. */
  readonly compareUrl?: string;
  readonly locations: readonly Location[];
}

/** One kind of change to the indexes or the files that pins accept, however many packages it touches. */
export interface Repin {
  /** `hash`: a known file has another hash. `file`: more files or hashes are accepted. */
  readonly kind: "index" | "hash" | "file" | "url";
  readonly names: readonly string[];
  /** What happened, as a whole sentence. */
  readonly message: Sentence;
  readonly locations: readonly Location[];
  /** The pins have lost their hashes. */
  readonly unhashed?: true;
  /** The pins that accept more files at the same version, each from its old files to its new ones. */
  readonly widened?: readonly PinChange[];
}

export interface Bumps {
  readonly changes: readonly PinChange[];
  readonly ranges: readonly RangeChange[];
  readonly other: readonly OtherChange[];
  readonly repins: readonly Repin[];
  readonly notChecked: readonly NotChecked[];
}
