import type { ApiChange } from "../../model/api.js";
import type { Obstacle } from "../../python/semantic/lookup.js";
import type { ParameterChange } from "./parameters.js";

/** The fields of a change other than its name. They are computed lazily, only for the changes that are listed. */
export type Details = () => Pick<ApiChange, "path" | "line" | "advice" | "replacement" | "signature">;

/** A member of a module or class in the old release. */
export interface OldName {
  readonly name: string;
  readonly isPublic: boolean;
  /** The member is inherited, so its changes are better reported under the class that defines it. */
  readonly isInherited: boolean;
}

interface Removal extends OldName {
  /** Equal for every import path to the same removed object. */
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

/** How a module, class or function of the old release differs from its counterpart in the new release. */
export class Difference {
  readonly kind: "module" | "class" | "function";
  /** The old object's dotted name, where it is defined. */
  readonly name: string;
  readonly removed: Removal[] = [];
  /** Names that the analysis cannot find in the new release, but that may still exist. */
  readonly hidden: (OldName & { readonly obstacle: Obstacle })[] = [];
  readonly links: Link[] = [];
  readonly lostBases: string[] = [];
  call: CallDifference | null = null;

  constructor(kind: Difference["kind"], name: string) {
    this.kind = kind;
    this.name = name;
  }

  /**
   * The words likely to appear in code that this difference breaks: names, and parameters as `name=`. A module's
   * private names are left out, since they are mostly its imports, such as `os`.
   */
  get brokenWords(): string[] {
    const removed = this.removed.filter(({ isPublic }) => isPublic || this.kind === "class");
    const called = this.links.filter(({ target }) => target.call || target.lostBases.length > 0);
    return [...removed, ...called]
      .map(({ name }) => name)
      .concat(this.call?.changes.map(({ parameter }) => `${parameter}=`) ?? []);
  }

  /** Whether the object itself differs, not counting the objects that it links to. */
  get differs(): boolean {
    return this.call !== null || this.removed.length + this.hidden.length + this.lostBases.length > 0;
  }
}
