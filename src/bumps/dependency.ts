import type { LockedFile, OtherChange, PackageSource, Role } from "../model/bumps.js";
import type { Sentence } from "../model/text.js";
import type { PythonParser } from "../python/syntax/tree.js";

interface Entry {
  readonly line?: number | undefined;
  readonly marker?: string | undefined;
  readonly extras?: readonly string[] | undefined;
  readonly role?: Role | undefined;
  /** It stands in a group that is for development alone. */
  readonly development?: boolean | undefined;
  /** It goes into an environment of its own, such as a build's or a hook's, which the project's lock does not cover. */
  readonly isolated?: boolean | undefined;
  /** The names of the packages that it requires, where the file records a graph. */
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
  /** PEP 440 specifiers, of which a release must match one. */
  readonly admits: readonly string[];
}

/** Taken from a repository, a URL or a folder, and not from an index. */
export interface Direct extends Entry {
  readonly kind: "direct";
  readonly name: string | null;
  readonly why: OtherChange["why"];
  /** In pip's spelling, without credentials. */
  readonly address: string;
  readonly files: readonly LockedFile[];
}

/** An entry that names no release that we can tell. If it changes, the gate fails. */
export interface Unread extends Entry {
  readonly kind: "unread";
  readonly name: string | null;
  /** What is compared between the two versions of the file. It is never shown, since it may hold credentials. */
  readonly written: string;
  readonly why: Sentence;
  /**
   * The entry is malformed, which is reported even when it did not change. A variable or a computed list is not
   * malformed.
   */
  readonly malformed?: true;
}

export type Dependency = Pinned | Ranged | Direct | Unread;

/** A line that steers pip, in the order in which pip meets it. */
export type Directive =
  | { readonly kind: "include"; readonly target: string; readonly line?: number | undefined }
  | { readonly kind: "index" | "extra-index"; readonly url: string }
  | { readonly kind: "no-index" };

export interface Fault {
  /** `foreign`: plainly another kind of file, such as prose. `missing`: it is listed, and has no content. */
  readonly kind: "broken" | "foreign" | "limit" | "missing";
  readonly why: string;
  readonly line?: number | undefined;
}

/** Where a manifest sends the packages of its project. */
export interface IndexPolicy {
  /** For a package that is singled out, by name or by pattern. */
  readonly sourceOf: (name: string) => PackageSource | undefined;
  readonly otherwise?: PackageSource | undefined;
  /** The indexes that are declared, to tell quickly whether they changed. Empty when there are none. */
  readonly settings: string;
}

/** What one file says. Every format is read into this. */
export interface DependencyFile {
  readonly dependencies: readonly Dependency[];
  readonly directives?: readonly Directive[];
  readonly policy?: IndexPolicy;
  /** The supported Python versions, as a PEP 440 specifier. */
  readonly python?: string | undefined;
  /** The series that a `.python-version` names first. */
  readonly usualPython?: string | undefined;
  /** In a lock, the project itself and the members of its workspace, which are no dependencies. */
  readonly own?: ReadonlySet<string>;
  /** A manifest whose settings and lock serve the projects below it too. */
  readonly workspace?: boolean;
  /** In a lock, the packages that its entries cannot do without. */
  readonly required?: ReadonlySet<string>;
  /** A requirements file that a tool wrote. */
  readonly compiled?: boolean;
  /** Set when the file could not be read in full. The other fields then hold what could be. */
  readonly fault?: Fault | undefined;
}

/** The Python parser is loaded from disk, which is the caller's business. */
export type LoadPython = () => Promise<PythonParser>;

export interface Format {
  readonly kind: "requirements" | "manifest" | "lock";
  /** A file of this format can name requirements files, which are then read with it. */
  readonly hasIncludes?: true;
  matches(path: string): boolean;
  /** Every line of the text ends in a bare newline. Throws a `bad-file` or `limit` error, or sets `fault`. */
  parse(text: string, path: string, loadPython: LoadPython): DependencyFile | Promise<DependencyFile>;
}

/** Joins markers. An absent one holds always. */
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
