import type { MetadataChange, PackageReview } from "../../model/review.js";
import { quote, quoteSome, type Sentence } from "../../model/text.js";
import { groupBy } from "../../model/group.js";
import { capitalise } from "./line.js";

const NOUNS = new Map([
  ["Requires-Dist", "requirement"],
  ["Requires-Python", "Python requirement"],
  ["License", "licence"],
  ["Import-Name", "import name"],
  ["Entry-Point", "entry point"],
  ["Provides-Extra", "extra"],
]);
const MAX_VALUES = 6;
const MAX_OPTIONAL = 2;

/** A requirement that only an extra brings in. */
export function isOptional({ field, from, to }: MetadataChange): boolean {
  return field === "Requires-Dist" && [from, to].every((side) => side === null || /\bextra ?==/.test(side));
}

export function requirementName({ from, to }: MetadataChange): string {
  return /^[\w.-]*/.exec(to ?? from ?? "")?.[0] ?? "";
}

/**
 * One sentence for each changed value, and one each for a field's added and removed values. When many requirements of
 * extras change, they share one last sentence.
 */
export function metadataSentences({ metadata }: PackageReview): Sentence[] {
  const optional = metadata.filter(isOptional);
  const rolledUp = optional.length > MAX_OPTIONAL;
  const listed = rolledUp ? metadata.filter((change) => !isOptional(change)) : metadata;
  const sentences = [...groupBy(listed, ({ field }) => field)].flatMap(([field, changes]) =>
    fieldSentences(field, changes),
  );
  if (!rolledUp) return sentences;
  const names = [...new Set(optional.map(requirementName))];
  return [...sentences, `Changes what its extras require of ${quoteSome(names, MAX_VALUES)}.`];
}

function fieldSentences(field: string, changes: readonly MetadataChange[]): Sentence[] {
  const noun = NOUNS.get(field);
  const some = (verb: string, values: string[]) => {
    const subject = noun === undefined ? `${quote(field)}:` : `the ${noun}${values.length > 1 ? "s" : ""}`;
    return values.length > 0 ? [`${verb} ${subject} ${quoteSome(values, MAX_VALUES)}.`] : [];
  };
  const added = changes.flatMap(({ from, to }) => (from === null ? (to ?? []) : []));
  const dropped = changes.flatMap(({ from, to }) => (to === null ? (from ?? []) : []));
  const changed = changes.flatMap(({ from, to }) => {
    return from === null || to === null ? [] : `${capitalise(noun ?? quote(field))}: ${quote(from)} → ${quote(to)}.`;
  });
  if (field === "Wheel" && dropped.length > 0)
    return [`No longer has a wheel for ${quoteSome(dropped, MAX_VALUES)}.`, ...changed];
  return [...some("Adds", added), ...some("Drops", dropped), ...changed];
}
