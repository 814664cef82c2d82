import type { Edit } from "../../model/api.js";
import { encodePath, type ReportLinks } from "../../model/links.js";
import type { MetadataChange, PackageReview } from "../../model/review.js";
import type { ReleaseNote } from "../../model/source.js";
import { plural } from "../../model/text.js";
import { fold } from "../fold/fold.js";
import { findMoves, type Move } from "../fold/moves.js";
import type { RepeatedEdit } from "../fold/repeated-edits.js";
import { apiLine, searchText, unusedBreaks } from "../wording/api.js";
import { fullCounts, signedBytes, updateText, versionText } from "../wording/figures.js";
import { alertSections } from "../wording/findings.js";
import { gapLine, openGapsOf } from "../wording/gaps.js";
import { capitalise, capitaliseLine, joinLines, type Line } from "../wording/line.js";
import { isOptional } from "../wording/metadata.js";
import { caveatsOf, notesOf, introLinesOf } from "../wording/notes.js";
import { packageFilesReadText } from "../wording/files-read.js";
import { certificateLines, sourceLine } from "../wording/record.js";
import { blocksOf } from "../wording/release-notes.js";
import { traitsOf } from "../wording/traits.js";
import { deprecationLine, placesLine } from "../wording/uses.js";
import { packageAnchor, readFragment, writeFragment } from "./fragment.js";
import { code, type Content, html, joined, sentence } from "./markup.js";
import { filesId } from "./page-data.js";
import { LONG_PANEL, line, notice, panel, type Resolve, webOnly } from "./parts.js";
import { sizeChart } from "./size-chart.js";

/** A placeholder for this page's URL in the links that `wording/` builds. */
const THIS_PAGE = "page:";
const MAX_LOCATIONS = 3;
const OPEN_NOTE_BLOCKS = 6;

export interface ShownPackage {
  readonly pkg: PackageReview;
  readonly id: string;
  /** It is the only package of the page, so links need not name it. */
  readonly alone: boolean;
}

export function packageSection(shown: ShownPackage, source: ReportLinks["source"]): Content {
  const { pkg, id } = shown;
  const links: ReportLinks = { ...(source && { source }), fullDiff: () => THIS_PAGE };
  const resolve = resolverFor(shown);
  const show = (words: Line) => line(words, resolve);
  const { files, repeated } = fold(pkg);
  const moves = findMoves(files.filter(({ change }) => change.status === "renamed"));
  const metadata = pkg.metadata.toSorted((a, b) => Number(isOptional(a)) - Number(isOptional(b)));
  const deprecated = pkg.deprecated.toSorted((a, b) => Number(a.uses.length === 0) - Number(b.uses.length === 0));
  const apiTitle = pkg.search?.files ? "API changes that you do not use" : "Breaking API changes";
  const panels = [
    alertSections(pkg, links).map(({ title, notices }) =>
      panel(title, notices, (each) => notice(each, resolve), LONG_PANEL),
    ),
    panel("Not checked", openGapsOf(pkg), (entry) => show(gapLine(entry))),
    panel("Edits that wheelwatch fix makes", pkg.edits, (each) => edit(each, links)),
    panel("Newly deprecated", deprecated, (each) => show(deprecationLine(pkg, links, each))),
    panel(apiTitle, unusedBreaks(pkg), (each) => show(apiLine(pkg, THIS_PAGE, [each])), { lead: searchText(pkg) }),
    panel("Release notes", pkg.releaseNotes, releaseNote, { first: 1 }),
    panel("Notes", notesOf(pkg, THIS_PAGE), show),
    panel("Metadata changes", metadata, metadataChange),
    panel(
      "Moved folders",
      moves.filter((each) => each.files.length > 1),
      move,
    ),
    panel("Repeated edits", repeated, repeatedEdit, { first: 1 }),
    sizeChart(pkg),
    panel("Notes on what was not read or matched", caveatsOf(pkg), show, { closed: true }),
  ];
  return html`<section class="package" id="${packageAnchor(id)}" tabindex="-1">
    <h2>
      ${pkg.name}
      <span class="muted">${sentence(updateText(pkg))}</span> ${pkg.private && html`<span class="label">private</span>`}
    </h2>
    <div class="summary">
      ${facts(pkg, links)}
      <div class="panels">${panels}</div>
    </div>
    <div class="files" id="${filesId(id)}"></div>
  </section>`;
}

/** A finding may be about a file that did not change. Such a file is not in the page, so it gets no link. */
function resolverFor({ pkg, id, alone }: ShownPackage): Resolve {
  const changed = new Set(fold(pkg).files.map(({ change }) => encodePath(change.path)));
  return (href) => {
    const place = href.startsWith(THIS_PAGE) && readFragment(href.slice(THIS_PAGE.length));
    if (!place) return webOnly(href);
    return changed.has(encodePath(place.path))
      ? writeFragment({ ...place, packageId: alone ? undefined : id })
      : undefined;
  };
}

function facts(pkg: PackageReview, links: ReportLinks): Content {
  const { outcome, summary, locations, source } = pkg;
  const counts = {
    compared: () => `${capitalise(fullCounts(pkg))} (${signedBytes(summary.sizeDelta)}).`,
    added: () => `${fullCounts(pkg)}.`,
    removed: () => "No longer a dependency.",
    failed: () => html`<strong>Not compared.</strong>`,
  }[outcome]();
  const where = locations.length > 0 ? [["listed in ", ...placesLine(locations, links, MAX_LOCATIONS)]] : [];
  const commits = source?.compareUrl ? [[{ text: "commits", href: source.compareUrl }]] : [];
  const traits = capitaliseLine(joinLines([...traitsOf(pkg), ...where, ...commits], " · "));
  const sentences = [sourceLine(pkg) ?? [], ...certificateLines(pkg), ...introLinesOf(pkg)];
  const releases = packageFilesReadText(pkg);
  return html`${traits.length > 0 && html`<p>${line(traits)}</p>`}
    <p>${counts} ${line(joinLines(sentences, " "))}</p>
    ${releases && html`<p class="provenance">${sentence(releases)}</p>`}`;
}

function releaseNote(note: ReleaseNote): Content {
  const blocks = blocksOf(note).map(({ kind, text }) => html`<p class="${kind}">${sentence(text)}</p>`);
  const open = blocks.length > OPEN_NOTE_BLOCKS + 1 ? OPEN_NOTE_BLOCKS : blocks.length;
  const rest = html`<details class="rest">
    <summary>${blocks.length - open} more</summary>
    ${blocks.slice(open)}
  </details>`;
  return html`<strong>${line([{ text: versionText(note.version), href: note.url ?? undefined }])}</strong>
    <blockquote>${blocks.slice(0, open)} ${open < blocks.length && rest}</blockquote>`;
}

function metadataChange({ field, from, to }: MetadataChange): Content {
  const sides = [from !== null && html`<del>${from}</del>`, to !== null && html`<ins>${to}</ins>`].filter(Boolean);
  const effect = from === null ? "added" : to === null && "removed";
  return html`<span class="field muted">${field}</span> ${joined(sides, " → ")} <span class="muted">${effect}</span>`;
}

function move({ from, to, files }: Move): Content {
  return html`${code(from)} → ${code(to)} <span class="muted">${plural(files.length, "file")}</span>`;
}

function repeatedEdit({ sample, files }: RepeatedEdit): Content {
  return html`<p class="muted">The same edit in ${plural(files, "file")}</p>
    ${diffLines(sample)}`;
}

function edit({ before, after, ...place }: Edit, links: ReportLinks): Content {
  return html`<p>${line(placesLine([place], links, 1))}</p>
    ${diffLines([...before.map((text) => `-${text}`), ...after.map((text) => `+${text}`)])}`;
}

function diffLines(lines: readonly string[]): Content {
  return lines.map((text) => html`<pre class="${text.startsWith("+") ? "added" : "removed"}">${text}</pre>`);
}
