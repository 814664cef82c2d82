import type { Audience, Parts, ReleaseInfo, Review } from "../model/review.js";
import type { RepositoryChange } from "../model/repository.js";
import type { RepositorySettings, Target } from "../model/settings.js";
import type { ReviewToken } from "../model/source.js";

/** The pipeline. One instance serves a whole process, and shares its workers and caches among reviews. */
export interface Reviewer {
  /** A package's failure is a `notChecked` entry. Rejects only on abort, or when the repository cannot be read. */
  review(request: ReviewRequest): Promise<Review>;
  /** Two named releases, as a review of one package. */
  compare(request: CompareRequest): Promise<Review>;
  /** The newest final release on the default index that the target can install. */
  latest(request: PackageRequest): Promise<string>;
  close(): Promise<void>;
}

interface Request {
  readonly audience: Audience;
  readonly parts: Parts;
  /** Raises the rate limit for reading packages' source. */
  readonly token?: ReviewToken | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface ReviewRequest extends Request {
  readonly change: RepositoryChange;
  readonly settings: RepositorySettings;
  /** Reviews these updates as if applied to the head, instead of `change.files`. "all" is every outdated package. */
  readonly updates?: readonly WantedUpdate[] | "all" | undefined;
  /** Leaves out the changes to every other package. A name that is not among the changes is refused. */
  readonly only?: readonly string[] | undefined;
}

export interface WantedUpdate {
  readonly name: string;
  /** Defaults to the latest version. */
  readonly version?: string | undefined;
}

/** A release as a review describes it. If `filename` is set, exactly that file is read. */
export type NamedRelease = Pick<ReleaseInfo, "version" | "filename" | "index" | "lockedUrl">;

export interface PackageRequest extends Request {
  readonly name: string;
  readonly target?: Partial<Target>;
}

export interface CompareRequest extends PackageRequest {
  readonly from: NamedRelease | null;
  readonly to: NamedRelease;
}
