import type { OtherChange } from "../../model/bumps.js";
import type { PackageReview, RangeReview } from "../../model/review.js";
import { quote, type Sentence, shorten } from "../../model/text.js";
import { effectsOf } from "../headline.js";
import { brokenNames } from "./api.js";
import { briefCounts, changeText, counted, rangeText, updateText } from "./figures.js";
import { joinLines, type Line, listOf } from "./line.js";
import { type Alert, alertOf } from "./rank.js";
import { highlights, isPreRelease, roleTraits, bumpLevelOf } from "./traits.js";

/** A dependency's line in the overview. */
export interface Row {
  readonly alert?: Alert | undefined;
  readonly name: string;
  readonly update: Sentence;
  /** Set when the update is not an ordinary minor or patch upgrade. */
  readonly step?: "major" | "downgrade" | "pre-release" | undefined;
  /** How this repository uses the package. */
  readonly role: Line;
  readonly files: string;
  readonly notes: Line;
}

export const FILES_LEGEND = "Files in the wheel's RECORD: + added, − removed, ~ changed.";

const MAX_EFFECTS = 2;
const MAX_HIGHLIGHTS = 2;
const VALUE_LENGTH = 40;
const SOURCES = { git: "git", url: "URL", path: "path" } as const;

export function packageRow(pkg: PackageReview): Row {
  const read = pkg.outcome === "compared" || pkg.outcome === "added";
  const step = bumpLevelOf(pkg) === "major" ? "major" : isPreRelease(pkg) ? "pre-release" : undefined;
  return {
    alert: alertOf(pkg),
    name: pkg.name,
    update: updateText(pkg),
    step: pkg.downgrade ? "downgrade" : step,
    role: joinLines(roleTraits(pkg, 1), ", "),
    files: read ? briefCounts(pkg) : "",
    notes: notesOf(pkg),
  };
}

export function otherRow(other: OtherChange): Row {
  const { name, why, from, to, compareUrl } = other;
  const link = compareUrl === undefined ? [] : [" ", { text: "(commits)", href: compareUrl }];
  const notes = [`${SOURCES[why]} requirement, not compared`, ...link];
  const show = (address: string) => quote(tail(address, from ?? "", to ?? ""));
  return { name: name ?? "(unnamed)", update: changeText(from, to, show), role: [], files: "", notes };
}

/** Abbreviates each full commit hash in a URL, as git does. */
export function withShortCommits(address: string): string {
  return address.replaceAll(/\b([\da-f]{10})[\da-f]{30}\b/g, "$1");
}

/** The end of a URL, from the last separator before the old and new URLs differ. */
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

/** Why the package needs a look, or else its highlights. A breaking change that is not used here is neither. */
function notesOf(pkg: PackageReview): Line {
  const effects = [...effectsOf(pkg), ...(pkg.outcome === "failed" ? ["not compared"] : [])].map((text) => [text]);
  if (effects.length > 0) return listOf(effects, MAX_EFFECTS);
  const breaks = pkg.search ? 0 : brokenNames(pkg).length;
  const notes = [...highlights(pkg), ...(breaks > 0 ? [counted(breaks, "breaking API change")] : [])];
  return [notes.slice(0, MAX_HIGHLIGHTS).join("; ")];
}
