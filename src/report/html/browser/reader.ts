import { formatCount, plural } from "../../../model/text.js";
import { type LineNumber, readFragment } from "../fragment.js";
import { byId } from "./dom.js";
import { drawFiles, type FileList } from "./file-list.js";
import { type File, fileAt, matching } from "./files.js";
import { scrollToSettled } from "./lazy.js";
import type { View } from "./lines.js";
import { drawTree, type Tree } from "./tree.js";

const NOTICE_MS = 6_000;

/** The drawn files and their tree, and the reader's place among them. */
export class Reader {
  readonly #files: readonly File[];
  readonly #filter = byId("filter", HTMLInputElement);
  readonly #inLines = byId("in-lines", HTMLInputElement);
  #view: View;
  #list: FileList;
  #tree: Tree;
  #marked: File | undefined;

  constructor(files: readonly File[], view: View) {
    this.#files = files;
    this.#view = view;
    this.#list = drawFiles(files, view);
    this.#tree = drawTree(byId("tree", HTMLElement), files);
    this.#filter.oninput = this.#inLines.onchange = () => this.filter(this.#filter.value);
    addEventListener("scroll", () => this.#mark(this.#current() ?? (scrollY > 0 ? this.#marked : undefined)));
  }

  setView(view: View): void {
    const file = this.#current();
    this.#view = view;
    this.#list = drawFiles(this.#list.files, view);
    if (file) this.#show(file);
  }

  filter(query: string): void {
    const filtering = query.trim() !== "";
    const files = filtering ? matching(this.#files, query, this.#inLines.checked) : this.#files;
    if (this.#filter.value !== query) this.#filter.value = query;
    for (const { group } of files) group.open = filtering || !group.folded;
    document.body.classList.toggle("filtering", filtering);
    byId("matches", HTMLElement).textContent =
      `Showing ${formatCount(files.length)} of ${plural(this.#files.length, "file")}.`;
    scrollTo(0, 0);
    this.#list = drawFiles(files, this.#view);
    this.#tree = drawTree(byId("tree", HTMLElement), files);
    this.#marked = undefined;
  }

  /** Goes where the address points. */
  follow(fragment: string): void {
    const place = readFragment(fragment);
    if (!place) return this.#showSection(fragment.slice(1));
    const file = fileAt(this.#files, place);
    if (!file) return notify("The file in this link is not among the changed files.");
    if (!this.#list.files.includes(file)) this.filter("");
    this.#list.cardOf(file)?.setOpen(true);
    if (!place.line || !this.#showLine(file, place.line)) this.#show(file);
  }

  /** To the next or the previous file, passing over closed groups. */
  step(by: 1 | -1): void {
    const { files } = this.#list;
    const current = this.#current() ?? this.#nextBelow();
    const at = current ? files.indexOf(current) : files.length;
    const from = by === 1 && current !== this.#current() ? at : at + by;
    const isOpen = ({ group }: File) => group.open;
    const file = by === 1 ? files.slice(from).find(isOpen) : files.slice(0, from + 1).findLast(isOpen);
    if (file) this.#show(file);
  }

  toggleCurrent(): void {
    const file = this.#current();
    if (file) this.#list.cardOf(file)?.toggle.click();
  }

  #show(file: File): void {
    const card = this.#list.cardOf(file);
    if (!card) return;
    scrollToSettled(card.element, "start");
    card.toggle.focus({ preventScroll: true });
    this.#mark(file);
  }

  #showLine(file: File, line: LineNumber): boolean {
    const cell = this.#list.cardOf(file)?.cellOf(line);
    if (!cell) {
      notify(`Line ${formatCount(line.number)} is not among the lines shown for this file.`);
      return false;
    }
    markLine(cell);
    scrollToSettled(cell, "center");
    cell.querySelector("a")?.focus({ preventScroll: true });
    this.#mark(file);
    return true;
  }

  #showSection(id: string): void {
    if (document.body.classList.contains("filtering")) this.filter("");
    const section = document.getElementById(id);
    if (!section) return scrollTo(0, 0);
    scrollToSettled(section, "start");
    section.focus({ preventScroll: true });
  }

  #mark(file: File | undefined): void {
    if (file !== this.#marked) this.#tree.mark((this.#marked = file));
  }

  /** The file with the focus while it is in sight; otherwise the one at the top of the window. */
  #current(): File | undefined {
    const top = readingLine();
    const focused = document.activeElement?.closest(".file");
    const box = focused?.getBoundingClientRect();
    if (focused && box && box.bottom > top && box.top < innerHeight) return this.#list.fileOf(focused);
    const { left, width } = byId("main", HTMLElement).getBoundingClientRect();
    return this.#list.fileOf(document.elementFromPoint(left + width / 2, top)?.closest(".file") ?? null);
  }

  /** From a summary or a heading, the first file further down. */
  #nextBelow(): File | undefined {
    const top = readingLine();
    const groups = [...new Set(this.#list.files.map(({ group }) => group))];
    const index = [...document.querySelectorAll(".group")].findIndex(
      (group) => group.getBoundingClientRect().bottom > top,
    );
    return this.#list.files.find(({ group }) => group === groups[index]);
  }
}

export function markLine(cell: Element): void {
  document.querySelector(".target")?.classList.remove("target");
  cell.closest("tr")?.classList.add("target");
}

/** Just inside a card that was scrolled to the top. */
export function readingLine(): number {
  return byId("toolbar", HTMLElement).getBoundingClientRect().bottom + 20;
}

function notify(message: string): void {
  const notice = byId("notice", HTMLElement);
  notice.textContent = message;
  setTimeout(() => notice.textContent === message && notice.replaceChildren(), NOTICE_MS);
}
