import type { Review } from "../../model/review.js";
import { needsLook } from "../../model/verdict.js";
import { headline } from "../headline.js";
import { findingNotices } from "../wording/findings.js";
import { gapsOf, ignoredText } from "../wording/gaps.js";
import { otherRow, packageRow, rangeLine, type Row } from "../wording/overview.js";
import { alertOf } from "../wording/rank.js";
import { packageAnchor } from "./fragment.js";
import { type Content, html, sentence } from "./markup.js";
import type { ShownPackage } from "./package-section.js";
import { IN_FULL, line, notice, panel } from "./parts.js";

const MOST_NAMES = 5;

/** The answer, a row for each dependency, and whatever belongs to no one package. */
export function overview(review: Review, packages: readonly ShownPackage[]): Content {
  const rows = [
    ...packages.map(({ pkg, id }) => row(packageRow(pkg), `#${packageAnchor(id)}`)),
    ...review.other.map((other) => row(otherRow(other))),
  ];
  const ignored = ignoredText(review, Infinity);
  // Each package lists its own gaps. Among many, the wide ones are told here as well.
  const gaps = gapsOf(packages.length > 1 ? review : { ...review, packages: [] }, MOST_NAMES).filter(
    ({ wide }) => wide,
  );
  const tone = (packages[0] && alertOf(packages[0].pkg)) ?? (needsLook(review) ? "medium" : "info");
  const panels = [
    panel("Findings in the dependency files", findingNotices(review.findings), (found) => notice(found), IN_FULL),
    panel("Not checked", gaps, (gap) => line(gap.line), IN_FULL),
    panel("Changed ranges", review.ranges, (range) => line(rangeLine(range))),
  ];
  return html`<div class="summary overview">
    <h1 class="${tone}">${headline(review)}</h1>
    ${(rows.length > 1 || review.other.length > 0) && table(rows)}
    <div class="panels">${panels}</div>
    ${ignored && html`<p class="muted">${sentence(ignored)}</p>`}
  </div>`;
}

function table(rows: readonly Content[]): Content {
  return html`<table class="updates">
    <thead>
      <tr>
        ${["Package", "Update", "Files", "Size", "Notes"].map((title) => html`<th scope="col">${title}</th>`)}
      </tr>
    </thead>
    <tbody>
      ${rows}
    </tbody>
  </table>`;
}

function row({ alert, name, transitive, update, files, size, notes }: Row, href?: string): Content {
  return html`<tr>
    <th scope="row">
      ${href ? html`<a href="${href}">${name}</a>` : name} ${transitive && html`<span class="muted">transitive</span>`}
    </th>
    <td>${sentence(update)}</td>
    <td>${files}</td>
    <td>${size}</td>
    <td>${alert && html`<span class="label ${alert}">${alert}</span>`} ${line(notes)}</td>
  </tr>`;
}
