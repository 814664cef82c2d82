// Scores a hunk boundary before a given line. The weights are those of git's indent heuristic, which were fitted to
// human choices, so hunks begin and end where reviewers expect.
const AT_START = 1;
const AT_END = 21;
const PER_BLANK = -30;
const PER_BLANK_AFTER = 6;
const INDENTED = { tight: -4, spaced: 10 };
const OUTDENTED_THEN_INDENTED = { tight: 24, spaced: 17 };
const OUTDENTED = { tight: 23, spaced: 17 };
const INDENT_WEIGHT = 60;

const MAX_SLIDE = 100;
const MAX_BLANKS = 20;
const MAX_INDENT = 200;
const NO_INDENT = -1;

interface Score {
  readonly indent: number;
  readonly penalty: number;
}

/** Where a run of `length` lines should end, given that it may end anywhere from `highest` to `lowest`. */
export function bestEnd(lines: readonly string[], length: number, highest: number, lowest: number): number {
  let best: (Score & { end: number }) | undefined;
  for (let end = Math.max(highest, lowest - length - 1, lowest - MAX_SLIDE); end <= lowest; end++) {
    const [top, bottom] = [scoreCut(lines, end - length), scoreCut(lines, end)];
    const [indent, penalty] = [top.indent + bottom.indent, top.penalty + bottom.penalty];
    if (!best || INDENT_WEIGHT * Math.sign(indent - best.indent) + penalty - best.penalty <= 0) {
      best = { end, indent, penalty };
    }
  }
  return best?.end ?? lowest;
}

function scoreCut(lines: readonly string[], at: number): Score {
  const own = indentOf(lines[at] ?? "");
  const [above, below] = [nearestText(lines, at, -1), nearestText(lines, at, 1)];
  const blanksAfter = own === NO_INDENT ? 1 + below.blanks : 0;
  const blanks = above.blanks + blanksAfter;
  const indent = own === NO_INDENT ? below.indent : own;

  let penalty = PER_BLANK * blanks + PER_BLANK_AFTER * blanksAfter;
  if (at === 0) penalty += AT_START;
  if (at === lines.length) penalty += AT_END;
  if (indent !== NO_INDENT && above.indent !== NO_INDENT && indent !== above.indent) {
    const step = indent > above.indent ? INDENTED : below.indent > indent ? OUTDENTED_THEN_INDENTED : OUTDENTED;
    penalty += blanks > 0 ? step.spaced : step.tight;
  }
  return { indent, penalty };
}

function nearestText(lines: readonly string[], from: number, step: 1 | -1): { blanks: number; indent: number } {
  for (let blanks = 0; blanks < MAX_BLANKS; blanks++) {
    const line = lines[from + step * (blanks + 1)];
    const indent = indentOf(line ?? "");
    if (line === undefined || indent !== NO_INDENT) return { blanks, indent };
  }
  return { blanks: MAX_BLANKS, indent: 0 };
}

function indentOf(line: string): number {
  let indent = 0;
  for (const character of line) {
    if (character === " ") indent += 1;
    else if (character === "\t") indent += 8 - (indent % 8);
    else if (character !== "\r" && character !== "\n") return indent;
    if (indent >= MAX_INDENT) return MAX_INDENT;
  }
  return NO_INDENT;
}
