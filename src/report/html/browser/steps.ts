// What the keys step through: summaries and files, packages, and changes.
import { filesId } from "../page-data.js";
import { byId } from "./dom.js";
import type { File } from "./files.js";
import { scrollToSettled } from "./lazy.js";
import { isInSight, readingLine } from "./position.js";
import type { Reader } from "./reader.js";

/** A file, or a section that starts with a summary. */
type Stop = File | HTMLElement;

/** To the next or the previous summary or file, passing over closed groups. */
export function stepFile(reader: Reader, by: 1 | -1): void {
  const stops = stopsOf(reader);
  const next = stops[indexOfCurrent(reader, stops) + by];
  if (next instanceof HTMLElement) reader.showSection(next);
  else if (next) reader.showFile(next);
}

export function stepPackage(reader: Reader, by: 1 | -1): void {
  const sections = packageSections();
  const focused = document.activeElement?.closest(".package");
  const current = isInSight(focused) ? focused : sections.findLast(hasBegun);
  const next = sections[sections.findIndex((section) => section === current) + by];
  if (next) reader.showSection(next);
}

/** To the first line of the next or the previous change, which the address then links to. */
export function stepChange(by: 1 | -1): void {
  const marked = document.querySelector(".target");
  const from = isInSight(marked) ? marked.getBoundingClientRect().top : readingLine();
  const starts = [...document.querySelectorAll(".change-start")].filter((row) => row.checkVisibility());
  const beyond = (row: Element) => (row.getBoundingClientRect().top - from) * by > 1;
  const link = (by === 1 ? starts.find(beyond) : starts.findLast(beyond))?.querySelector("a");
  if (!link) return scrollBy(0, by * innerHeight);
  scrollToSettled(link, "center");
  link.focus({ preventScroll: true });
  link.click();
}

function packageSections(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>(".package")].filter((section) => section.checkVisibility());
}

function stopsOf({ list, filter }: Reader): Stop[] {
  const files = list.files.filter(({ group }) => group.open);
  if (filter.query.trim() !== "") return files;
  const sections = packageSections();
  const withFiles = sections.flatMap((section) => {
    const id = section.querySelector(".files")?.id;
    // The summary of an only package is the top of the page.
    return [...(sections.length > 1 ? [section] : []), ...files.filter(({ group }) => filesId(group.packageId) === id)];
  });
  return [byId("main", HTMLElement), ...withFiles];
}

/** The stop that has the focus while it is in sight; otherwise the last one that begins above the reading line. */
function indexOfCurrent({ list }: Reader, stops: readonly Stop[]): number {
  const elements = stops.map((stop) => (stop instanceof HTMLElement ? stop : list.drawn(stop)));
  const focused = document.activeElement?.closest(".file") ?? document.activeElement;
  const summary = focused?.matches(".package") ? focused.querySelector("h2") : focused?.closest(".file");
  const at = isInSight(summary) ? elements.findIndex((element) => element === focused) : -1;
  return at >= 0 ? at : elements.findLastIndex((element) => element !== undefined && hasBegun(element));
}

function hasBegun(element: Element): boolean {
  return element.getBoundingClientRect().top <= readingLine();
}
