// The three ways in which the comment shows a package: expanded, collapsed below its findings, or only collapsed.
import type { ReportLinks } from "../../model/links.js";
import type { PackageReview } from "../../model/review.js";
import { shorten } from "../../model/text.js";
import { recordSummary } from "../fold/file-summary.js";
import { packageHeading } from "../headline.js";
import { capitaliseLine, joinLines, type Line } from "../wording/line.js";
import { introLinesOf } from "../wording/notes.js";
import { packageFilesReadText } from "../wording/files-read.js";
import { alertOf } from "../wording/rank.js";
import { certificateLines, defaultRowBudget, recordCounts, sourceLine } from "../wording/record.js";
import { traitsOf } from "../wording/traits.js";
import { editsDetails, packageAlerts } from "./alerts.js";
import { atMost, type Block, byPriority, fixed, framed, NOTHING, optional, upTo } from "./budget.js";
import { FILE_COLUMNS, packageDetails } from "./details.js";
import { collapsible, paragraph, small } from "./elements.js";
import { diffFence, htmlCode, inline } from "./escape.js";
import { iconOf } from "./overview.js";

const NAME_LENGTH = 100;

export function headingOf(pkg: PackageReview): string {
  return paragraph(`#### ${iconOf(alertOf(pkg))}${inline(capitaliseLine([packageHeading(pkg)]))}`);
}

/** Used for one to three updates. `afterFindings` goes between the findings and the collapsed sections. */
export function openPackage(pkg: PackageReview, links: ReportLinks, foldBytes: number, afterFindings = NOTHING): Block {
  return byPriority([
    [3, introduction(pkg, links)],
    [3, record(pkg, true)],
    [1, packageAlerts(pkg, links)],
    [2, afterFindings],
    [4, optional(() => editsDetails(pkg))],
    [5, optional(() => atMost(foldBytes, packageDetails(pkg, links)))],
  ]);
}

/** Used in a grouped update, where each package's files are in a collapsed section. */
export function collapsedPackage(pkg: PackageReview, links: ReportLinks): Block {
  const counts = isRead(pkg) ? recordCounts(pkg) : pkg.outcome === "failed" ? "not compared" : "removed";
  const body = byPriority([
    [2, introduction(pkg, links)],
    [1, record(pkg, false)],
    [3, optional(() => editsDetails(pkg))],
    [4, optional(() => packageDetails(pkg, links))],
    [5, sentences([[packageFilesReadText(pkg) ?? ""]], small)],
  ]);
  const summary = `${htmlCode(shorten(pkg.name, NAME_LENGTH))}: ${counts}`;
  // A block quote sets the expanded content apart from the collapsed sections that follow.
  return collapsible(summary, framed("<blockquote>\n\n", body, "</blockquote>\n"));
}

/** Used in a very large group, whose packages share one collapsed section. */
export function listedPackage(pkg: PackageReview, links: ReportLinks): Block {
  const title = paragraph(`**${inline([packageHeading(pkg)])}**: ${recordCounts(pkg)}`);
  return byPriority([
    [0, fixed(title)],
    [2, introduction(pkg, links)],
    [1, record(pkg, false)],
    [3, optional(() => packageDetails(pkg, links))],
  ]);
}

export function isRead({ outcome }: PackageReview): boolean {
  return outcome === "compared" || outcome === "added";
}

/** "Major · imported in 14 files · release notes · full diff", and a description of a new package. */
function introduction(pkg: PackageReview, links: ReportLinks): Block {
  const latest = pkg.releaseNotes.find(({ version }) => version === pkg.to?.version) ?? pkg.releaseNotes[0];
  const addresses = {
    "release notes": latest?.url ?? (pkg.isChangelogKnown ? pkg.changelogUrl : undefined),
    commits: pkg.source?.compareUrl,
    [pkg.outcome === "added" ? "all its files" : "full diff"]: links.fullDiff?.(pkg),
  };
  const linked = Object.entries(addresses).flatMap(([text, href]): Line[] => (href ? [[{ text, href }]] : []));
  return byPriority([
    [1, sentences([capitaliseLine(joinLines([...traitsOf(pkg), ...linked], " · "))])],
    [2, sentences(introLinesOf(pkg))],
  ]);
}

function record(pkg: PackageReview, withCounts: boolean): Block {
  if (!isRead(pkg)) return NOTHING;
  const lead = [withCounts && `**RECORD:** ${recordCounts(pkg)}.`, inline(sourceLine(pkg) ?? [])]
    .filter(Boolean)
    .join(" ");
  const listing = () => {
    const summary = recordSummary(pkg);
    const { rows, named = 0 } = defaultRowBudget(pkg);
    return upTo(pkg.files.length > 0 ? rows + named : 0, (count) => {
      const budget = { rows: Math.min(count, rows), named: Math.max(count - rows, 0) };
      const { lines } = count > 0 ? summary(budget, FILE_COLUMNS) : { lines: [] };
      return lines.length > 0 ? diffFence(lines) : "";
    });
  };
  return byPriority([
    [1, optional(() => fixed(lead && paragraph(lead)))],
    [2, optional(listing)],
    [3, optional(() => sentences(certificateLines(pkg)))],
  ]);
}

/** One paragraph, or nothing when it does not fit. */
function sentences(lines: readonly Line[], wrap = paragraph): Block {
  return optional(() => {
    const markdown = lines.map(inline).join(" ");
    return fixed(markdown && wrap(markdown));
  });
}
