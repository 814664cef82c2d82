import type { Audience, Parts, ReleaseInfo, Review } from "../model/review.js";
import type { RepositoryChange } from "../model/repository.js";
import type { RepositorySettings, Target } from "../model/settings.js";
import type { ReviewToken } from "../model/source.js";

/** The pipeline. One serves a whole process, and shares its workers and caches among reviews. */
export interface Reviewer {
  /** One package's failure is a `notChecked` entry. This rejects only when the repository cannot be read, or on abort. */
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
  /** Reviews the head as if it took these updates, in place of what `change.files` lists; "all" is whatever is behind. */
  readonly updates?: readonly WantedUpdate[] | "all" | undefined;
  /** Leaves out the changes to every other package. A name that is not among the changes is refused. */
  readonly only?: readonly string[] | undefined;
}

export interface WantedUpdate {
  readonly name: string;
  /** The latest, unless given. */
  readonly version?: string | undefined;
}

/** A release as a review describes it. With a `filename`, that very file is read. */
export type NamedRelease = Pick<ReleaseInfo, "version" | "filename" | "index" | "lockedUrl">;

export interface PackageRequest extends Request {
  readonly name: string;
  readonly target?: Partial<Target>;
}

export interface CompareRequest extends PackageRequest {
  readonly from: NamedRelease | null;
  readonly to: NamedRelease;
}
