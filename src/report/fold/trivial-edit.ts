import type { Hunk } from "../../model/files.js";
import { isBlank, type Run, runsOf, withoutCr } from "./changed-lines.js";

/** From the smallest change to the largest. A file with several kinds of edit is labelled with the largest. */
const TRIVIAL_EDITS = ["line ends", "whitespace", "version"] as const;

export type TrivialEdit = (typeof TRIVIAL_EDITS)[number];

/** Each way to write the old version, paired with the new version written the same way. */
type Spellings = readonly (readonly [old: string, new: string])[];

const INDENTATION_MATTERS = /\.(?:py[iwx]?|px[di]|pth|ya?ml)$/;
/** Longer lines are not tokenised, since one line of a minified file could make millions of tokens. */
const MAX_SPLIT_LENGTH = 2_000;
const TOKEN = /"[^"]*"|'[^']*'|\w+|[^ \t]/g;
/**
 * A version can be written as it is, as a date with leading zeros, with a dash before its pre-release part, or as its
 * release numbers alone, joined by dots or as a tuple.
 */
const SPELLINGS: readonly ((version: string) => string)[] = [
  (version) => version,
  (version) => version.replaceAll(/\b\d\b/g, "0$&"),
  (version) => version.replace(/\.?(?=[a-z])/, "-"),
  ...[".", ", ", ","].map(
    (mark) => (version: string) => /^\d+(?:\.\d+)+/.exec(version)?.[0].replaceAll(".", mark) ?? "",
  ),
];

export function versionSpellings(from: string, to: string): Spellings {
  return SPELLINGS.map((spell) => [spell(from), spell(to)] as const).filter(([old, next]) => old && next);
}

/** The kind of trivial edit that the hunks make, or undefined if they change something worth reading. */
export function trivialEdit(path: string, hunks: readonly Hunk[], versions: Spellings): TrivialEdit | undefined {
  const keepsIndentation = INDENTATION_MATTERS.test(path);
  let most = -1;
  for (const run of runsOf(hunks)) {
    const edit = editOf(run, keepsIndentation, versions);
    if (!edit) return undefined;
    most = Math.max(most, TRIVIAL_EDITS.indexOf(edit));
  }
  return TRIVIAL_EDITS[most];
}

function editOf({ removed, added }: Run, keepsIndentation: boolean, versions: Spellings): TrivialEdit | undefined {
  if (pairwise(removed, added, (a, b) => withoutCr(a) === withoutCr(b))) return "line ends";
  const [before = [], after = []] = [removed, added].map((lines) => lines.filter((line) => !isBlank(line)));
  const sameCode = (a: string, b: string) => tokens(a, keepsIndentation) === tokens(b, keepsIndentation);
  if (pairwise(before, after, (a, b) => a.length + b.length < MAX_SPLIT_LENGTH && sameCode(a, b))) return "whitespace";
  const sameButVersion = (a: string, b: string) => versions.some(([old, next]) => a.split(old).join(next) === b);
  return pairwise(before, after, sameButVersion) ? "version" : undefined;
}

function pairwise(before: string[], after: string[], alike: (a: string, b: string) => boolean): boolean {
  return before.length === after.length && before.every((line, index) => alike(line, after[index] ?? ""));
}

/** Removes a line's whitespace, except inside strings and in indentation that is syntax. */
function tokens(line: string, keepsIndentation: boolean): string {
  const indentation = keepsIndentation ? line.slice(0, line.search(/[^ \t]/)) : "";
  return indentation + (withoutCr(line).match(TOKEN) ?? []).join(" ");
}
