export type ApiChangeKind =
  /** A name or module was removed. Its members are not listed separately. */
  | "removed"
  | "base-removed"
  | "parameter-removed"
  | "parameter-moved"
  | "parameter-required"
  | "parameter-keyword-only"
  | "parameter-positional-only";

/** The ways in which a line can break. Those after `ApiChangeKind` show only where the API is used. */
export type ImpactKind =
  | ApiChangeKind
  /** The attribute is assigned, and is now a property without a setter. */
  | "read-only"
  /** The function's return value has a different type or shape. */
  | "return-changed"
  /** The base class now calls the override with arguments that it cannot take. */
  | "override-mismatch"
  /** The base class no longer calls the override. */
  | "override-unused";

/** What the wheels say about how to fix a break. */
export interface Remedy {
  /** The package's own words. */
  readonly advice?: string;
  /** A dotted name, or a keyword when a parameter broke. */
  readonly replacement?: string;
  /** The parameters in their brackets, as in `(cert, verify)`. */
  readonly signature?: { readonly from: string; readonly to: string };
}

/** The location of a definition in a wheel. */
export interface Definition {
  readonly path: string;
  readonly line: number;
}

/** `path` and `line` locate the definition in the old release. */
export interface ApiChange extends Remedy, Partial<Definition> {
  readonly kind: ApiChangeKind;
  /** A dotted path as users import it. */
  readonly name: string;
  readonly parameter?: string;
  /** The base class that a `base-removed` class lost. */
  readonly base?: string;
  /** Set when the same change is also listed under another public name, which this gives. */
  readonly aliasOf?: string;
}

export interface SourceLine {
  readonly file: string;
  readonly line: number;
}

/** A line of the reviewed repository that uses something that broke. */
export interface Impact extends Remedy, SourceLine {
  readonly name: string;
  readonly kind: ImpactKind;
  readonly parameter?: string;
  /** Where the broken name was defined in the old release. */
  readonly definition?: Definition;
  /** `wheelwatch fix` can fix this line. */
  readonly fixable?: true;
  /** Why `wheelwatch fix` leaves the line alone although the replacement is proved: a clause in lower case. */
  readonly whyLeft?: string;
}

/** Something that the update newly deprecates. */
export interface Deprecation extends Omit<Remedy, "signature"> {
  readonly name: string;
  readonly parameter?: string;
  /** Where it is defined in the new release. */
  readonly definition?: Definition;
  readonly uses: readonly SourceLine[];
}

/** Another pinned package that the update breaks. */
export interface Dependent {
  readonly name: string;
  readonly version: string;
  /** The most severe first. */
  readonly uses: readonly DependentUse[];
  /** The dependent's first later release that drops the uses behind the finding. */
  readonly fixedIn?: string;
}

/** `file` is a path in the dependent's wheel. */
export interface DependentUse extends Pick<Impact, "name" | "kind" | "parameter" | "file" | "line"> {
  readonly when: "import" | "call";
  /** The repository imports that module, or its calls can reach that function. */
  readonly reached: boolean;
}

/** Whole lines that `wheelwatch fix` replaces, without their line ends. `line` is the first of `before`. */
export interface Edit extends SourceLine {
  readonly before: readonly string[];
  readonly after: readonly string[];
  /** The numbers of the broken lines that need this edit. */
  readonly mends: readonly number[];
}
