import type { Frame } from "../python/semantic/frame.js";
import { qualifiedName } from "../python/semantic/values.js";

/** The qualified name of the function or method that holds a body. Null when the body runs on import. */
export function outermostFunction(frame: Frame): string | null {
  const outer = frame.parent && outermostFunction(frame.parent);
  return outer ?? (frame.definition?.kind === "function" ? qualifiedName(frame.definition) : null);
}
