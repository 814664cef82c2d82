// The report of `wheelwatch fix`: which lines it fixed, and which it left alone and why.
import type { Impact } from "../model/api.js";
import { groupBy } from "../model/group.js";
import type { Review } from "../model/review.js";
import { quote } from "../model/text.js";
import { isEmpty } from "../model/verdict.js";
import { joinSections, Terminal, type TextOptions } from "./text/terminal.js";
import { counted } from "./wording/figures.js";
import { gapsOf } from "./wording/gaps.js";
import { inFull, type Line } from "./wording/line.js";
import { causeLine, causesOf, countLines } from "./wording/uses.js";

export interface Fixed {
  readonly files: readonly { readonly path: string; readonly lines: number }[];
  /** Why a file was not written, by path. */
  readonly refused: ReadonlyMap<string, string>;
  /** The review of the checkout after the edits. */
  readonly review: Review;
  readonly isDryRun: boolean;
}

export function renderFix(fixed: Fixed, options: TextOptions): string {
  const { files, review } = fixed;
  const terminal = new Terminal(options);
  const others = review.packages.flatMap(({ name, findings }) =>
    findings.some(({ rule, severity }) => severity !== "info" && !rule.endsWith("-usage")) ? quote(name) : [],
  );
  return joinSections([
    [
      ...terminal.wrap([headingOf(fixed)], { style: "bold" }),
      ...files.flatMap(({ path, lines }) =>
        terminal.wrap([`${quote(path)}: ${counted(lines, "line")}`], { lead: "  - " }),
      ),
    ],
    ...[...unfixedLines(fixed)].map(([why, lines]) =>
      terminal.list(
        `Left, since ${why}`,
        lines.map(({ line }) => line),
      ),
    ),
    terminal.list(
      "Not checked",
      gapsOf(review, Infinity).map(({ line }) => inFull(line)),
    ),
    others.length > 0 ? terminal.wrap([`\`wheelwatch review\` has more to say about ${others.join(", ")}.`]) : [],
  ]);
}

function headingOf({ files, review, isDryRun }: Fixed): string {
  if (isEmpty(review)) return "There is nothing to fix: no dependency changed";
  const fixedLines = files.reduce((sum, { lines }) => sum + lines, 0);
  const left = countLines(review.packages.flatMap(({ impact, possibleImpact }) => [...impact, ...possibleImpact]));
  const [verb, leave] = isDryRun ? ["Would mend", "leave"] : ["Mended", "left"];
  if (fixedLines + left === 0) return "Found no line to mend";
  const done = `${verb} ${counted(fixedLines, "line")}${fixedLines > 0 ? ` in ${counted(files.length, "file")}` : ""}`;
  return left > 0 ? `${done}, and ${leave} ${counted(left, "line")}` : done;
}

function unfixedLines({ review, refused }: Fixed): Map<string, { line: Line }[]> {
  const lines = review.packages.flatMap((pkg) =>
    [pkg.impact, pkg.possibleImpact].flatMap((uses) => {
      const isCertain = uses === pkg.impact;
      const byReason = groupBy(uses, (use) => (isCertain ? reasonOf(use, refused) : "the break is not certain"));
      return [...byReason].flatMap(([why, own]) =>
        causesOf(own.map((use) => ({ ...use, fixable: undefined }))).map((cause) => {
          return { why, line: inFull(causeLine(pkg, {}, cause, isCertain)) };
        }),
      );
    }),
  );
  return groupBy(lines, ({ why }) => why);
}

function reasonOf({ file, fixable, whyLeft, replacement }: Impact, refused: Fixed["refused"]): string {
  if (fixable) return refused.get(file) ?? "the edits did not come to an end";
  if (whyLeft !== undefined) return whyLeft;
  return replacement === undefined
    ? "the releases show no replacement"
    : "the replacement is not proved to do the same here";
}
