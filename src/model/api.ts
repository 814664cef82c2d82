export type ApiChangeKind =
  /** A name or module; covers its members. */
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
  /** What a function gives is now of another type or shape. */
  | "return-changed"
  /** The base class now calls the override with arguments that it cannot take. */
  | "override-mismatch"
  /** The base class no longer calls the override. */
  | "override-unused";

/** What the wheels say about mending a break. */
export interface Remedy {
  /** The package's own words. */
  readonly advice?: string;
  /** A dotted name, or a keyword when a parameter broke. */
  readonly replacement?: string;
  /** The parameters in their brackets, as in `(cert, verify)`. */
  readonly signature?: { readonly from: string; readonly to: string };
}

/** Where a definition stands in a wheel. */
export interface Definition {
  readonly path: string;
  readonly line: number;
}

/** `path` and `line` say where the definition stood in the old release. */
export interface ApiChange extends Remedy, Partial<Definition> {
  readonly kind: ApiChangeKind;
  /** A dotted path as users import it. */
  readonly name: string;
  readonly parameter?: string;
  /** The base class that a `base-removed` class lost. */
  readonly base?: string;
  /** Set when this is one more public path to a change that is also listed under that name. */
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
  /** Where what broke stood in the old release. */
  readonly definition?: Definition;
  /** `wheelwatch fix` mends this line. */
  readonly fixable?: true;
  /** Why it does not, although the replacement is proved: a clause in lower case. */
  readonly whyLeft?: string;
}

/** Something that the update newly deprecates. */
export interface Deprecation extends Omit<Remedy, "signature"> {
  readonly name: string;
  readonly parameter?: string;
  /** Where it stands in the new release. */
  readonly definition?: Definition;
  readonly uses: readonly SourceLine[];
}

/** Another pinned package that the update breaks. */
export interface Dependent {
  readonly name: string;
  readonly version: string;
  /** The most severe first. */
  readonly uses: readonly DependentUse[];
  /** Its first later release without the uses that raised the finding. */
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
  /** The broken lines that need it. */
  readonly mends: readonly number[];
}
