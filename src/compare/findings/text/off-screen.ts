import { formatCount } from "../../../model/text.js";
import { excerpt } from "../grouping.js";
import { lineFinder, proseFinder, type TextCheck, type TextSign } from "./reading.js";

/**
 * The smallest gaps that are reported. Generated code aligns columns and continuation lines with wide gaps, but nobody
 * aligns a statement after a semicolon.
 */
const MIN_GAP = { besideSemicolon: 80, insideLine: 150, indentation: 200, blankLines: 200 };
const TAB_WIDTH = 8;
const GAP = /(?<![ \t\f\r\n])[ \t\f\r\n]{19}[ \t\f\r\n]*/g;
const HALF_GAP = MIN_GAP.besideSemicolon / 2;

/** Code that whitespace pushes past the edge of an editor or a diff. */
export const offScreenCode: TextCheck = (text, kind) => {
  if (!mayHaveGap(text)) return [];
  const [lineAt, isProse] = [lineFinder(text), proseFinder(text)];
  const signs: TextSign[] = [];
  for (const { 0: gap, index } of text.matchAll(GAP)) {
    if (gap.length < MIN_GAP.besideSemicolon && !gap.includes("\t")) continue;
    const after = index + gap.length;
    const hidden = text.slice(after, after + 200).split(/[\r\n]/, 1)[0] ?? "";
    const what =
      /^[^#|]/.test(hidden) && /\w/.test(hidden) && describeGap(gap, text[index - 1] === ";" || hidden[0] === ";");
    if (!what || (kind === "python" && isProse(after))) continue;
    const key = `off-screen ${hidden.replaceAll(/\s/g, "")}`;
    const evidence = excerpt(hidden);
    signs.push({ key, rule: "off-screen-code", severity: "medium", what, line: lineAt(after).number, evidence });
  }
  return signs;
};

/** A wide gap without tabs covers a whole `HALF_GAP` step, so most characters can be skipped. */
function mayHaveGap(text: string): boolean {
  if (text.includes("\t")) return true;
  for (let at = 0; at < text.length; at += HALF_GAP) {
    if (text.charCodeAt(at) <= 0x20 && text.slice(at, at + HALF_GAP).trimEnd() === "") return true;
  }
  return false;
}

function describeGap(gap: string, besideSemicolon: boolean): string | null {
  const lines = gap.split("\n");
  if (lines.length > MIN_GAP.blankLines) return `code below ${formatCount(lines.length - 2)} blank lines`;
  const last = lines.at(-1) ?? "";
  const width = last.length + (last.split("\t").length - 1) * (TAB_WIDTH - 1);
  const minimum = besideSemicolon
    ? MIN_GAP.besideSemicolon
    : lines.length > 1
      ? MIN_GAP.indentation
      : MIN_GAP.insideLine;
  return width >= minimum ? `code behind ${formatCount(width)} columns of whitespace` : null;
}
