// Keeps the address and the browser's history in step with the reader, so that Back and a reload lose nothing.
import { type Filter, readFilter, withFilter } from "../fragment.js";
import type { Position } from "./position.js";
import type { Reader } from "./reader.js";

/** Browsers refuse a page that writes its history many times a second. */
const PAUSE_MS = 250;

interface Visit {
  readonly position: Position | undefined;
  /** Whether each fold of the summaries is open. */
  readonly folds: readonly boolean[];
}

export interface Address {
  /** Follows a link within the page. */
  go(fragment: string): void;
  /** Names a line that is already in sight, with no new entry in the history. */
  point(fragment: string): void;
  filter(filter: Filter): void;
}

export function trackAddress(reader: Reader): Address {
  const folds = [...document.querySelectorAll<HTMLDetailsElement>(".summary details")];
  let timer: number | undefined;

  function write(method: "pushState" | "replaceState", fragment: string): void {
    clearTimeout(timer);
    const visit: Visit = { position: reader.position, folds: folds.map(({ open }) => open) };
    history[method](visit, "", location.href.replace(/#.*/, "") + withFilter(fragment, reader.filter));
  }
  const save = () => write("replaceState", location.hash);

  function arrive(): void {
    clearTimeout(timer);
    const visit: Visit | null = history.state;
    const filter = readFilter(location.hash);
    if (filter.query !== reader.filter.query || (filter.query && filter.inLines !== reader.filter.inLines)) {
      reader.setFilter(filter);
    }
    if (!visit) return reader.follow(location.hash);
    folds.forEach((fold, index) => (fold.open = visit.folds[index] ?? fold.open));
    reader.restore(visit.position);
  }

  // A remembered offset means little in a page that is drawn as it is read.
  history.scrollRestoration = "manual";
  addEventListener("popstate", arrive);
  addEventListener("beforeunload", save);
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE_MS);
  });
  arrive();

  return {
    go(fragment) {
      save();
      if (reader.filter.query && !reader.shows(fragment)) reader.setFilter({ ...reader.filter, query: "" });
      reader.follow(fragment);
      write(withFilter(fragment, reader.filter) === location.hash ? "replaceState" : "pushState", fragment);
    },
    point(fragment) {
      reader.notePosition();
      write("replaceState", fragment);
    },
    filter(filter) {
      const starts = reader.filter.query.trim() === "" && filter.query.trim() !== "";
      if (starts) save();
      reader.setFilter(filter);
      write(starts ? "pushState" : "replaceState", filter.query.trim() === "" ? location.hash : "");
    },
  };
}
