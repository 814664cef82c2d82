import type { CallChange } from "./breakage.js";
import type { ParameterChange } from "./parameters.js";
import type { Obstacle } from "./surface/obstacles.js";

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
}

export interface Link extends OldName {
  readonly target: Difference;
  /** The name stands for an instance of the target. */
  readonly instance: boolean;
}

export interface CallDifference extends CallChange {
  readonly identity: string;
  readonly isInherited: boolean;
  readonly changes: readonly ParameterChange[];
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
  /** Names that are still there, but that `import *` no longer gives. */
  readonly unexported: string[] = [];
  call: CallDifference | null = null;

  constructor(kind: Difference["kind"], name: string) {
    this.kind = kind;
    this.name = name;
  }

  /** Whether it has anything to report, apart from what its links lead to. */
  get differs(): boolean {
    return this.breaks || this.hidden.length + this.lostBases.length > 0;
  }

  get breaks(): boolean {
    return this.call !== null || this.removed.length + this.unexported.length > 0;
  }
}
