// Keeps the URL and the browser's history in sync with the page, so that Back and a reload lose nothing.
import { type Filter, readFilter, withFilter } from "../fragment.js";
import type { Position } from "./position.js";
import type { DiffViewer } from "./diff-viewer.js";

/** Browsers reject history updates from a page that makes many of them each second. */
const SAVE_DELAY_MS = 250;

interface HistoryState {
  readonly position: Position | undefined;
  /** Whether each `<details>` element in the summaries is open. */
  readonly folds: readonly boolean[];
}

export interface Address {
  /** Follows a link within the page. */
  go(fragment: string): void;
  /** Points the URL at a line that is already on screen, without adding a history entry. */
  point(fragment: string): void;
  filter(filter: Filter): void;
}

export function trackAddress(viewer: DiffViewer): Address {
  const folds = [...document.querySelectorAll<HTMLDetailsElement>(".summary details")];
  let timer: number | undefined;

  function write(method: "pushState" | "replaceState", fragment: string): void {
    clearTimeout(timer);
    const state: HistoryState = { position: viewer.position, folds: folds.map(({ open }) => open) };
    history[method](state, "", location.href.replace(/#.*/, "") + withFilter(fragment, viewer.filter));
  }
  const save = () => write("replaceState", location.hash);

  function applyLocation(): void {
    clearTimeout(timer);
    const state: HistoryState | null = history.state;
    const filter = readFilter(location.hash);
    if (filter.query !== viewer.filter.query || (filter.query && filter.inLines !== viewer.filter.inLines)) {
      viewer.setFilter(filter);
    }
    if (!state) return viewer.follow(location.hash);
    folds.forEach((fold, index) => (fold.open = state.folds[index] ?? fold.open));
    viewer.restore(state.position);
  }

  // The browser's saved scroll offset is unreliable, since the page is drawn lazily.
  history.scrollRestoration = "manual";
  addEventListener("popstate", applyLocation);
  addEventListener("beforeunload", save);
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(save, SAVE_DELAY_MS);
  });
  applyLocation();

  return {
    go(fragment) {
      save();
      if (viewer.filter.query && !viewer.shows(fragment)) viewer.setFilter({ ...viewer.filter, query: "" });
      viewer.follow(fragment);
      write(withFilter(fragment, viewer.filter) === location.hash ? "replaceState" : "pushState", fragment);
    },
    point(fragment) {
      viewer.notePosition();
      write("replaceState", fragment);
    },
    filter(filter) {
      const starts = viewer.filter.query.trim() === "" && filter.query.trim() !== "";
      if (starts) save();
      viewer.setFilter(filter);
      write(starts ? "pushState" : "replaceState", filter.query.trim() === "" ? location.hash : "");
    },
  };
}
