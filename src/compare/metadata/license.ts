import type { Distribution } from "../../model/distribution.js";
import { byText, shorten } from "../../model/text.js";
import type { MetadataFields } from "../../python/metadata.js";
import { decodeUtf8 } from "../content.js";

export interface License {
  /** The licence as the release states it, or null if it states none. */
  readonly label: string | null;
  /** The licences recognised in it, each with its version or variant, or "" when that is not stated. */
  readonly families: ReadonlyMap<string, string>;
  /** The opening letters of its licence files. Digits are dropped, so a new copyright year changes nothing. */
  readonly wording: string;
}

/**
 * `reworded` means the same licence. `restated` means that the terms are unclear or no stricter, as when the licence of
 * bundled code is added.
 */
export type LicenseChange = "reworded" | "restated" | "changed";

/** Each licence's name, a pattern for its name or opening text, and whether it is permissive. */
const FAMILIES: readonly (readonly [string, RegExp, boolean])[] = [
  ["MIT", /\bMIT\b(?!-CMU)|\bexpat\b|permission is hereby granted, free of charge/i, true],
  ["BSD", /BSD|redistribution and use in source and binary forms/i, true],
  ["Apache", /apache|\bASL\b/i, true],
  ["ISC", /\bISCL?\b|permission to use, copy, modify, and\/or distribute/i, true],
  ["PSF", /\bPSFL?\b|python software foundation|\bpython-2\.0/i, true],
  ["Zlib", /\bzlib\b/i, true],
  ["HPND", /\bHPND\b|\bMIT-CMU\b|historical permission notice/i, true],
  ["ZPL", /\bZPL|zope public/i, true],
  ["Boost", /\bBSL-1\.0|\bboost\b/i, true],
  ["Public domain", /public.domain|unlicense\b|\bCC0/i, true],
  ["AGPL", /\bAGPL|affero/i, false],
  ["LGPL", /\bLGPL|(lesser|library) (general public|GPL)/i, false],
  ["GPL", /(?<!lesser |library |affero )(\bGPL|general public licen[cs]e)/i, false],
  ["MPL", /\bMPL|mozilla public/i, false],
  ["EPL", /\bEPL|eclipse public/i, false],
  ["EUPL", /\bEUPL|european union public/i, false],
  ["BUSL", /\bBUSL|\bBSL.1\.1|business source/i, false],
  ["SSPL", /\bSSPL|server side public/i, false],
  ["Elastic", /\belastic.(2|licen[cs]e)|\bELv2/i, false],
  ["FSL", /\bFSL\b|functional source/i, false],
  ["Non-commercial", /non.?commercial|\bBY-NC|commons.clause/i, false],
  ["Proprietary", /proprietary|\bcommercial licen[cs]e/i, false],
];

/** A field longer than this contains the licence's full text, often followed by the licences of bundled code. */
const LONGEST_NAME = 200;
const OPENING = 1200;
const LICENSE_FILE = /^(licenses\/)?(licen[cs]e|copying)[^/]*$/i;

export function licenseOf(fields: MetadataFields, distribution: Distribution): License {
  const stated = fields.get("license-expression")?.[0] || fields.get("license")?.[0]?.replace(/^UNKNOWN$/, "") || "";
  const classifiers = (fields.get("classifier") ?? [])
    .filter((classifier) => classifier.startsWith("License ::"))
    .map((classifier) => classifier.slice(classifier.lastIndexOf("::") + 2).trim())
    .filter((name) => name !== "OSI Approved")
    .join(", ");
  // Classifiers are often not updated after a relicensing, so a name in the licence field takes precedence.
  const sources = stated.length > LONGEST_NAME ? [classifiers, stated] : [stated, classifiers];
  const readings = sources.filter(Boolean).map((text) => ({ text, families: familiesIn(text) }));
  const { text, families } = readings.find((each) => each.families.size > 0) ?? readings[0] ?? { families: new Map() };
  const label = text && text.length > LONGEST_NAME ? [...families.keys()].join(", ") || shorten(text, 60) : text;
  return { label: label?.replaceAll("\n", " ") ?? null, families, wording: wordingOf(distribution) };
}

function familiesIn(text: string): Map<string, string> {
  const opening = text.slice(0, OPENING).replaceAll(/\s+/g, " ");
  const found = FAMILIES.filter(([, pattern]) => pattern.test(opening)).map(([name]) => name);
  // A version number can be tied to a licence only when the text is short and names a single licence.
  const variant = found.length === 1 && text.length <= LONGEST_NAME ? /(?<![\d.])[1-4](?!\d)/.exec(text)?.[0] : "";
  return new Map(found.map((name) => [name, variant ?? ""]));
}

function wordingOf({ members }: Distribution): string {
  return members
    .filter(({ destination, installPath }) => destination !== "site-packages" && LICENSE_FILE.test(installPath))
    .map((member) => lettersOf(decodeUtf8(member.head() ?? new Uint8Array())).slice(0, OPENING))
    .sort(byText)
    .join("");
}

function lettersOf(text: string): string {
  return text.toLowerCase().replaceAll(/[^a-z]/g, "");
}

export function compareLicenses(old: License, next: License): LicenseChange {
  if (old.families.size === 0 || next.families.size === 0) {
    const hasSameFiles = old.wording !== "" && old.wording === next.wording;
    if (lettersOf(old.label ?? "") === lettersOf(next.label ?? "")) return "reworded";
    return hasSameFiles || old.label === null || next.label === null ? "restated" : "changed";
  }
  const [gained, lost] = [lacking(next, old), lacking(old, next)];
  if (gained.length + lost.length === 0) return "reworded";
  const keepsOne = lost.length < old.families.size;
  const isPermissive = (name: string) => FAMILIES.some(([family, , permissive]) => family === name && permissive);
  const losesEveryPermissive = lost.some(isPermissive) && ![...next.families.keys()].some(isPermissive);
  return keepsOne && gained.every(isPermissive) && !losesEveryPermissive ? "restated" : "changed";
}

/** The licences of `a` that `b` does not have. "BSD" and "BSD-3-Clause" are taken for the same. */
function lacking(a: License, b: License): string[] {
  return [...a.families].flatMap(([name, variant]) => {
    const other = b.families.get(name);
    return other === undefined || (variant && other && variant !== other) ? name : [];
  });
}
