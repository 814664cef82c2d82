import type { PackageReview } from "../../model/review.js";
import { plural } from "../../model/text.js";
import { signedBytes } from "../wording/figures.js";
import { type Content, html } from "./markup.js";
import { type SizeChange, sizeChanges } from "./size-changes.js";

/** The minimum width of a bar, as a percentage of the chart, so that the smallest change still shows. */
const MIN_BAR = 0.4;

/** A bar chart with bytes lost on the left and bytes gained on the right. Clicking a path filters the files by it. */
export function sizeChart({ files, summary }: PackageReview): Content {
  const changes = sizeChanges(files);
  if (changes.length < 2) return null;
  const left = Math.max(...changes.map(({ shrunk }) => shrunk));
  const right = Math.max(...changes.map(({ grown }) => grown));
  const percent = (bytes: number) => bytes && Math.max((bytes / (left + right)) * (100 - 2 * MIN_BAR), MIN_BAR);
  return html`<details class="panel" open>
    <summary>Where the size changed <span class="count">${signedBytes(summary.sizeDelta)}</span></summary>
    <ul class="sizes">
      ${changes.map((change) => row(change, percent(left), percent))}
    </ul>
  </details>`;
}

function row({ path, files, grown, shrunk }: SizeChange, axis: number, percent: (bytes: number) => number): Content {
  const name = path === null ? "elsewhere" : html`<button data-filter="${path}">${path}</button>`;
  const bar = (className: string, x: number, bytes: number) =>
    bytes > 0 &&
    html`<rect class="${className}" x="${x.toFixed(2)}%" width="${percent(bytes).toFixed(2)}%" height="100%" rx="2" />`;
  return html`<li>
    <span class="where">${name} ${files > 1 && html`<span class="muted">${plural(files, "file")}</span>`}</span>
    <svg aria-hidden="true">${bar("minus", axis - percent(shrunk), shrunk)}${bar("plus", axis, grown)}</svg>
    <span class="minus">${shrunk > 0 && signedBytes(-shrunk)}</span>
    <span class="plus">${grown > 0 && signedBytes(grown)}</span>
  </li>`;
}
