import type { LockedFile, OtherChange, PackageSource, Role } from "../model/bumps.js";
import type { Sentence } from "../model/text.js";
import type { PythonParser } from "../python/syntax/tree.js";

interface Entry {
  readonly line?: number | undefined;
  readonly marker?: string | undefined;
  readonly extras?: readonly string[] | undefined;
  readonly role?: Role | undefined;
  /** The entry is in a group that is only for development. */
  readonly development?: boolean | undefined;
  /**
   * The package is installed in a separate environment, such as a build's or a hook's, which the lock does not cover.
   */
  readonly isolated?: boolean | undefined;
  /** The names of the packages that this one requires, if the file records a dependency graph. */
  readonly requires?: readonly string[] | undefined;
  /** Set when the entry itself says where the package comes from. */
  readonly source?: PackageSource | undefined;
}

export interface Pinned extends Entry {
  readonly kind: "pin";
  readonly name: string;
  readonly version: string;
  readonly files: readonly LockedFile[];
}

export interface Ranged extends Entry {
  readonly kind: "range";
  readonly name: string;
  readonly written: string;
  /** PEP 440 specifiers. A release is allowed if it matches any one of them. */
  readonly admits: readonly string[];
}

/** A dependency that is installed from a repository, a URL or a folder instead of an index. */
export interface DirectReference extends Entry {
  readonly kind: "direct";
  readonly name: string | null;
  readonly why: OtherChange["why"];
  /** In pip's syntax, without credentials. */
  readonly address: string;
  readonly files: readonly LockedFile[];
}

/** An entry whose release cannot be determined. If it changes, the gate fails. */
export interface Unread extends Entry {
  readonly kind: "unread";
  readonly name: string | null;
  /** The text that is compared to detect a change. It is never shown, since it may contain credentials. */
  readonly written: string;
  readonly why: Sentence;
  /**
   * The entry is malformed, which is reported even when it did not change. A variable or a computed list is not
   * malformed.
   */
  readonly malformed?: true;
}

export type Dependency = Pinned | Ranged | DirectReference | Unread;

/** An include or an index option for pip. A file's directives are kept in the order in which pip reads them. */
export type Directive =
  | { readonly kind: "include"; readonly target: string; readonly line?: number | undefined }
  | { readonly kind: "index" | "extra-index"; readonly url: string }
  | { readonly kind: "no-index" };

export interface Fault {
  /**
   * `foreign` means clearly another kind of file, such as prose. `missing` means listed, but with no content to read.
   */
  readonly kind: "broken" | "foreign" | "limit" | "missing";
  readonly why: string;
  readonly line?: number | undefined;
}

/** The indexes that a manifest configures for its project's packages. */
export interface IndexPolicy {
  /** The source that is assigned to this particular package, by name or by pattern. */
  readonly sourceOf: (name: string) => PackageSource | undefined;
  readonly otherwise?: PackageSource | undefined;
  /** The declared indexes as one string, to tell quickly whether they changed. Empty when there are none. */
  readonly settings: string;
}

/** The parsed content of a dependency file, which has the same shape for every format. */
export interface DependencyFile {
  readonly dependencies: readonly Dependency[];
  readonly directives?: readonly Directive[];
  readonly policy?: IndexPolicy;
  /** The supported Python versions, as a PEP 440 specifier. */
  readonly python?: string | undefined;
  /** The first Python version in a `.python-version` file, as major.minor. */
  readonly usualPython?: string | undefined;
  /** In a lock, the project itself and the members of its workspace, which do not count as dependencies. */
  readonly own?: ReadonlySet<string>;
  /** Whether this manifest is a workspace root, whose settings and lock also apply to the projects below it. */
  readonly workspace?: boolean;
  /** In a lock, the packages that must be present because its entries refer to them. */
  readonly required?: ReadonlySet<string>;
  /** Whether this is a requirements file that a tool such as pip-compile generated. */
  readonly compiled?: boolean;
  /** Set when the file could not be read in full. The other fields then hold the part that was read. */
  readonly fault?: Fault | undefined;
}

/** The caller supplies the Python parser, since loading it reads the disk. */
export type LoadPython = () => Promise<PythonParser>;

export interface Format {
  readonly kind: "requirements" | "manifest" | "lock";
  /** A file of this format can name requirements files, which are then read with it. */
  readonly hasIncludes?: true;
  matches(path: string): boolean;
  /** `text` must use `\n` line endings. For a bad file, this throws a `bad-file` or `limit` error, or sets `fault`. */
  parse(text: string, path: string, loadPython: LoadPython): DependencyFile | Promise<DependencyFile>;
}

/** Joins markers with `or`. An undefined marker is always true, so it makes the result undefined. */
export function anyMarker(markers: readonly (string | undefined)[]): string | undefined {
  return markers.includes(undefined) ? undefined : joinMarkers(markers, "or");
}

export function everyMarker(markers: readonly (string | undefined)[]): string | undefined {
  return joinMarkers(markers, "and");
}

function joinMarkers(markers: readonly (string | undefined)[], word: string): string | undefined {
  const distinct = [...new Set(markers)].filter(Boolean);
  return distinct.length > 1 ? distinct.map((marker) => `(${marker})`).join(` ${word} `) : distinct[0];
}
