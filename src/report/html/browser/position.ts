// Records the scroll position in a form that survives a new layout: an anchor (a line, a file or a part of a summary)
// and its offset in the viewport.
import type { LineNumber, Place } from "../fragment.js";
import { byId } from "./dom.js";
import type { FileList } from "./file-list.js";
import type { File } from "./files.js";

/** Plain data, since the browser's history stores it. `top` is the anchor's distance from the top of the window. */
export type Position = { readonly top: number } & (
  | { readonly part: number }
  | { readonly place: Place; readonly open: boolean; readonly expanded: File["expanded"]; readonly marked: boolean }
);

const PARTS = ".overview, .updates tr, .package > h2, .package > .summary, .panel, .panel li";
/**
 * The offsets at which to look for an anchor. The first clears a file's sticky header, and the later ones get past any
 * margin or heading.
 */
const PROBE_PIXELS = [50, 70, 100, 140, 200, 300];

let parts: Element[] | undefined;

/** The summaries are written by the renderer and never change, so a part is known by its index. */
export function summaryParts(): readonly Element[] {
  return (parts ??= [...document.querySelectorAll(PARTS)]);
}

/** The y coordinate that counts as being read. It is just inside a card that is scrolled to the top. */
export function readingLine(): number {
  return byId("toolbar", HTMLElement).getBoundingClientRect().bottom + 20;
}

export function isInSight(target: Element | null | undefined): target is Element {
  const box = target?.getBoundingClientRect();
  return box !== undefined && box.bottom > readingLine() - 20 && box.top < innerHeight;
}

/** The innermost element at this y coordinate that matches the selector, even if the sidebar covers it. */
export function elementAt(y: number, selector: string): Element | undefined {
  const { left, width } = byId("main", HTMLElement).getBoundingClientRect();
  return (
    document
      .elementsFromPoint(left + width / 2, y)
      .find((found) => found.closest(selector))
      ?.closest(selector) ?? undefined
  );
}

/** Undefined at the top of the page. */
export function readPosition(list: FileList): Position | undefined {
  const target = document.querySelector(".target");
  if (isInSight(target)) return positionOf(target, list);
  for (const pixels of scrollY > 0 ? PROBE_PIXELS : []) {
    const anchor = elementAt(readingLine() + pixels, `.file tr:has(.number), .file, ${PARTS}`);
    // A card's top is a poor anchor when it is far above the viewport, as when the probe hits a bar between hunks.
    const isFarAbove = anchor?.matches(".file") && anchor.getBoundingClientRect().top < 0;
    if (anchor && (!isFarAbove || pixels === PROBE_PIXELS.at(-1))) return positionOf(anchor, list);
  }
  return undefined;
}

function positionOf(anchor: Element, list: FileList): Position {
  const { top } = anchor.getBoundingClientRect();
  const file = list.fileOf(anchor.closest(".file"));
  if (!file) return { top, part: summaryParts().indexOf(anchor) };
  const place = { ...file.place, line: anchor.matches("tr") ? lineOf(anchor) : undefined };
  return { top, place, open: file.open, expanded: file.expanded, marked: anchor.matches(".target") };
}

function lineOf(row: Element): LineNumber | undefined {
  for (const side of ["new", "old"] as const) {
    const number = row.querySelector<HTMLElement>(`[data-${side}]`)?.dataset[side];
    if (number) return { side, number: Number(number) };
  }
  return undefined;
}
