import type { PackageReview } from "../../model/review.js";

/** Lists everything that a comment counts and leaves out. */
export const REVIEW_COMMAND = "wheelwatch review";

const BARE = /^\w[\w.+:/=@-]*$/;
/** What single quotes hold safely in every common shell, and no program takes for an option. */
const QUOTABLE = /^\w[\w.+:/=@!%~?&,*-]*$/;
const MOST_LENGTH = 200;

/** The command that compares these releases again; undefined when there is none that a reader could safely paste. */
export function diffCommand({ name, from, to, withheld }: PackageReview, format: "diff" | "json"): string | undefined {
  if (!from || !to || withheld) return undefined;
  const values = [name, from.version, to.version, ...(to.index === undefined ? [] : [to.index])];
  if (!values.every((value) => value.length <= MOST_LENGTH && QUOTABLE.test(value))) return undefined;
  const words = values.map((value) => (BARE.test(value) ? value : `'${value}'`));
  if (to.index !== undefined) words.splice(-1, 0, "--index-url");
  return `wheelwatch diff ${words.join(" ")} --format ${format}`;
}
