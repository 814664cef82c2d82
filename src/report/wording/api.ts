import type { ApiChange, Impact, ImpactKind } from "../../model/api.js";
import type { PackageReview } from "../../model/review.js";
import { joinWords, quote, quoteSome, type Sentence } from "../../model/text.js";
import { groupBy } from "../../model/group.js";

type Break = Pick<Impact, "kind" | "name" | "parameter"> & Pick<ApiChange, "base">;

const PREDICATES: Record<ImpactKind, (what: Sentence) => Sentence> = {
  removed: () => "is gone",
  "base-removed": (base) => `no longer inherits from ${base || "one of its bases"}`,
  "parameter-removed": (parameter) => `no longer takes ${parameter}`,
  "parameter-moved": (parameter) => `takes ${parameter} in another position`,
  "parameter-required": (parameter) => `now requires ${parameter}`,
  "parameter-keyword-only": (parameter) => `takes ${parameter} only by keyword`,
  "parameter-positional-only": (parameter) => `takes ${parameter} only by position`,
  "read-only": () => "can no longer be assigned",
  "return-changed": () => "returns something else",
  "override-mismatch": (parameter) =>
    `is now called with ${parameter || "arguments"}, which this override does not take`,
  "override-unused": () => "is no longer called, so this override does nothing",
};
const MOST_PARAMETERS = 6;
const MOST_MEMBERS = 15;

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

/** The same in few sentences, each with the number of names that it tells of. Removals from one place share one. */
export function apiSentences(pkg: PackageReview): { readonly text: Sentence; readonly names: number }[] {
  const groups = groupBy(brokenNames(pkg), ([first]) => {
    return first.kind === "removed" && first.name.includes(".")
      ? first.name.slice(0, first.name.lastIndexOf("."))
      : first;
  });
  return [...groups].map(([parent, group]) => {
    if (typeof parent !== "string" || group.length === 1) return { text: breakText(group[0]), names: 1 };
    const members = group.map(([{ name }]) => name.slice(parent.length + 1));
    return { text: `Gone from ${quote(parent)}: ${quoteSome(members, MOST_MEMBERS)}.`, names: group.length };
  });
}

export function countBrokenNames({ api }: PackageReview): number {
  return new Set(api.filter(({ aliasOf }) => aliasOf === undefined).map(({ name }) => name)).size;
}

/** What was searched for uses of them. Finding none promises nothing. */
export function searchText({ search, impact }: PackageReview): Sentence | undefined {
  if (!search) return undefined;
  // With no count of the files, which would make every rebase rewrite the comment.
  if (search.files === 0) return "This repository has no Python files to search for uses.";
  const result = `${impact.length > 0 ? "Searched" : "No use found in"} this repository's Python files`;
  return `${result}. Uses by other packages, or by names built at run time, are not seen.`;
}
