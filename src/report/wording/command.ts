import type { PackageReview } from "../../model/review.js";
import { DEFAULT_TARGET } from "../../model/settings.js";

/** This command lists everything that a comment only counts or leaves out. */
export const REVIEW_COMMAND = "wheelwatch review";

const BARE = /^\w[\w.+:/=@-]*$/;
/** Text that is safe inside single quotes in every common shell, and that no program reads as an option. */
const QUOTABLE = /^\w[\w.+:/=@!%~?&,*-]*$/;
const MAX_LENGTH = 200;
/**
 * A placeholder for a private default index. Pasted unchanged it fails, whereas a command without the flag would ask
 * PyPI.
 */
const INDEX_PLACEHOLDER = "YOUR_INDEX";

/** The command that compares the same two files. Undefined when there is none that a reader could safely paste. */
export function diffCommand(pkg: PackageReview, format: "diff" | "json"): string | undefined {
  const { name, from, to, target } = pkg;
  if (!from || !to || pkg.withheld) return undefined;
  // `wheelwatch diff` takes a single index and reads no lock.
  if (from.index !== to.index || from.lockedUrl || to.lockedUrl) return undefined;
  // `diff` treats an index without credentials as public, and would send the private name to the advisory service.
  if (pkg.private && format === "json") return undefined;

  const flags = Object.entries({
    "--index-url": to.index ?? (pkg.private && INDEX_PLACEHOLDER),
    "--python": target?.python !== DEFAULT_TARGET.python && target?.python,
    "--platform": target?.platform !== DEFAULT_TARGET.platform && target?.platform,
  }).flatMap(([flag, value]) => (value ? [flag, shellWord(value)] : []));
  const words = [...[name, from.version, to.version].map(shellWord), ...flags];
  return words.includes(undefined) ? undefined : `wheelwatch diff ${words.join(" ")} --format ${format}`;
}

function shellWord(value: string): string | undefined {
  if (value.length > MAX_LENGTH || !QUOTABLE.test(value)) return undefined;
  return BARE.test(value) ? value : `'${value}'`;
}
