import { type Finding, finding } from "../../model/finding.js";
import { groupBy } from "../../model/group.js";
import { byText, plural, quoteSome, shorten } from "../../model/text.js";
import { bySeverity } from "../../model/verdict.js";

const MAX_PER_RULE = 5;
const EVIDENCE_LENGTH = 120;

export type Group<T> = [T, ...T[]];

/** Groups items by key, in the order of first appearance. */
export function groupsOf<T>(items: Iterable<T>, keyOf: (item: T) => unknown): Group<T>[] {
  return [...groupBy(items, keyOf).values()];
}

/** The suffix " (and 2 more like it)", for a message that describes a group's first item. */
export function andMore(group: readonly unknown[]): string {
  return group.length > 1 ? ` (and ${plural(group.length - 1, "more", "more")} like it)` : "";
}

/** Source text on one short line. */
export function excerpt(text: string): string {
  const start = text.trimStart().slice(0, EVIDENCE_LENGTH * 8);
  return shorten(start.replaceAll(/[ \t\r\n\f]+/g, " ").trimEnd(), EVIDENCE_LENGTH);
}

/** Sorts the most severe first. When a rule has too many findings of one severity, a summary replaces the excess. */
export function capped(findings: readonly Finding[]): Finding[] {
  const sorted = findings.toSorted(bySeverity);
  return groupsOf(sorted, ({ rule, severity }) => `${rule} ${severity}`).flatMap((group) => {
    if (group.length <= MAX_PER_RULE) return group;
    const rest = group.slice(MAX_PER_RULE - 1);
    const paths = [...new Set(rest.flatMap(({ path }) => path ?? []))].sort(byText);
    const count = plural(rest.length, "more finding");
    const message = `Has ${count} of this kind${paths.length > 0 ? `, in ${quoteSome(paths)}` : ""}.`;
    return [...group.slice(0, MAX_PER_RULE - 1), finding(group[0].rule, group[0].severity, message)];
  });
}
