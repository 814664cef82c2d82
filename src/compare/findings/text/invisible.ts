import type { Severity } from "../../../model/finding.js";
import { joinWords } from "../../../model/text.js";
import { excerpt } from "../grouping.js";
import { lineFinder, proseFinder, type TextCheck, type TextSign } from "./reading.js";

// This matches UTF-16 code units, since matching code points is several times slower. The surrogate pair at the end
// covers tag characters and variation selectors.
const INVISIBLE =
  /(?:[\u00ad\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\u3164\ufeff\uffa0]|[\ufe00-\ufe0f]|\udb40[\udc00-\uddef]){1,64}/g;
const REORDERING = /[\u202a-\u202e\u2066-\u2069]/;
const OVERRIDE = /[\u202d\u202e]/;
const RIGHT_TO_LEFT_LETTER = /[\u05d0-\u05ea\u0620-\u06d3\u0710-\u07b1]/;
const NOT_ASCII = /[^\0-\x7f]/;
/** The longest run in ordinary text is the tag sequence of a regional flag emoji. */
const LONGEST_ORDINARY_RUN = 7;
/** Real text has a few dozen at most. */
const MAX_SIGNS = 1_000;
const CONTEXT = 40;

/** Finds the characters that reorder a line or are invisible, where no writing system or emoji needs them. */
export const invisibleCharacters: TextCheck = (text, kind) => {
  const [lineAt, isProse] = [lineFinder(text), proseFinder(text)];
  const signs: TextSign[] = [];
  for (const { 0: run, index } of text.matchAll(INVISIBLE)) {
    const line = lineAt(index);
    const before = text.slice(Math.max(line.start, index - CONTEXT), index);
    const after = text.slice(index + run.length, Math.min(line.end, index + run.length + CONTEXT));
    if (isOrdinaryUse(run, before, after)) continue;
    const inProse = () => /(^|\s)# [^'"]*$/.test(before) || (kind === "python" && isProse(index));
    const isAtLimit = signs.length === MAX_SIGNS;
    const severity = isAtLimit ? "high" : severityOf(run, before, after, inProse);
    const what = `${REORDERING.test(run) ? "bidirectional control" : "invisible"} characters (${codePoints(run)})`;
    const key = `invisible ${severity} ${/\w*$/.exec(before)?.[0]}${run}${/^\w*/.exec(after)?.[0]}`;
    const evidence = excerpt(before + run + after);
    signs.push({ key, rule: "invisible-characters", severity, what, line: line.number, evidence });
    if (isAtLimit) break;
  }
  return signs;
};

/** Joiners, marks and selectors belong to emoji, to many scripts, and to ranges in a character class. */
function isOrdinaryUse(run: string, before: string, after: string): boolean {
  if (Array.from(run).length > LONGEST_ORDINARY_RUN || OVERRIDE.test(run)) return false;
  if (REORDERING.test(run)) return RIGHT_TO_LEFT_LETTER.test(before.slice(-2) + after.slice(0, 2));
  return (
    NOT_ASCII.test(before.slice(-1) + after.slice(0, 1)) || /^-[^\0-\x7f]/.test(after) || /[^\0-\x7f]-$/.test(before)
  );
}

function severityOf(run: string, before: string, after: string, inProse: () => boolean): Severity {
  if (REORDERING.test(run) || Array.from(run).length > LONGEST_ORDINARY_RUN) return "high";
  // These are harmless alone in a string (a character table), or in comments and docstrings (from copy and paste).
  const isTableEntry = /[:,([{] ?u?["']$/.test(before) && /^["']/.test(after);
  return isTableEntry || inProse() ? "info" : "medium";
}

function codePoints(run: string): string {
  const names = Array.from(run, (one) => `U+${one.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`);
  return joinWords([...new Set(names)].slice(0, 3));
}
