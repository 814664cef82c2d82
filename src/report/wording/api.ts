import type { ApiChange, ApiChangeKind } from "../../model/api.js";
import type { PackageReview } from "../../model/review.js";
import { joinWords, quote, quoteSome, type Sentence } from "../../model/text.js";
import { groupBy } from "../group.js";
import { counted } from "./figures.js";

type Break = Pick<ApiChange, "kind" | "name" | "parameter" | "base">;

const PREDICATES: Record<ApiChangeKind, (what: Sentence) => Sentence> = {
  removed: () => "is gone",
  "base-removed": (base) => `no longer inherits from ${base || "one of its bases"}`,
  "parameter-removed": (parameter) => `no longer takes ${parameter}`,
  "parameter-moved": (parameter) => `takes ${parameter} in another position`,
  "parameter-required": (parameter) => `now requires ${parameter}`,
  "parameter-keyword-only": (parameter) => `takes ${parameter} only by keyword`,
  "parameter-positional-only": (parameter) => `takes ${parameter} only by position`,
};
const MOST_PARAMETERS = 6;

/** What happened to one name: "`f` no longer takes `a` and `b`." */
export function breakText(breaks: readonly [Break, ...Break[]]): Sentence {
  const predicates = [...groupBy(breaks, ({ kind }) => kind)].map(([kind, same]) => {
    const subjects = same.flatMap(({ parameter, base }) => parameter ?? base ?? []);
    return PREDICATES[kind](quoteSome(subjects, MOST_PARAMETERS));
  });
  return `${quote(breaks[0].name)} ${joinWords(predicates)}.`;
}

/** The changes of each name, once however many public paths lead to it. Removals first, the shallowest ahead. */
export function brokenNames({ api }: PackageReview): [ApiChange, ...ApiChange[]][] {
  const changes = api.filter(({ aliasOf }) => aliasOf === undefined);
  const ranked = [...groupBy(changes, ({ name }) => name)].map(([name, group]) => {
    return { group, kept: Number(group[0].kind !== "removed"), depth: name.split(".").length };
  });
  return ranked.sort((a, b) => a.kept - b.kept || a.depth - b.depth).map(({ group }) => group);
}

export function countBrokenNames({ api }: PackageReview): number {
  return new Set(api.filter(({ aliasOf }) => aliasOf === undefined).map(({ name }) => name)).size;
}

/** What was searched for uses of them. Finding none promises nothing. */
export function searchText({ search, impact }: PackageReview): Sentence | undefined {
  if (!search) return undefined;
  const files = counted(search.files, "Python file");
  const result =
    impact.length > 0 ? `Searched ${files} of this repository` : `No use found in this repository's ${files}`;
  return `${result}. Uses by other packages, or by names built at run time, are not seen.`;
}
