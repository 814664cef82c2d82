import { formatCount, plural } from "../../../model/text.js";
import type { Filter } from "../fragment.js";
import { byId } from "./dom.js";
import type { File } from "./files.js";
import type { Matches } from "./search.js";

/** What the reader has typed and ticked. */
export function typedFilter(): Filter {
  return { query: byId("filter", HTMLInputElement).value, inLines: byId("in-lines", HTMLInputElement).checked };
}

/** Updates the filter's controls, and the bar that counts its matches. */
export function showFilter({ query, inLines }: Filter, matches: Matches, all: readonly File[], hit: number): void {
  const field = byId("filter", HTMLInputElement);
  if (field.value !== query) field.value = query;
  byId("in-lines", HTMLInputElement).checked = inLines;
  document.documentElement.classList.toggle("filtering", query.trim() !== "");
  byId("matches", HTMLElement).textContent = countText(matches, all, hit);
  byId("hit-buttons", HTMLElement).hidden = !matches.hits?.length;
}

function countText({ files, hits }: Matches, all: readonly File[], hit: number): string {
  if (files.length === 0) return "No path or line matches";
  if (hits?.length) {
    const fileCount = new Set(hits.map(({ file }) => file)).size;
    return `${formatCount(Math.max(hit + 1, 1))} of ${plural(hits.length, "line")}, in ${plural(fileCount, "file")}`;
  }
  const changed = (some: readonly File[]) => some.filter(({ group }) => group.counted).length;
  const others = files.length - changed(files);
  const uncounted = others > 0 ? `, and ${formatCount(others)} not counted` : "";
  return `${formatCount(changed(files))} of ${plural(changed(all), "file")}${uncounted}`;
}
