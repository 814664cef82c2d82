export type ApiChangeKind =
  /** A name or module; covers its members. */
  | "removed"
  | "base-removed"
  | "parameter-removed"
  | "parameter-moved"
  | "parameter-required"
  | "parameter-keyword-only"
  | "parameter-positional-only";

export interface ApiChange {
  readonly kind: ApiChangeKind;
  /** A dotted path as users import it. */
  readonly name: string;
  readonly parameter?: string;
  /** The base class that a `base-removed` class lost. */
  readonly base?: string;
  /** Set when this is one more public path to a change that is also listed under that name. */
  readonly aliasOf?: string;
}

/** A line of the reviewed repository that uses something that broke. */
export interface Impact {
  readonly name: string;
  readonly kind: ApiChangeKind;
  readonly parameter?: string;
  readonly file: string;
  readonly line: number;
}
