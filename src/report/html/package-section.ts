import { encodePath } from "../../model/links.js";
import type { MetadataChange, PackageReview } from "../../model/review.js";
import { plural } from "../../model/text.js";
import type { Folded } from "../fold/fold.js";
import { findMoves, type Move } from "../fold/moves.js";
import type { RepeatedEdit } from "../fold/repeated-edits.js";
import { breakText, brokenNames, searchText } from "../wording/api.js";
import { factsOf } from "../wording/facts.js";
import { fullCounts, signedBytes, updateText } from "../wording/figures.js";
import { alertNotices, placesLine } from "../wording/findings.js";
import { gapLine } from "../wording/gaps.js";
import { isOptional } from "../wording/metadata.js";
import { releasesText } from "../wording/provenance.js";
import { packageAnchor, readFragment, writeFragment } from "./fragment.js";
import { code, type Content, html, joined, sentence } from "./markup.js";
import { filesId } from "./page-data.js";
import { IN_FULL, line, notice, panel, type Resolve, webOnly } from "./parts.js";
import { sizePicture } from "./size-picture.js";

/** Stands for this page in the addresses that the wording makes. */
const THIS_PAGE = "page:";
const MOST_USES = 50;
const MOST_LOCATIONS = 3;

export interface ShownPackage {
  readonly pkg: PackageReview;
  readonly id: string;
  /** It is the only package of the page, so links need not name it. */
  readonly alone: boolean;
}

export function packageSection(shown: ShownPackage, folding: Folded): Content {
  const { pkg, id } = shown;
  const resolve = resolverFor(shown);
  const renamed = folding.files.filter(({ change }) => change.status === "renamed");
  const moves = findMoves(renamed).filter(({ files }) => files.length > 1);
  const metadata = pkg.metadata.toSorted((a, b) => Number(isOptional(a)) - Number(isOptional(b)));
  const alerts = alertNotices(pkg, { fullDiff: () => THIS_PAGE }, MOST_USES);
  const panels = [
    panel("Needs a look", alerts, (alert) => notice(alert, resolve), IN_FULL),
    panel("Not checked", pkg.notChecked, (entry) => line(gapLine(entry))),
    panel("Notes", factsOf(pkg, THIS_PAGE), (fact) => line(fact, resolve)),
    panel("Breaking API changes", brokenNames(pkg), (changes) => sentence(breakText(changes)), {
      lead: searchText(pkg),
    }),
    panel("Metadata changes", metadata, metadataChange),
    panel("Moved folders", moves, move),
    panel("Repeated edits", folding.repeated, repeatedEdit, { first: 1 }),
    sizePicture(pkg),
  ];
  return html`<section class="package" id="${packageAnchor(id)}" tabindex="-1">
    <h2>${pkg.name} <span class="muted">${sentence(updateText(pkg))}</span> ${labels(pkg)}</h2>
    <div class="summary">
      ${facts(pkg)}
      <div class="panels">${panels}</div>
    </div>
    <div class="files" id="${filesId(id)}"></div>
  </section>`;
}

/** A finding may be about a file that did not change. That gets no link. */
function resolverFor({ pkg, id, alone }: ShownPackage): Resolve {
  const changed = new Set(pkg.files.map(({ path }) => encodePath(path)));
  return (href) => {
    const place = href.startsWith(THIS_PAGE) && readFragment(href.slice(THIS_PAGE.length));
    if (!place) return webOnly(href);
    return changed.has(encodePath(place.path))
      ? writeFragment({ ...place, packageId: alone ? undefined : id })
      : undefined;
  };
}

function labels({ downgrade, role, private: isPrivate }: PackageReview): Content {
  const words = [downgrade && "downgrade", role === "transitive" && role, isPrivate && "private"];
  return words.map((word) => word && html`<span class="label">${word}</span> `);
}

function facts(pkg: PackageReview): Content {
  const { outcome, summary, locations } = pkg;
  const counts = {
    compared: () => `${fullCounts(pkg)} · ${signedBytes(summary.sizeDelta)} unpacked`,
    added: () => fullCounts(pkg),
    removed: () => "No longer a dependency",
    failed: () => html`<strong>Not compared</strong>`,
  }[outcome]();
  const where = locations.length > 0 && ["in ", line(placesLine(locations, {}, MOST_LOCATIONS))];
  const releases = releasesText(pkg);
  return html`<p>${joined([counts, where].filter(Boolean), " · ")}</p>
    ${releases && html`<p class="provenance">${sentence(releases)}</p>`}`;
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
    ${sample.map((text) => html`<pre class="${text.startsWith("+") ? "added" : "removed"}">${text}</pre>`)}`;
}
