import type { Review } from "../../model/review.js";
import { needsLook } from "../../model/verdict.js";
import { namedHeadline, plainHeadline, loneUpdate } from "../headline.js";
import { findingNotices } from "../wording/findings.js";
import { gapsOf, ignoredLine, smallGapsLine } from "../wording/gaps.js";
import { FILES_LEGEND, otherRow, packageRow, rangeLine, type Row } from "../wording/overview.js";
import { alertOf } from "../wording/rank.js";
import { packageAnchor } from "./fragment.js";
import { type Content, html, sentence } from "./markup.js";
import type { ShownPackage } from "./package-section.js";
import { LONG_PANEL, line, notice, panel } from "./parts.js";

const MAX_NAMES = 5;

/** The headline, a row for each dependency, and everything that does not belong to a single package. */
export function overview(review: Review, packages: readonly ShownPackage[]): Content {
  const rows = [
    ...packages.map(({ pkg, id }) => row(packageRow(pkg), `#${packageAnchor(id)}`)),
    ...review.other.map((other) => row(otherRow(other))),
  ];
  const smallPrint = [ignoredLine(review, MAX_NAMES), smallGapsLine(review, MAX_NAMES)];
  // Each package lists its own gaps. When there are several packages, the wide gaps are repeated here.
  const gaps = gapsOf(packages.length > 1 ? review : { ...review, packages: [] }, MAX_NAMES).filter(({ wide }) => wide);
  const tone = (packages[0] && alertOf(packages[0].pkg)) ?? (needsLook(review) ? "medium" : "info");
  const panels = [
    panel("Findings in the dependency files", findingNotices(review.findings), (found) => notice(found), LONG_PANEL),
    panel("Not checked", gaps, (gap) => line(gap.line), LONG_PANEL),
    panel("Changed ranges", review.ranges, (range) => line(rangeLine(range))),
  ];
  return html`<div class="summary overview">
    <h1 class="${tone}">${sentence(loneUpdate(review) ? plainHeadline(review) : namedHeadline(review))}</h1>
    ${(rows.length > 1 || review.other.length > 0) && table(rows)}
    <div class="panels">${panels}</div>
    ${smallPrint.map((words) => words && html`<p class="provenance">${line(words)}</p>`)}
  </div>`;
}

function table(rows: readonly Content[]): Content {
  return html`<table class="updates">
    <caption>
      ${FILES_LEGEND}
    </caption>
    <thead>
      <tr>
        ${["Package", "Update", "In this repository", "Files", "Notes"].map((title) => html`<th scope="col">${title}</th>`)}
      </tr>
    </thead>
    <tbody>
      ${rows}
    </tbody>
  </table>`;
}

function row({ alert, name, update, step, role, files, notes }: Row, href?: string): Content {
  return html`<tr>
    <th scope="row">${href ? html`<a href="${href}">${name}</a>` : name}</th>
    <td>${sentence(update)} ${step && html`<span class="label">${step}</span>`}</td>
    <td>${line(role)}</td>
    <td>${files}</td>
    <td>${alert && html`<span class="label ${alert}">${alert}</span>`} ${line(notes)}</td>
  </tr>`;
}
