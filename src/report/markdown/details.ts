import { pageFragment, type ReportLinks } from "../../model/links.js";
import { memoize } from "../../model/memo.js";
import type { PackageReview } from "../../model/review.js";
import { quote, shorten } from "../../model/text.js";
import { type Excerpt, excerptsOf } from "../fold/excerpts.js";
import { fileSummary } from "../fold/file-summary.js";
import { fold, type Folded } from "../fold/fold.js";
import { repeatedListing } from "../fold/repeated-edits.js";
import { apiSentences, countBrokenNames, searchText } from "../wording/api.js";
import { diffCommand, REVIEW_COMMAND } from "../wording/command.js";
import { factsOf } from "../wording/facts.js";
import { counted, fullCounts } from "../wording/figures.js";
import { metadataSentences } from "../wording/metadata.js";
import { releasesText } from "../wording/provenance.js";
import { atMost, type Block, byPriority, firstOf, fixed, framed, NOTHING, optional, sizeOf, upTo } from "./budget.js";
import { bullets, folded, paragraph, small } from "./elements.js";
import { code, diffFence, htmlCode, inline } from "./escape.js";

const MOST_NOTES = 20;
const MOST_API_LINES = 12;
const MOST_FILES_NAMED = 40;
const ROLLED_UP_LINES = 24;
const FILE_COLUMNS = 100;
const MOST_REPEATED = 4;
const MOST_DIFF_BYTES = 14_000;
const FLAGGED_LINE_LENGTH = 600;
const NAME_LENGTH = 100;

/** Folding is most of the cost, and a review is rendered for its check run as well as its comment. */
const foldOf = memoize(fold, new WeakMap());

/** Everything about one package that needs no look, folded. */
export function packageDetails(pkg: PackageReview, links: ReportLinks, withReleases: boolean): Block {
  const page = links.fullDiff?.(pkg) ?? undefined;
  const command = diffCommand(pkg, "json");
  const releases = withReleases ? releasesText(pkg) : undefined;
  const notes = [...factsOf(pkg, page), ...metadataSentences(pkg).map((sentence) => [sentence])];

  const body = byPriority([
    [1, optional(() => part(1 / 2, files(pkg, foldOf(pkg))))],
    [6, optional(() => repeatedEdits(foldOf(pkg)))],
    [2, bullets(notes, { show: inline, most: MOST_NOTES, noun: "note", command })],
    [5, apiChanges(pkg, command)],
    [7, optional(() => atMost(MOST_DIFF_BYTES, sourceDiff(foldOf(pkg), page)))],
    [0, fixed(wayToFullDiff(pkg, page))],
    [4, releases === undefined ? NOTHING : optional(() => fixed(small(inline([releases]))))],
  ]);
  const counts = pkg.outcome === "failed" ? "not compared" : fullCounts(pkg);
  return folded(`${htmlCode(shorten(pkg.name, NAME_LENGTH))}: ${counts}`, body);
}

/** Keeps a block from taking all that is left. */
function part(share: number, block: Block): Block {
  return (bytes) => block(Math.floor(bytes * share));
}

function wayToFullDiff(pkg: PackageReview, page: string | undefined): string {
  const isShown = pkg.outcome === "compared" && !pkg.withheld;
  const command = isShown ? diffCommand(pkg, "diff") : undefined;
  if (page === undefined) {
    return isShown ? paragraph(`Full diff: ${code(command ?? `${REVIEW_COMMAND} --format diff`)}`) : "";
  }
  const link = inline([{ text: pkg.outcome === "added" ? "All its files" : "Full diff", href: page }]);
  return paragraph(command === undefined ? link : `${link} · ${code(command)}`);
}

function files(pkg: PackageReview, folding: Folded): Block {
  const summary = fileSummary(pkg, folding.files);
  const count = folding.files.length;
  return upTo(count <= MOST_FILES_NAMED ? count : ROLLED_UP_LINES, (lines) => {
    if (lines === 0) return "";
    const { rows, others } = summary(lines, FILE_COLUMNS);
    return (rows.length > 0 ? diffFence(rows) : "") + (others ? paragraph(others) : "");
  });
}

function apiChanges(pkg: PackageReview, command: string | undefined): Block {
  const count = countBrokenNames(pkg);
  if (count === 0) return NOTHING;
  const lead = paragraph(`**${counted(count, "breaking API change")}.** ${searchText(pkg) ?? ""}`.trimEnd());
  const list = optional(() => {
    return bullets(apiSentences(pkg), {
      show: ({ text }) => inline([text]),
      size: ({ names }) => names,
      most: MOST_API_LINES,
      noun: "change",
      command,
    });
  });
  return firstOf(framed(lead, list), fixed(lead));
}

function repeatedEdits({ repeated }: Folded): Block {
  return upTo(Math.min(repeated.length, MOST_REPEATED), (count) => {
    return count > 0 ? diffFence(repeatedListing(repeated, count)) : "";
  });
}

/** The files in the order of their interest, passing over any that does not fit. */
function sourceDiff(folding: Folded, page: string | undefined): Block {
  const { shown, total } = excerptsOf(folding.files);
  const sections = shown.map((excerpt) => optional(() => fixed(excerptSection(excerpt, page))));
  const rest = (count: number) => paragraph(`The lines of ${counted(count, "more file")} are in the full diff.`);
  return (bytes) => {
    let spare = bytes - sizeOf(rest(total));
    const fitting = sections.flatMap((section) => {
      const markdown = section(spare);
      spare -= sizeOf(markdown);
      return markdown || [];
    });
    return fitting.join("") + (fitting.length > 0 && fitting.length < total ? rest(total - fitting.length) : "");
  };
}

function excerptSection({ file, lines, whole }: Excerpt, page: string | undefined): string {
  const { path } = file.change;
  const title = inline([{ text: quote(path), href: page && page + pageFragment(path) }, whole ? "" : " (in part)"]);
  return paragraph(title) + diffFence(lines, file.flagged ? FLAGGED_LINE_LENGTH : undefined);
}
