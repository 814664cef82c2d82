import type { Sentence } from "./text.js";

/** How the new wheel compares with the commit that it was built from. */
export interface SourceCheck {
  /** `same` ignores compiled files and files that are clearly generated. */
  readonly status: "same" | "differs" | "unknown";
  /** Why the status is `unknown`: a clause in lower case. */
  readonly why?: Sentence;
  /** `owner/name` */
  readonly repository?: string;
  readonly commit?: string;
  /** The tag. */
  readonly ref?: string;
  /** A signature was verified for this exact file. */
  readonly attested?: boolean;
  /** The page of that commit's tree. */
  readonly url?: string;
  /** The page that compares the old release's commit with this one. */
  readonly compareUrl?: string;
  /** Every member outside `.dist-info` that is not in the commit. */
  readonly differing: readonly { readonly path: string; readonly why: Sentence }[];
}

export interface ReleaseNote {
  readonly version: string;
  /** The package's own text. */
  readonly text: string;
  readonly url: string | null;
}

/** The token with which a review reads its own repository. It can read public repositories on that host too. */
export interface ReviewToken {
  /** The same for all tokens that count against one rate limit. */
  readonly account: string;
  get(): Promise<string>;
}
