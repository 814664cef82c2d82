import type { Definition, ImpactKind, Remedy } from "../model/api.js";
import type { Module } from "../python/semantic/environment.js";
import type { ExpressionOf, FromImport } from "../python/syntax/tree.js";
import type { Frame } from "../python/semantic/frame.js";
import { qualifiedName } from "../python/semantic/values.js";

/** What an update does to one use of it, if that code runs. */
export interface Effect {
  /** The updated distribution that causes the effect. */
  readonly origin: string;
  readonly name: string;
  readonly kind: ImpactKind | "deprecated";
  readonly parameter?: string;
  readonly line: number;
  /** Set when the line is in a different module from the running code, as the key of a `**` argument can be. */
  readonly module?: Module;
  /** Set when the line belongs to a different function from the running code. */
  readonly within?: string | null;
  readonly isSure: boolean;
  /** The effect concerns a keyword that the code passes only under some condition. */
  readonly isConditional?: boolean;
  /** The builtin exception that the use raises. Absent when the code silently stops working. */
  readonly error?: string;
  readonly definition?: Definition;
  /** Finds the fix. It is called only when the use is reported, since it reads more of both releases. */
  mend?(): { readonly remedy: Remedy; readonly rewrite?: Rewrite };
}

/** An edit that is proved to fix a use. */
export type Rewrite =
  /** `moves` gives the dotted name that replaces each imported one. */
  | { readonly kind: "import"; readonly statement: FromImport; readonly moves: ReadonlyMap<string, string> }
  /** `to` is a dotted name. With `isBeside` it is a member of the same object, so only the attribute's name changes. */
  | {
      readonly kind: "attribute";
      readonly expression: ExpressionOf<"attribute">;
      readonly to: string;
      readonly isBeside: boolean;
    }
  | { readonly kind: "keyword"; readonly line: number; readonly from: string; readonly to: string };

/** An effect in code that can run. It keeps no reference to the models, so that they can be freed. */
export interface Use extends Pick<
  Effect,
  "origin" | "name" | "kind" | "parameter" | "line" | "isSure" | "isConditional" | "definition"
> {
  readonly module: Module;
  /** The qualified name of the outermost function around the use. Null for code that runs on import. */
  readonly within: string | null;
  /** The use raises an exception on the usual platform. */
  readonly raises: boolean;
  /** The name is assigned there, and not read. */
  readonly isAssignment: boolean;
  readonly remedy: Remedy;
  readonly rewrite?: Rewrite;
}

/** The qualified name of the outermost function or method around a frame. Null when the frame runs on import. */
export function outermostFunction(frame: Frame): string | null {
  const outer = frame.parent && outermostFunction(frame.parent);
  return outer ?? (frame.definition?.kind === "function" ? qualifiedName(frame.definition) : null);
}
