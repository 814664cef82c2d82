import type { OtherChange } from "../../model/bumps.js";
import type { MetadataChange, PackageReview, RangeReview } from "../../model/review.js";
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

const MOST_NOTES = 3;
const NOTE_LENGTH = 40;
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
  const link = compareUrl === undefined ? [] : ["; ", { text: "see the commits", href: compareUrl }];
  const notes = [`${SOURCES[why]} requirement, not compared`, ...link];
  const show = (address: string) => quote(tail(address, from ?? "", to ?? ""));
  return { name: name ?? "(unnamed)", update: changeText(from, to, show), files: "", size: "", notes };
}

/** The end of an address, from the last separator before the two sides part, with a commit cut as git cuts it. */
function tail(address: string, from: string, to: string): string {
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared++;
  const common = address.slice(0, shared);
  const origin = /^[^/]*\/\/[^/]*\//.exec(common);
  const start = origin ? Math.max(common.lastIndexOf("/"), common.lastIndexOf("@"), common.lastIndexOf("#")) : 0;
  const end = address.slice(start).replaceAll(/\b([\da-f]{10})[\da-f]{30}\b/g, "$1");
  return shorten(start > 0 ? `…${end}` : end, 2 * NOTE_LENGTH);
}

export function rangeLine({ name, from, to, note }: RangeReview): Line {
  return [`${quote(name)} ${changeText(from, to, rangeText)}: `, note, "."];
}

/** Every reason for a look, and then whatever else fits. */
function notesOf(pkg: PackageReview): Sentence[] {
  const findings = pkg.findings.filter(({ severity }) => severity !== "info");
  const alerts = [...new Set<Sentence>(findings.map(({ rule }) => RULES[rule][1]))];
  const leading = alerts.slice(0, MOST_NOTES);
  if (alerts.length > MOST_NOTES) leading.push(`${alerts.length - MOST_NOTES} more`);
  if (pkg.outcome === "failed") leading.push("not compared");
  if (pkg.downgrade) leading.push("downgrade");
  if (pkg.withheld) leading.push("private");

  const others = [...advisoryNotes(pkg), ...apiNotes(pkg), ...requirementNotes(pkg.metadata)];
  if (pkg.findings.some(({ rule, severity }) => rule === "young-release" && severity === "info")) {
    others.push(RULES["young-release"][1]);
  }
  if (pkg.ignoredFindings.length > 0) others.push(counted(pkg.ignoredFindings.length, "ignored finding"));
  return [...leading, ...others.slice(0, Math.max(0, MOST_NOTES - 2 * alerts.length))];
}

function advisoryNotes({ advisories }: PackageReview): Sentence[] {
  const note = (effect: string, verb: string) => {
    const count = advisories.filter((advisory) => advisory.effect === effect).length;
    return count > 0 ? [`${verb} ${counted(count, "advisory", "advisories")}`] : [];
  };
  return [...note("fixed", "fixes"), ...note("remains", "still has")];
}

function apiNotes(pkg: PackageReview): Sentence[] {
  const count = countBrokenNames(pkg);
  if (count === 0 || pkg.impact.length > 0) return [];
  return [counted(count, "API change") + (pkg.search ? ", no use found" : "")];
}

function requirementNotes(metadata: readonly MetadataChange[]): Sentence[] {
  const brief = (text: string) => shorten(text, NOTE_LENGTH);
  const python = metadata.find(({ field }) => field === "Requires-Python")?.to;
  const required = metadata.filter((change) => change.field === "Requires-Dist" && !isOptional(change));
  const added = [...new Set(required.filter(({ from }) => from === null).map(requirementName))];
  const [only, ...more] = required;

  const notes = python ? [`needs Python ${quote(brief(python))}`] : [];
  if (added.length > 0) notes.push(`now requires ${quoteSome(added.map(brief), 2)}`);
  else if (only?.to && more.length === 0) notes.push(`now requires ${quote(brief(only.to.split(";", 1).join("")))}`);
  else if (only) notes.push(`changes ${counted(required.length, "requirement")}`);
  return notes;
}
