import type { ReportLinks } from "../../model/links.js";
import type { PackageReview, Review } from "../../model/review.js";
import { headline } from "../headline.js";
import { REVIEW_COMMAND } from "../wording/command.js";
import { factsOf } from "../wording/facts.js";
import { counted } from "../wording/figures.js";
import { type Gap, gapsOf, ignoredText } from "../wording/gaps.js";
import type { Line } from "../wording/line.js";
import { otherRow, packageRow, rangeLine, type Row } from "../wording/overview.js";
import { readText } from "../wording/provenance.js";
import { rankPackages } from "../wording/rank.js";
import { packageAlerts, reviewFindings } from "./alerts.js";
import { atMost, type Block, byPriority, firstOf, fixed, lazy, NOTHING, optional, shared, sizeOf } from "./budget.js";
import { packageDetails } from "./details.js";
import { bullets, folded, leftOut, paragraph, small, titled } from "./elements.js";
import { inline } from "./escape.js";
import { overview } from "./overview.js";

export const COMMENT_MARKER = "<!-- wheelwatch -->";

/** GitHub's limit, on either reading of it, and that of a check run's summary. */
const COMMENT_BYTES = 65_535;
/** Up to so many rows share one table. Past that, the quiet ones stand below the findings. */
const ONE_TABLE_ROWS = 8;
const MOST_OPEN_ROWS = 40;
const MOST_OPEN_LINES = 3;
const MOST_OPEN_FOLDS = 5;
const MOST_LINES = 100;
const MOST_NAMES = 5;
/** Detail is worth only so much of a reader's scrolling, whatever room is left. */
const DETAIL_BYTES = { first: 20_000, further: 1_000, leastEach: 1_200 };
const MOST_DETAILS = 40;

interface CommentOptions {
  readonly links?: ReportLinks | undefined;
  readonly maxBytes?: number | undefined;
}

/** The comment. It fits `maxBytes` so long as its marker and headline do. */
export function renderMarkdown(review: Review, { links = {}, maxBytes = COMMENT_BYTES }: CommentOptions = {}): string {
  const opening = `${COMMENT_MARKER}\n### ${headline(review)}\n\n`;
  const packages = rankPackages(review.packages);
  const rows = [...packages.map(packageRow), ...review.other.map(otherRow)];
  const leading = rows.length > ONE_TABLE_ROWS ? rows.filter(({ alert }) => alert) : rows;
  const gaps = gapsOf(review, MOST_NAMES);
  const openGaps = gaps.length <= MOST_OPEN_LINES ? gaps : gaps.filter(({ wide }) => wide);

  const body = byPriority([
    [1, atMost(maxBytes / 8, reviewFindings(review))],
    [4, overview(leading)],
    [2, atMost(maxBytes / 2, packageAlerts(packages, links))],
    [3, atMost(maxBytes / 8, titled("Not checked", gapList(openGaps)))],
    [5, quietRows(rows.slice(leading.length), leading.length > 0)],
    [6, atMost(maxBytes / 8, ranges(review))],
    [8, details(packages, links)],
    [7, atMost(maxBytes / 8, blindSpots(gaps.slice(openGaps.length)))],
    [0, footer(review)],
  ]);
  const fitting = firstOf(body, fixed(paragraph(leftOut(rows.length, "update"))), NOTHING);
  return `${(opening + fitting(maxBytes - sizeOf(opening))).trimEnd()}\n`;
}

function lineList(lines: readonly Line[], noun: string): Block {
  return bullets(lines, { show: inline, most: MOST_LINES, noun });
}

function gapList(gaps: readonly Gap[]): Block {
  return lineList(
    gaps.map(({ line }) => line),
    "item",
  );
}

function quietRows(rows: readonly Row[], afterOthers: boolean): Block {
  const title = counted(rows.length, afterOthers ? "other update" : "update");
  if (rows.length > MOST_OPEN_ROWS) return folded(title, overview(rows));
  return afterOthers ? titled(title, overview(rows)) : overview(rows);
}

function ranges(review: Review): Block {
  const list = lineList(review.ranges.map(rangeLine), "range");
  const title = counted(review.ranges.length, "changed range");
  return review.ranges.length > MOST_OPEN_LINES ? folded(title, list) : titled(title, list);
}

/** The corners of packages that could not be read. When they are many, only their count is in the open. */
function blindSpots(gaps: readonly Gap[]): Block {
  return folded(`Not checked: ${counted(gaps.length, "thing")} inside the packages`, gapList(gaps));
}

function details(packages: readonly PackageReview[], links: ReportLinks): Block {
  const told = packages.filter((pkg) => pkg.outcome === "compared" || pkg.outcome === "added" || factsOf(pkg).length);
  const blocks = told.map((pkg) => lazy(() => packageDetails(pkg, links, packages.length > 1)));
  const rest = (count: number) =>
    paragraph(`Details of ${leftOut(count, "package", `${REVIEW_COMMAND} --format html`)}`);
  const all = shared(blocks, DETAIL_BYTES.leastEach, rest, MOST_DETAILS);
  const limited = atMost(DETAIL_BYTES.first + DETAIL_BYTES.further * (blocks.length - 1), all);
  return told.length > MOST_OPEN_FOLDS ? folded("What changed in each package", limited) : limited;
}

function footer(review: Review): Block {
  const sentences = [ignoredText(review, MOST_NAMES), readText(review.packages)].flatMap((text) => text ?? []);
  if (sentences.length === 0) return NOTHING;
  return optional(() => fixed(small(sentences.map((sentence) => inline([sentence])).join(" "))));
}
