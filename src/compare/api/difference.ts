import type { ApiChange } from "../../model/api.js";
import type { Obstacle } from "../../python/semantic/lookup.js";
import type { ParameterChange } from "./parameters.js";

/** What is said of a change besides its name. It is worked out only for the changes that are listed. */
export type Details = () => Pick<ApiChange, "path" | "line" | "advice" | "replacement" | "signature">;

/** A name of the old object. */
export interface OldName {
  readonly name: string;
  readonly isPublic: boolean;
  /** It is only inherited here, so its changes are better named elsewhere. */
  readonly isInherited: boolean;
}

interface Removal extends OldName {
  /** Equal for all paths to one removed thing. */
  readonly identity: string;
  readonly details: Details;
}

export interface Link extends OldName {
  readonly target: Difference;
}

export interface CallDifference {
  readonly identity: string;
  readonly isInherited: boolean;
  readonly changes: readonly (ParameterChange & { readonly details: Details })[];
}

/** How a module, class or function of the old release differs from what stands in its place in the new one. */
export class Difference {
  readonly kind: "module" | "class" | "function";
  /** The old object's dotted name, where it is defined. */
  readonly name: string;
  readonly removed: Removal[] = [];
  /** Names that are no longer in sight, but may still be there. */
  readonly hidden: (OldName & { readonly obstacle: Obstacle })[] = [];
  readonly links: Link[] = [];
  readonly lostBases: string[] = [];
  call: CallDifference | null = null;

  constructor(kind: Difference["kind"], name: string) {
    this.kind = kind;
    this.name = name;
  }

  /**
   * What code that it breaks is likely to spell out: names, and parameters as `name=`. A module's private names are
   * left out, since they are mostly its imports, such as `os`.
   */
  get brokenWords(): string[] {
    const removed = this.removed.filter(({ isPublic }) => isPublic || this.kind === "class");
    const called = this.links.filter(({ target }) => target.call || target.lostBases.length > 0);
    return [...removed, ...called]
      .map(({ name }) => name)
      .concat(this.call?.changes.map(({ parameter }) => `${parameter}=`) ?? []);
  }

  /** Whether it has anything to report, apart from what its links lead to. */
  get differs(): boolean {
    return this.call !== null || this.removed.length + this.hidden.length + this.lostBases.length > 0;
  }
}
