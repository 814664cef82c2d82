import { formatCount } from "../../../model/text.js";
import { type Filter, type LineNumber, NO_FILTER, readFragment, readSection } from "../fragment.js";
import { byId } from "./dom.js";
import { drawFiles, type FileList } from "./file-list.js";
import { type File, fileAt } from "./files.js";
import { showFilter } from "./filter-bar.js";
import { fillNear, scrollToSettled } from "./lazy.js";
import type { View } from "./lines.js";
import { elementAt, isInSight, type Position, readingLine, readPosition, summaryParts } from "./position.js";
import { type Matches, search } from "./search.js";
import { drawTree, type Tree } from "./tree.js";

const NOTICE_MS = 6_000;

/** The drawn files and their tree, and the reader's place among them. */
export class DiffViewer {
  readonly #files: readonly File[];
  #view: View;
  #filter = NO_FILTER;
  #matches: Matches;
  #hit = -1;
  #list: FileList;
  #tree: Tree;
  #marked: File | undefined;
  #position: Position | undefined;
  /** The scroll offset that the script last set or recorded. Any other offset means that the user scrolled. */
  #settledAt = 0;
  /** The state that clearing the filter restores. The position is replaced once the user moves among the matches. */
  #beforeFilter: { position: Position | undefined; moved: boolean; open: Set<File["group"]> } | undefined;

  constructor(files: readonly File[], view: View) {
    this.#files = files;
    this.#view = view;
    this.#matches = search(files, NO_FILTER);
    this.#list = drawFiles(files, { view, phrase: "" });
    this.#tree = drawTree(byId("tree", HTMLElement), files);

    // Lines rewrap when the tree is hidden or a phone is rotated, and that must not count as scrolling by the user.
    const main = byId("main", HTMLElement);
    let width = main.clientWidth;
    new ResizeObserver(() => {
      if (width === main.clientWidth) return;
      width = main.clientWidth;
      requestAnimationFrame(() => this.restore(this.#position));
      this.#settledAt = scrollY;
    }).observe(main);
    addEventListener("scroll", () => {
      if (width === main.clientWidth && scrollY !== this.#settledAt) this.notePosition();
    });
  }

  get filter(): Filter {
    return this.#filter;
  }

  get matches(): Matches {
    return this.#matches;
  }

  get list(): FileList {
    return this.#list;
  }

  get position(): Position | undefined {
    return this.#position;
  }

  /** Records what is on screen as the position that the user has chosen. */
  notePosition(): void {
    this.#position = readPosition(this.#list);
    this.#settledAt = scrollY;
    if (this.#beforeFilter) this.#beforeFilter.moved = true;
    this.#mark(this.currentFile() ?? (scrollY > 0 ? this.#marked : undefined));
  }

  restore(position: Position | undefined): void {
    const anchor = position && this.#anchorOf(position);
    if (anchor) fillNear(() => scrollBy(0, anchor.getBoundingClientRect().top - position.top));
    else fillNear(() => scrollTo(0, 0));
    this.#position = position;
    this.#settledAt = scrollY;
    this.#mark(this.currentFile());
  }

  setView(view: View): void {
    this.#view = view;
    this.#list = drawFiles(this.#matches.files, { view, phrase: this.#matches.phrase });
    this.restore(this.#position);
  }

  setFilter(filter: Filter): void {
    const filtering = filter.query.trim() !== "";
    const before = (this.#beforeFilter ??= { position: this.#position, moved: false, open: this.#openGroups() });
    if (before.moved) before.position = this.#position;
    this.#filter = filter;
    this.#matches = search(this.#files, filter);
    this.#hit = -1;
    const { files, phrase } = this.#matches;
    for (const { group } of this.#files) group.open = filtering || before.open.has(group);
    showFilter(filter, this.#matches, this.#files, this.#hit);
    scrollTo(0, 0);
    this.#list = drawFiles(files, { view: this.#view, phrase });
    this.#tree = drawTree(byId("tree", HTMLElement), files);
    this.#marked = undefined;
    this.restore(filtering ? undefined : before.position);
    this.stepHit(1);
    before.moved = false;
    if (!filtering) this.#beforeFilter = undefined;
  }

  /** Whether the file that a link points to passes the current filter. */
  shows(fragment: string): boolean {
    const place = readFragment(fragment);
    const file = place && fileAt(this.#files, place);
    return this.#matches.files.some((listed) => listed === file);
  }

  /** Scrolls to the file, line or section that the URL fragment names. */
  follow(fragment: string): void {
    const place = readFragment(fragment);
    if (!place) return this.#showSectionById(readSection(fragment));
    const file = fileAt(this.#files, place);
    if (!file) return notify("The file in this link is not among the changed files.");
    this.#list.cardOf(file)?.setOpen(true);
    const cell = place.line && this.#showLine(file, place.line);
    if (cell) return cell.querySelector("a")?.focus({ preventScroll: true });
    if (place.line) notify(`Line ${formatCount(place.line.number)} is not among the lines shown for this file.`);
    this.showFile(file);
  }

  /** Moves to the next or the previous line that the search found, wrapping around at the end. */
  stepHit(by: 1 | -1): void {
    const { hits = [] } = this.#matches;
    const at = (this.#hit + by + hits.length) % hits.length;
    const hit = hits[at];
    if (!hit) return;
    this.#hit = at;
    showFilter(this.#filter, this.#matches, this.#files, at);
    this.#showLine(hit.file, hit.line);
  }

  showFile(file: File): void {
    const card = this.#list.cardOf(file);
    if (!card) return;
    scrollToSettled(card.element, "start");
    card.toggle.focus({ preventScroll: true });
    this.notePosition();
  }

  showSection(section: HTMLElement): void {
    scrollToSettled(section, "start");
    section.focus({ preventScroll: true });
    this.notePosition();
  }

  /** The focused file if it is on screen, or else the file at the top of the viewport. */
  currentFile(): File | undefined {
    const focused = document.activeElement?.closest(".file");
    return this.#list.fileOf(isInSight(focused) ? focused : (elementAt(readingLine(), ".file") ?? null));
  }

  #showLine(file: File, line: LineNumber): HTMLElement | null {
    const cell = this.#list.cardOf(file)?.cellOf(line) ?? null;
    if (!cell) return null;
    markLine(cell);
    scrollToSettled(cell, "center");
    this.notePosition();
    this.#mark(file);
    return cell;
  }

  #showSectionById(id: string): void {
    if (id === "") return;
    const section = document.getElementById(id);
    if (section) this.showSection(section);
    else notify(`The ${id.startsWith("package=") ? "package" : "place"} in this link is not in this page.`);
  }

  #anchorOf(position: Position): Element | undefined {
    if ("part" in position) return summaryParts()[position.part];
    const file = fileAt(this.#files, position.place);
    if (!file) return undefined;
    // After a reload only the position knows what had been opened.
    if (Object.keys(file.expanded).length === 0) Object.assign(file.expanded, position.expanded);
    const card = this.#list.cardOf(file);
    card?.setOpen(position.open);
    const cell = position.place.line && card?.cellOf(position.place.line);
    if (cell && position.marked) markLine(cell);
    return cell ?? card?.element;
  }

  #openGroups(): Set<File["group"]> {
    return new Set(this.#files.map(({ group }) => group).filter(({ open }) => open));
  }

  #mark(file: File | undefined): void {
    if (file !== this.#marked) this.#tree.mark((this.#marked = file));
  }
}

export function markLine(cell: Element): void {
  document.querySelector(".target")?.classList.remove("target");
  cell.closest("tr")?.classList.add("target");
}

function notify(message: string): void {
  const notice = byId("notice", HTMLElement);
  notice.textContent = message;
  setTimeout(() => notice.textContent === message && notice.replaceChildren(), NOTICE_MS);
}
