import type { ReportLinks } from "../../model/links.js";
import type { PackageReview, Review } from "../../model/review.js";
import { needsLook } from "../../model/verdict.js";
import type { Gate } from "../acceptance.js";
import { namedHeadline, plainHeadline, loneUpdate } from "../headline.js";
import { REVIEW_COMMAND } from "../wording/command.js";
import { counted } from "../wording/figures.js";
import { type Gap, gapsOf, ignoredLine, smallGapsLine } from "../wording/gaps.js";
import type { Line } from "../wording/line.js";
import { notesOf, introLinesOf } from "../wording/notes.js";
import { otherRow, packageRow, rangeLine, type Row } from "../wording/overview.js";
import { reviewFilesReadText } from "../wording/files-read.js";
import { alertOf, packagesToShow } from "../wording/rank.js";
import { acceptanceDetails, packageAlertList, reviewFindings } from "./alerts.js";
import {
  atMost,
  type Block,
  byPriority,
  firstOf,
  fixed,
  framed,
  lazy,
  NOTHING,
  optional,
  shareEqually,
  sizeOf,
} from "./budget.js";
import { bullets, collapsible, underBoldLabel, leftOut, paragraph, small, underHeading } from "./elements.js";
import { inline } from "./escape.js";
import { iconOf, overview } from "./overview.js";
import { collapsedPackage, headingOf, isRead, listedPackage, openPackage } from "./package.js";

export const COMMENT_MARKER = "<!-- wheelwatch -->";

/** GitHub's limit for a comment and for a check run's summary, whether it counts bytes or characters. */
const COMMENT_BYTES = 65_535;
/** Up to this many updates are shown expanded, each with its files. More than that get a table. */
const MAX_OPEN_PACKAGES = 3;
/** Up to this many rows share one table. With more, updates without findings get a second table below the findings. */
const ONE_TABLE_ROWS = 8;
const MAX_OPEN_ROWS = 40;
const MAX_FOLDS_AMONG_FINDINGS = 8;
const MAX_OPEN_LINES = 3;
const MAX_LINES = 100;
const MAX_NAMES = 5;
/** Caps the details, so that the comment stays quick to scroll even when there is space for more. */
const FOLD_BYTES = { alone: 30_000, few: 14_000, flagged: 9_000, quiet: 5_000, allQuiet: 40_000 };
const MIN_BYTES = { findings: 500, files: 300 };

const LEGEND = "RECORD lists a wheel's files: `+` added, `-` removed, `~` changed.";

interface CommentOptions {
  readonly links?: ReportLinks | undefined;
  readonly maxBytes?: number | undefined;
  readonly gate?: Gate | undefined;
}

/** A block, and its priority when bytes are given out. */
type Part = readonly [priority: number, block: Block];

/** Renders the comment. The result fits in `maxBytes` as long as the marker and the heading do. */
export function renderMarkdown(review: Review, options: CommentOptions = {}): string {
  const { links = {}, maxBytes = COMMENT_BYTES, gate } = options;
  const packages = packagesToShow(review);
  const alert = (packages[0] && alertOf(packages[0])) ?? (needsLook(review) ? "medium" : undefined);
  const openingWith = (answer: string) => fixed(`${COMMENT_MARKER}\n### ${iconOf(alert)}${inline([answer])}\n\n`);
  const opening = firstOf(openingWith(namedHeadline(review)), openingWith(plainHeadline(review)))(maxBytes);
  const gaps = gapsOf(review, MAX_NAMES);
  const openGaps = gaps.length <= MAX_OPEN_LINES ? gaps : gaps.filter(({ wide }) => wide);
  const notChecked = atMost(maxBytes / 8, underBoldLabel("Not checked", gapList(openGaps)));
  const acceptance = atMost(maxBytes / 8, acceptanceDetails(review, gate));
  const isFew = packages.length <= MAX_OPEN_PACKAGES;

  const body = byPriority([
    [1, atMost(maxBytes / 8, reviewFindings(review))],
    ...(isFew ? fewUpdates : manyUpdates)({ review, packages, links, maxBytes, notChecked, acceptance }),
    [6, atMost(maxBytes / 8, ranges(review))],
    [7, atMost(maxBytes / 8, smallerGaps(gaps.slice(openGaps.length)))],
    [0, footer(review, isFew)],
  ]);
  const updates = packages.length + review.other.length;
  const fitting = firstOf(body, fixed(paragraph(leftOut(updates, "update"))), NOTHING);
  return `${(opening + fitting(maxBytes - sizeOf(opening))).trimEnd()}\n`;
}

interface Layout {
  readonly review: Review;
  /** Sorted by `rankPackages`. */
  readonly packages: readonly PackageReview[];
  readonly links: ReportLinks;
  readonly maxBytes: number;
  readonly notChecked: Block;
  readonly acceptance: Block;
}

function fewUpdates({ review, packages, links, maxBytes, notChecked, acceptance }: Layout): Part[] {
  const only = loneUpdate(review);
  const afterFindings = byPriority([
    [1, notChecked],
    [2, acceptance],
  ]);
  if (only && packages.length > 0) return [[2, openPackage(only, links, FOLD_BYTES.alone, afterFindings)]];
  const sections = packages.map((pkg) => {
    return byPriority([
      [0, fixed(headingOf(pkg))],
      [1, openPackage(pkg, links, FOLD_BYTES.few)],
    ]);
  });
  const rest = (count: number) => paragraph(leftOut(count, "update"));
  return [
    [2, notChecked],
    [4, atMost((maxBytes * 3) / 4, shareEqually(sections, MIN_BYTES.findings, rest))],
    [5, overview(review.other.map(otherRow), false)],
    [3, acceptance],
  ];
}

function manyUpdates({ review, packages, links, maxBytes, notChecked, acceptance }: Layout): Part[] {
  const rows = [...packages.map(packageRow), ...review.other.map(otherRow)];
  const leading = rows.length > ONE_TABLE_ROWS ? rows.filter(({ alert }) => alert) : rows;
  const flagged = packages.filter(needsLook);
  // Details go under the findings only when few packages have findings, or they would crowd out other findings.
  const withFolds = flagged.length <= MAX_FOLDS_AMONG_FINDINGS ? flagged : [];
  const findings = flagged.map((pkg) => {
    const fold = withFolds.includes(pkg)
      ? optional(() => atMost(FOLD_BYTES.flagged, collapsedPackage(pkg, links)))
      : NOTHING;
    return byPriority([
      [1, framed(headingOf(pkg), packageAlertList(pkg, links))],
      [2, fold],
    ]);
  });
  const rest = (count: number) => paragraph(`The findings of ${leftOut(count, "package")}`);
  const hasDetails = (pkg: PackageReview) => isRead(pkg) || introLinesOf(pkg).length + notesOf(pkg).length > 0;
  return [
    [4, overview(leading, true)],
    [2, atMost(maxBytes / 2, shareEqually(findings, MIN_BYTES.findings, rest))],
    [3, notChecked],
    [3, acceptance],
    [5, rowsWithoutAlerts(rows.slice(leading.length), leading.length > 0)],
    [
      8,
      filesOfEach(
        packages.filter((pkg) => hasDetails(pkg) && !withFolds.includes(pkg)),
        links,
      ),
    ],
  ];
}

/** A collapsed section for each package, or one for all of them when even the summary lines would be a long list. */
function filesOfEach(packages: readonly PackageReview[], links: ReportLinks): Block {
  const show = packages.length > MAX_OPEN_ROWS ? listedPackage : collapsedPackage;
  const blocks = packages.map((pkg) => lazy(() => atMost(FOLD_BYTES.quiet, show(pkg, links))));
  const rest = (count: number) =>
    paragraph(`The files of ${leftOut(count, "package", `${REVIEW_COMMAND} --format html`)}`);
  const all = optional(() => atMost(FOLD_BYTES.allQuiet, shareEqually(blocks, MIN_BYTES.files, rest)));
  return show === listedPackage ? collapsible(`The files of ${counted(packages.length, "update")}`, all) : all;
}

function lineList(lines: readonly Line[], noun: string): Block {
  return bullets(lines, { show: inline, most: MAX_LINES, noun });
}

function gapList(gaps: readonly Gap[]): Block {
  return lineList(
    gaps.map(({ line }) => line),
    "item",
  );
}

function rowsWithoutAlerts(rows: readonly Row[], afterOthers: boolean): Block {
  const title = counted(rows.length, afterOthers ? "other update" : "update");
  if (rows.length > MAX_OPEN_ROWS) return collapsible(title, overview(rows, true));
  return afterOthers ? underHeading(title, overview(rows, false)) : overview(rows, true);
}

function ranges(review: Review): Block {
  const list = lineList(review.ranges.map(rangeLine), "range");
  const title = counted(review.ranges.length, "changed range");
  return review.ranges.length > MAX_OPEN_LINES ? collapsible(title, list) : underBoldLabel(title, list);
}

/** When there are many gaps inside packages, the list is collapsed and only its count shows. */
function smallerGaps(gaps: readonly Gap[]): Block {
  return collapsible(`Not checked: ${counted(gaps.length, "thing")} inside the packages`, gapList(gaps));
}

function footer(review: Review, withLegend: boolean): Block {
  const read = reviewFilesReadText(review.packages);
  const legend = withLegend && review.packages.some(({ files }) => files.length > 0);
  const lines = [ignoredLine(review, MAX_NAMES), smallGapsLine(review, MAX_NAMES), read && [read], legend && [LEGEND]];
  const markdown = lines.flatMap((line) => (line ? inline(line) : [])).join(" ");
  return markdown === "" ? NOTHING : optional(() => fixed(small(markdown)));
}
