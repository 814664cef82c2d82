// Keyboard navigation through summaries and files, packages, and changes.
import { filesId } from "../page-data.js";
import { byId } from "./dom.js";
import type { File } from "./files.js";
import { scrollToSettled } from "./lazy.js";
import { isInSight, readingLine } from "./position.js";
import type { DiffViewer } from "./diff-viewer.js";

/** A file, or a section that starts with a summary. */
type Stop = File | HTMLElement;

/** Moves to the next or the previous summary or file, skipping closed groups. */
export function stepFile(viewer: DiffViewer, by: 1 | -1): void {
  const stops = stopsOf(viewer);
  const next = stops[indexOfCurrent(viewer, stops) + by];
  if (next instanceof HTMLElement) viewer.showSection(next);
  else if (next) viewer.showFile(next);
}

export function stepPackage(viewer: DiffViewer, by: 1 | -1): void {
  const sections = packageSections();
  const focused = document.activeElement?.closest(".package");
  const current = isInSight(focused) ? focused : sections.findLast(startsAboveReadingLine);
  const next = sections[sections.findIndex((section) => section === current) + by];
  if (next) viewer.showSection(next);
}

/** Moves to the first line of the next or the previous change, and points the URL at it. */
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

function stopsOf({ list, filter }: DiffViewer): Stop[] {
  const files = list.files.filter(({ group }) => group.open);
  if (filter.query.trim() !== "") return files;
  const sections = packageSections();
  const withFiles = sections.flatMap((section) => {
    const id = section.querySelector(".files")?.id;
    // With a single package, the top of the page is already the stop for its summary.
    return [...(sections.length > 1 ? [section] : []), ...files.filter(({ group }) => filesId(group.packageId) === id)];
  });
  return [byId("main", HTMLElement), ...withFiles];
}

/** The index of the focused stop if it is on screen, or else of the last stop that starts above `readingLine()`. */
function indexOfCurrent({ list }: DiffViewer, stops: readonly Stop[]): number {
  const elements = stops.map((stop) => (stop instanceof HTMLElement ? stop : list.drawn(stop)));
  const focused = document.activeElement?.closest(".file") ?? document.activeElement;
  const summary = focused?.matches(".package") ? focused.querySelector("h2") : focused?.closest(".file");
  const at = isInSight(summary) ? elements.findIndex((element) => element === focused) : -1;
  return at >= 0 ? at : elements.findLastIndex((element) => element !== undefined && startsAboveReadingLine(element));
}

function startsAboveReadingLine(element: Element): boolean {
  return element.getBoundingClientRect().top <= readingLine();
}
