import type { OtherChange } from "../../model/bumps.js";
import type { Advisory, PackageReview, RangeReview } from "../../model/review.js";
import { RULES } from "../../model/rules.js";
import { quote, quoteSome, type Sentence, shorten } from "../../model/text.js";
import { countBrokenNames } from "./api.js";
import { briefCounts, changeText, counted, rangeText, signedBytes, updateText } from "./figures.js";
import type { Line } from "./line.js";
import { isOptional, requirementName } from "./metadata.js";
import { type Alert, alertOf } from "./rank.js";

/** A dependency's line in the overview. */
export interface Row {
  readonly alert?: Alert | undefined;
  readonly name: string;
  readonly transitive?: boolean;
  readonly update: Sentence;
  readonly files: string;
  readonly size: string;
  readonly notes: Line;
}

const MOST_ALERTS = 3;
const NOTES_LENGTH = 44;
const VALUE_LENGTH = 40;
const SOURCES = { git: "git", url: "URL", path: "path" } as const;

export function packageRow(pkg: PackageReview): Row {
  const { name, summary, profile, outcome } = pkg;
  const read = outcome === "compared" || outcome === "added";
  return {
    alert: alertOf(pkg),
    name,
    transitive: pkg.role === "transitive",
    update: updateText(pkg),
    files: read ? briefCounts(profile ? { ...summary, added: profile.files } : summary) : "",
    size: read ? signedBytes(profile?.size ?? summary.sizeDelta) : "",
    notes: [notesOf(pkg).join("; ")],
  };
}

export function otherRow(other: OtherChange): Row {
  const { name, why, from, to, compareUrl } = other;
  const link = compareUrl === undefined ? [] : [" ", { text: "(commits)", href: compareUrl }];
  const notes = [`${SOURCES[why]} requirement, not compared`, ...link];
  const show = (address: string) => quote(tail(address, from ?? "", to ?? ""));
  return { name: name ?? "(unnamed)", update: changeText(from, to, show), files: "", size: "", notes };
}

/** Commits cut as git cuts them. */
export function withShortCommits(address: string): string {
  return address.replaceAll(/\b([\da-f]{10})[\da-f]{30}\b/g, "$1");
}

/** The end of an address, from the last separator before the two sides part. */
function tail(address: string, from: string, to: string): string {
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared++;
  const common = address.slice(0, shared);
  const origin = /^[^/]*\/\/[^/]*\//.exec(common);
  const start = origin ? Math.max(common.lastIndexOf("/"), common.lastIndexOf("@"), common.lastIndexOf("#")) : 0;
  const end = withShortCommits(address.slice(start));
  return shorten(start > 0 ? `…${end}` : end, 2 * VALUE_LENGTH);
}

export function rangeLine({ name, from, to, note }: RangeReview): Line {
  return [`${quote(name)} ${changeText(from, to, rangeText)}: `, note, "."];
}

/** Every reason for a look, and then whatever else keeps the row on one line. */
function notesOf(pkg: PackageReview): Sentence[] {
  const findings = pkg.findings.filter(({ severity }) => severity !== "info");
  const alerts = [...new Set<Sentence>(findings.map(({ rule }) => RULES[rule][1]))];
  const notes = alerts.slice(0, MOST_ALERTS);
  if (alerts.length > MOST_ALERTS) notes.push(`${alerts.length - MOST_ALERTS} more`);
  if (pkg.outcome === "failed") notes.push("not compared");
  if (pkg.downgrade) notes.push("downgrade");
  if (pkg.withheld) notes.push("private");
  notes.push(...advisoryNotes(pkg));

  for (const note of alerts.length > 0 ? [] : lesserNotes(pkg)) {
    if (notes.length === 0 || [...notes, note].join("; ").length <= NOTES_LENGTH) notes.push(note);
  }
  return notes;
}

function advisoryNotes({ advisories }: PackageReview): Sentence[] {
  const note = (effect: Advisory["effect"], verb: string) => {
    const count = advisories.filter((advisory) => advisory.effect === effect).length;
    return count > 0 ? [`${verb} ${counted(count, "advisory", "advisories")}`] : [];
  };
  return [...note("fixed", "fixes"), ...note("remains", "still has")];
}

/** The most telling first. */
function lesserNotes(pkg: PackageReview): Sentence[] {
  const { metadata, ignoredFindings, findings, search } = pkg;
  const brief = (text: string) => shorten(text, VALUE_LENGTH);
  const required = metadata.filter((change) => change.field === "Requires-Dist" && !isOptional(change));
  const added = [...new Set(required.filter(({ from }) => from === null).map(requirementName))];
  const rebound = required.length === 1 && added.length === 0 && required[0]?.to;
  const python = metadata.find(({ field }) => field === "Requires-Python")?.to;
  const broken = countBrokenNames(pkg);
  return [
    ignoredFindings.length > 0 && counted(ignoredFindings.length, "ignored finding"),
    added.length > 0 && `now requires ${quoteSome(added.map(brief), 2)}`,
    broken > 0 && counted(broken, "API break") + (search && pkg.impact.length === 0 ? ", no use found" : ""),
    findings.some(({ rule }) => rule === "young-release") && RULES["young-release"][1],
    rebound && !rebound.includes(";") && `now requires ${quote(brief(rebound))}`,
    python && `needs Python ${quote(brief(python))}`,
  ].flatMap((note) => note || []);
}
