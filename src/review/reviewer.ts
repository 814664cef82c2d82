import type { Audience } from "../model/audience.js";
import type { RepositoryChange } from "../model/repository.js";
import type { Parts, ReleaseInfo, Review } from "../model/review.js";
import type { RepositorySettings, Target } from "../model/settings.js";

/** The pipeline. One serves a whole process, and shares its workers and caches among reviews. */
export interface Reviewer {
  /** One package's failure is a `notChecked` entry. This rejects only when the repository cannot be read, or on abort. */
  review(request: ReviewRequest): Promise<Review>;
  /** Two named releases, as a review of one package. */
  compare(request: CompareRequest): Promise<Review>;
  close(): Promise<void>;
}

interface Request {
  readonly audience: Audience;
  readonly parts: Parts;
  readonly signal?: AbortSignal | undefined;
}

export interface ReviewRequest extends Request {
  readonly change: RepositoryChange;
  readonly settings: RepositorySettings;
}

/** A release as a review describes it. With a `filename`, that very file is read. */
export type NamedRelease = Pick<ReleaseInfo, "version" | "filename" | "index" | "lockedUrl">;

export interface CompareRequest extends Request {
  readonly name: string;
  readonly from: NamedRelease | null;
  readonly to: NamedRelease;
  readonly target?: Partial<Target>;
}
