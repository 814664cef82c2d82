// Words for what broke in a package's API.
import type { ApiChange, Impact, ImpactKind, Remedy } from "../../model/api.js";
import { distinct, groupBy } from "../../model/group.js";
import { pageFragment } from "../../model/links.js";
import { memoize } from "../../model/memo.js";
import type { PackageReview } from "../../model/review.js";
import { quote, type Sentence, shorten } from "../../model/text.js";
import { moduleName } from "../file-kind.js";
import { type Broken, placeOfBreak } from "../fold/break-places.js";
import { type Line, listOf, type Phrase, quoteList, sentenceOf } from "./line.js";

export type Break = Pick<Impact, "kind"> & Pick<ApiChange, "base"> & Broken & Remedy;

/** The URL of the package's diff page, when it has one. */
export type DiffPageUrl = string | null | undefined;

/** What happened to one definition. */
export interface BrokenName {
  readonly changes: readonly [ApiChange, ...ApiChange[]];
  /** The other classes that inherited the definition. */
  readonly heirs: readonly string[];
}

/** The phrase for each kind of break, in the singular and the plural. `%` stands for the parameters or base class. */
const PREDICATES: Record<ImpactKind, readonly [one: string, many: string, unnamed?: string]> = {
  removed: ["is gone", "are gone"],
  "base-removed": ["no longer inherits from %", "no longer inherit from %", "one of its bases"],
  "parameter-removed": ["no longer takes %", "no longer take %"],
  "parameter-moved": ["takes % in another position", "take % in another position"],
  "parameter-required": ["now requires %", "now require %"],
  "parameter-keyword-only": ["takes % only by keyword", "take % only by keyword"],
  "parameter-positional-only": ["takes % only by position", "take % only by position"],
  "read-only": ["can no longer be assigned", "can no longer be assigned"],
  "return-changed": ["now returns something else", "now return something else"],
  "override-mismatch": [
    "is now called with % that this override does not take",
    "are now called with % that these overrides do not take",
    "a set of arguments",
  ],
  "override-unused": [
    "is no longer called, so this override does nothing",
    "are no longer called, so these overrides do nothing",
  ],
};
const MAX_PARAMETERS = 6;
const MAX_NAMES = 12;
const MAX_HEIRS = 3;
const ADVICE_LENGTH = 300;
const CONSTANT = /\.[A-Z][A-Z\d_]+$/;

/** "no longer takes `a` and `b`" */
export function predicateOf(breaks: readonly Break[], names = 1): Line {
  const predicates = [...groupBy(breaks, ({ kind }) => kind)].map(([kind, same]): Line => {
    const [one, many, unnamed = "one of these arguments"] = PREDICATES[kind];
    const [before = "", after] = (names === 1 ? one : many).split("%");
    if (after === undefined) return [before];
    const objects = [...new Set(same.flatMap(({ parameter, base }) => parameter ?? base ?? []))];
    const lead = kind === "override-mismatch" && objects.length > 0 ? after.replace(" that", ", which") : after;
    return [before, ...(objects.length > 0 ? quoteList(objects, MAX_PARAMETERS) : [unnamed]), lead];
  });
  return listOf(predicates);
}

/** What happened to one name, and what the package says to do about it. */
export function breakText(breaks: readonly [Break, ...Break[]]): Sentence {
  return sentenceOf([`${quote(breaks[0].name)} `, ...predicateOf(breaks), ".", ...remedyLine(breaks)]);
}

/** Sentences to append, each after a space. The package's own words come last, in quotation marks. */
export function remedyLine(remedies: readonly Remedy[], fix: Line = []): Line {
  const replacements = [...new Set(remedies.flatMap(({ replacement }) => replacement ?? []))];
  const advice = [...new Set(remedies.flatMap((each) => each.advice ?? []))];
  const quoted = advice.map((text) => [
    "“",
    shorten(text.replaceAll(/\s+/g, " ").replaceAll("``", "`"), ADVICE_LENGTH),
    "”",
  ]);
  return [
    ...(replacements.length > 0 ? [" Use ", ...quoteList(replacements, MAX_PARAMETERS), "."] : []),
    ...fix,
    ...(quoted.length > 0 ? [" The package says: ", ...listOf(quoted, 1)] : []),
  ];
}

/** A name, linked to the line of the diff that broke it. */
export function linkedName(pkg: PackageReview, page: DiffPageUrl, broken: Broken, text = broken.name): Phrase {
  const place = page ? placeOfBreak(pkg, broken) : undefined;
  return { text: quote(text), href: place && page + pageFragment(place.path, place.oldLine, "old") };
}

/** "`demo.a`, `b` and `c`": a name with the same parent as the previous name is shown without that prefix. */
export function nameList(pkg: PackageReview, page: DiffPageUrl, breaks: readonly Broken[]): Line {
  const names = breaks.map((each, index) => {
    const parent = parentOf(each.name);
    const isSibling = index > 0 && parent !== "" && parent === parentOf(breaks[index - 1]?.name ?? "");
    return [linkedName(pkg, page, each, isSibling ? each.name.slice(parent.length + 1) : each.name)];
  });
  return listOf(names, MAX_NAMES);
}

/**
 * The changes to each definition, listed once however many public paths or subclasses lead to it. Those in modules that
 * the repository imports come first, then removals, then names with fewer dots. Constants come last.
 */
export const brokenNames = memoize(({ api, search }: PackageReview): BrokenName[] => {
  const imported = new Set(search?.modules);
  const byName = groupBy(
    api.filter(({ aliasOf }) => aliasOf === undefined),
    ({ name }) => name,
  );
  const byDefinition = groupBy(byName.values(), (changes) => {
    const [{ name, path, line }] = changes;
    return line === undefined ? name : [path, line, lastPart(name), sentenceOf(predicateOf(changes))].join("\0");
  });
  const ranked = [...byDefinition.values()].map((group) => {
    const own = group.find(([{ name, path = "" }]) => name.startsWith(`${moduleName(path)}.`)) ?? group[0];
    const [{ name, kind }] = own;
    const heirs = group.filter((changes) => changes !== own).map(([first]) => parentOf(first.name));
    const isImported = imported.has(name) || imported.has(parentOf(name));
    const rank = Number(CONSTANT.test(name)) * 4 + Number(!isImported) * 2 + Number(kind !== "removed");
    return { changes: own, heirs, rank, depth: name.split(".").length };
  });
  return ranked.sort((a, b) => a.rank - b.rank || a.depth - b.depth);
}, new WeakMap());

/** The broken names that no line of the repository was found to use. */
export function unusedBreaks(pkg: PackageReview): BrokenName[] {
  const names = new Set([...pkg.impact, ...pkg.possibleImpact].map(({ name }) => name));
  for (const { name, aliasOf } of pkg.api) if (aliasOf !== undefined && names.has(name)) names.add(aliasOf);
  return brokenNames(pkg).filter(({ changes: [{ name }], heirs }) => {
    return !names.has(name) && !heirs.some((heir) => names.has(`${heir}.${lastPart(name)}`));
  });
}

/** Groups the names that can share a sentence: those removed from one parent, and those changed in the same way. */
export function apiGroups(names: readonly BrokenName[]): [BrokenName, ...BrokenName[]][] {
  const groups = groupBy(names, (broken) => {
    const [{ name, kind, replacement }] = broken.changes;
    if (broken.heirs.length > 0 || (kind === "removed" && replacement !== undefined)) return broken;
    if (kind === "removed") return `${parentOf(name)} ${CONSTANT.test(name)}`;
    return sentenceOf([...predicateOf(broken.changes), ...remedyLine(broken.changes)]);
  });
  return [...groups.values()];
}

export function apiLine(pkg: PackageReview, page: DiffPageUrl, group: readonly [BrokenName, ...BrokenName[]]): Line {
  const [{ changes, heirs }] = group;
  const names = distinct(group, (each) => each.changes[0].name).map((each) => each.changes[0]);
  const also = heirs.length > 0 ? [", also in ", ...quoteList(heirs.map(lastPart), MAX_HEIRS)] : [];
  // Each removal has its own advice, which would make a list of several removals too long to read.
  const remedy = names.length > 1 && changes[0].kind === "removed" ? [] : remedyLine(changes);
  return [...nameList(pkg, page, names), " ", ...predicateOf(changes, names.length), ...also, ".", ...remedy];
}

/** Says what was searched for uses of the changed names, since finding no use does not prove that there is none. */
export function searchText({ search }: PackageReview): Sentence | undefined {
  if (!search) return undefined;
  // The number of files is left out, since it would change with every rebase and cause the comment to be rewritten.
  if (search.files === 0) return "This repository has no Python files to search for uses.";
  return "No use of these was found in this repository's Python files. Names built at run time are not seen.";
}

function parentOf(name: string): string {
  return name.slice(0, Math.max(name.lastIndexOf("."), 0));
}

function lastPart(name: string): string {
  return name.slice(name.lastIndexOf(".") + 1);
}
