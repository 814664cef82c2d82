// A package's collapsed sections: its release notes, its API changes, its notes and its source.
import { pageFragment, type ReportLinks } from "../../model/links.js";
import type { PackageReview } from "../../model/review.js";
import type { ReleaseNote } from "../../model/source.js";
import { joinWords, quote } from "../../model/text.js";
import { type Excerpt, excerptsOf } from "../fold/excerpts.js";
import { recordSummary } from "../fold/file-summary.js";
import { hasFindingOrBreak, fold } from "../fold/fold.js";
import { repeatedListing } from "../fold/repeated-edits.js";
import { apiGroups, apiLine, type DiffPageUrl, searchText, unusedBreaks } from "../wording/api.js";
import { diffCommand, REVIEW_COMMAND } from "../wording/command.js";
import { counted, versionText } from "../wording/figures.js";
import { metadataSentences } from "../wording/metadata.js";
import { caveatsOf, notesOf } from "../wording/notes.js";
import { defaultRowBudget } from "../wording/record.js";
import { blocksOf, type NoteBlock, notesTitle } from "../wording/release-notes.js";
import { deprecationLine } from "../wording/uses.js";
import {
  atMost,
  type Block,
  byPriority,
  fixed,
  framed,
  NOTHING,
  optional,
  shareEqually,
  sizeOf,
  upTo,
} from "./budget.js";
import { bullets, collapsible, leftOut, paragraph } from "./elements.js";
import { code, diffFence, inline } from "./escape.js";

/** The number of columns that a code block in a comment shows without scrolling sideways. */
export const FILE_COLUMNS = 110;

const MAX_NOTES = 20;
const MAX_API_LINES = 20;
const MAX_FILE_ROWS = 40;
const MAX_REPEATED = 4;
const MAX_BYTES = { diff: 14_000, api: 9_000, releaseNotes: 9_000 };
const MIN_RELEASE_BYTES = 400;
const FLAGGED_LINE_LENGTH = 600;

/** When space is short, source that explains a finding is dropped last, and any other source is dropped first. */
export function packageDetails(pkg: PackageReview, links: ReportLinks): Block {
  const page = links.fullDiff?.(pkg);
  const isExplained = fold(pkg).files.some(hasFindingOrBreak);
  return byPriority([
    [3, optional(() => atMost(MAX_BYTES.releaseNotes, releaseNotes(pkg)))],
    [4, optional(() => atMost(MAX_BYTES.api, apiChanges(pkg, links)))],
    [2, optional(() => notes(pkg, page))],
    [isExplained ? 1 : 5, optional(() => atMost(MAX_BYTES.diff, source(pkg, page)))],
  ]);
}

function releaseNotes(pkg: PackageReview): Block {
  const command = diffCommand(pkg, "json");
  const rest = (count: number) => paragraph(leftOut(count, "more version", command));
  const versions = pkg.releaseNotes.map((note) => releaseNote(note, command));
  const all = shareEqually(versions, MIN_RELEASE_BYTES, rest);
  return collapsible(notesTitle(pkg), all);
}

/** The note is a block quote, so that the package's words cannot be mistaken for Wheelwatch's. */
function releaseNote(note: ReleaseNote, command = REVIEW_COMMAND): Block {
  const title = paragraph(`**${inline([{ text: versionText(note.version), href: note.url ?? undefined }])}**`);
  const blocks = blocksOf(note).slice(0, 200);
  const show = ({ kind, text }: NoteBlock, index: number) => {
    const gap = index === 0 || (kind === "item" && blocks[index - 1]?.kind === "item") ? "" : ">\n";
    const words = inline([text]);
    return `${gap}> ${kind === "item" ? `- ${words}` : kind === "heading" ? `**${words}**` : words}\n`;
  };
  const lines = blocks.map(show);
  const more = paragraph(
    note.url ? inline([{ text: "Read on", href: note.url }]) : `For the rest, see ${code(command)}.`,
  );
  return upTo(lines.length, (count) => {
    return title + (count > 0 ? `${lines.slice(0, count).join("")}\n` : "") + (count < lines.length ? more : "");
  });
}

function apiChanges(pkg: PackageReview, links: ReportLinks): Block {
  const command = diffCommand(pkg, "json");
  const breaks = unusedBreaks(pkg);
  const used = pkg.deprecated.filter(({ uses }) => uses.length > 0);
  const unused = pkg.deprecated.filter(({ uses }) => uses.length === 0);
  const deprecations = (some: typeof used, listing: string | undefined) => {
    const show = (each: (typeof used)[number]) => inline(deprecationLine(pkg, links, each));
    return bullets(some, { show, most: MAX_API_LINES, noun: "deprecation", command: listing });
  };
  // A signed URL is long, so only the names that affect the repository are links.
  const changes = bullets(apiGroups(breaks), {
    show: (group) => inline(apiLine(pkg, undefined, group)),
    size: (group) => group.length,
    most: MAX_API_LINES,
    noun: "change",
    command,
  });
  const searched = searchText(pkg);
  const others = byPriority([
    [1, changes],
    [2, framed(breaks.length > 0 ? paragraph("Deprecated:") : "", deprecations(unused, command))],
  ]);
  const body = byPriority([
    [1, deprecations(used, undefined)],
    [2, searched ? framed(paragraph(searched), others) : others],
  ]);
  return collapsible(apiTitle(used.length, breaks.length, unused.length, Boolean(pkg.search?.files)), body);
}

/** "1 deprecation that you use, and 53 API changes that you do not" */
function apiTitle(used: number, breaks: number, deprecations: number, searched: boolean): string {
  if (!searched) {
    const parts = [
      breaks > 0 && counted(breaks, "breaking API change"),
      deprecations > 0 && counted(deprecations, "deprecation"),
    ];
    return parts.filter(Boolean).join(" and ");
  }
  const others = counted(breaks + deprecations, "API change");
  if (used === 0) return `${others} that you do not use`;
  const yours = `${counted(used, "deprecation")} that you use`;
  return breaks + deprecations > 0 ? `${yours}, and ${others} that you do not` : yours;
}

function notes(pkg: PackageReview, page: DiffPageUrl): Block {
  const metadata = metadataSentences(pkg).map((sentence) => [sentence]);
  const lines = [...notesOf(pkg, page), ...metadata, ...caveatsOf(pkg)];
  const advisories = pkg.advisories.length;
  const others = lines.length - advisories - metadata.length;
  const title = joinWords([
    ...(advisories > 0 ? [counted(advisories, "advisory", "advisories")] : []),
    ...(metadata.length > 0 ? [counted(metadata.length, "metadata change")] : []),
    ...(others > 0 ? [counted(others, "note")] : []),
  ]);
  return collapsible(
    title,
    bullets(lines, { show: inline, most: MAX_NOTES, noun: "note", command: diffCommand(pkg, "json") }),
  );
}

function source(pkg: PackageReview, page: DiffPageUrl): Block {
  const { files, repeated } = fold(pkg);
  if (files.length === 0) return NOTHING;
  const { shown, total, choice } = excerptsOf(files);
  const summary = recordSummary(pkg);
  const isAbridged = summary(defaultRowBudget(pkg), FILE_COLUMNS).abridged;
  const listing = upTo(isAbridged ? MAX_FILE_ROWS : 0, (rows) => {
    return rows > defaultRowBudget(pkg).rows ? diffFence(summary({ rows }, FILE_COLUMNS).lines) : "";
  });
  const repeats = upTo(Math.min(repeated.length, MAX_REPEATED), (count) => {
    return count > 0 ? diffFence(repeatedListing(repeated, count)) : "";
  });
  const body = byPriority([
    [choice === "sample" ? 3 : 1, excerpts(shown, total, page)],
    [4, repeats],
    [2, framed(shown.length > 0 ? paragraph("The files, in more detail:") : "", listing)],
  ]);
  const title = { whole: "Source diff", explaining: "The source behind the findings", sample: "Source diff, in part" }[
    choice
  ];
  const command = diffCommand(pkg, "diff") ?? `${REVIEW_COMMAND} --format diff`;
  const ending = pkg.outcome === "compared" ? paragraph(`Every line: ${code(command)}`) : "";
  const whole = byPriority([
    [1, body],
    [0, fixed(ending)],
  ]);
  return collapsible(shown.length === 0 && isAbridged ? "The files, in more detail" : title, whole);
}

/** Shows the files in order of importance, and skips any that does not fit. */
function excerpts(shown: readonly Excerpt[], total: number, page: DiffPageUrl): Block {
  const sections = shown.map((excerpt) => ({
    ...excerpt,
    section: optional(() => fixed(excerptSection(excerpt, page))),
  }));
  const rest = (count: number) => paragraph(`The lines of ${counted(count, "more file")} are in the full diff.`);
  return (bytes) => {
    let spare = bytes - sizeOf(rest(total));
    const fitting = sections.flatMap(({ file, section }) => {
      const markdown = section(spare);
      // If a file that explains a finding does not fit, no later file may be shown instead.
      spare = markdown === "" && hasFindingOrBreak(file) ? 0 : spare - sizeOf(markdown);
      return markdown || [];
    });
    return fitting.join("") + (fitting.length > 0 && fitting.length < total ? rest(total - fitting.length) : "");
  };
}

function excerptSection({ file, lines, whole }: Excerpt, page: DiffPageUrl): string {
  const { path } = file.change;
  const href = page ? page + pageFragment(path) : undefined;
  const title = inline([{ text: quote(path), href }, whole ? "" : " (in part)"]);
  return paragraph(title) + diffFence(lines, file.flagged ? FLAGGED_LINE_LENGTH : undefined);
}
