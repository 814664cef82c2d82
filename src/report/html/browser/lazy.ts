// Parts of the page are empty placeholder boxes of about the right height until they come near the viewport.
import { type Child, element, fragmentOf } from "./dom.js";

const NEAR_PIXELS = 1_200;
const SETTLING_ROUNDS = 8;
const PAUSE_MS = 500;

let timer: number | undefined;
const pending = new Map<Element, () => void>();
const observer = new IntersectionObserver(
  (entries) => {
    for (const { isIntersecting, target } of entries) if (isIntersecting) fill(target);
  },
  { rootMargin: `${NEAR_PIXELS}px 0px` },
);

export function lazy(height: number, make: () => readonly Child[]): HTMLElement {
  const box = element("div");
  box.style.height = `${height}px`;
  pending.set(box, () => {
    box.append(fragmentOf(make()));
    box.style.height = "";
  });
  observer.observe(box);
  return box;
}

/** Fills a box at once. A box that starts above the viewport grows upwards, so that the visible text stays put. */
export function fill(box: Element): void {
  if (!pending.has(box)) return;
  const { top, bottom } = box.getBoundingClientRect();
  make(box);
  if (top < 0 && box.checkVisibility() && bottom < innerHeight)
    scrollBy(0, box.getBoundingClientRect().bottom - bottom);
}

/** Fills every box, if that is still wanted after a pause in which the reader may type or open something. */
export function fillAllSoon(wanted: () => boolean): void {
  timer = setTimeout(() => {
    if (wanted()) for (const box of pending.keys()) fill(box);
  }, PAUSE_MS);
}

export function forgetAll(): void {
  clearTimeout(timer);
  observer.disconnect();
  pending.clear();
}

/** Fills the boxes near the viewport. Boxes are nested, so this takes several rounds, and `scroll` runs before each. */
export function fillNear(scroll = () => {}): void {
  for (let round = 0; round < SETTLING_ROUNDS; round++) {
    scroll();
    const near = [...pending.keys()].filter(isNear);
    if (near.length === 0) return;
    near.forEach(make);
  }
}

/** Scrolls to an element, and fills what lies around it so that it stays there. */
export function scrollToSettled(target: Element, block: ScrollLogicalPosition): void {
  fillNear(() => target.scrollIntoView({ block }));
}

function isNear(box: Element): boolean {
  if (!box.checkVisibility()) return false;
  const { top, bottom } = box.getBoundingClientRect();
  return bottom > -NEAR_PIXELS && top < innerHeight + NEAR_PIXELS;
}

function make(box: Element): void {
  pending.get(box)?.();
  pending.delete(box);
  observer.unobserve(box);
}
