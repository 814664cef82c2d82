import type { Definition, ImpactKind, Remedy } from "../model/api.js";
import type { Module } from "../python/semantic/environment.js";
import type { ExpressionOf, FromImport } from "../python/syntax/tree.js";
import type { Frame } from "../python/semantic/frame.js";
import { qualifiedName } from "../python/semantic/values.js";

/** What an update does to one use of it, if that code runs. */
export interface Effect {
  /** The updated distribution that causes it. */
  readonly origin: string;
  readonly name: string;
  readonly kind: ImpactKind | "deprecated";
  readonly parameter?: string;
  readonly line: number;
  /** Set when the line is in another module than the code that runs, as the key of a `**` argument may be. */
  readonly module?: Module;
  /** Set when the line is in another function, too. */
  readonly within?: string | null;
  readonly isSure: boolean;
  /** It is about a keyword that the code passes only under some condition. */
  readonly isConditional?: boolean;
  /** The builtin exception that it raises. Absent when the code silently stops working. */
  readonly error?: string;
  readonly definition?: Definition;
  /** Asked for only when the use is reported, since it reads more of both releases. */
  mend?(): { readonly remedy: Remedy; readonly rewrite?: Rewrite };
}

/** An edit that is proved to mend a use. */
export type Rewrite =
  /** `moves` gives the dotted name that replaces each imported one. */
  | { readonly kind: "import"; readonly statement: FromImport; readonly moves: ReadonlyMap<string, string> }
  /** `to` is dotted. With `isBeside` the same object has it, so only the last word changes. */
  | {
      readonly kind: "attribute";
      readonly expression: ExpressionOf<"attribute">;
      readonly to: string;
      readonly isBeside: boolean;
    }
  | { readonly kind: "keyword"; readonly line: number; readonly from: string; readonly to: string };

/** An effect in code that can run. It holds nothing of the models, so that they can be freed. */
export interface Use extends Pick<
  Effect,
  "origin" | "name" | "kind" | "parameter" | "line" | "isSure" | "isConditional" | "definition"
> {
  readonly module: Module;
  /** The qualified name of the outermost function around it. Null for code that runs on import. */
  readonly within: string | null;
  /** It ends in an exception, on the usual platform. */
  readonly raises: boolean;
  /** The name is assigned there, and not read. */
  readonly isAssignment: boolean;
  readonly remedy: Remedy;
  readonly rewrite?: Rewrite;
}

/** The qualified name of the function or method that holds a body. Null when the body runs on import. */
export function outermostFunction(frame: Frame): string | null {
  const outer = frame.parent && outermostFunction(frame.parent);
  return outer ?? (frame.definition?.kind === "function" ? qualifiedName(frame.definition) : null);
}
