import { groupBy } from "../../../model/group.js";
import { formatCount } from "../../../model/text.js";
import { visible } from "../../visible.js";
import { type Folder, listFolder } from "../folders.js";
import { packageAnchor, writeFragment } from "../fragment.js";
import { element, inPieces, span, visibleNodes } from "./dom.js";
import { statusMark } from "./file-card.js";
import type { File } from "./files.js";

/** Up to this many files, every folder starts open. */
const OPEN_FILES = 80;
const MAX_ENTRIES = 500;

interface Entry {
  readonly element: HTMLElement;
  readonly files: readonly File[];
  /** Opens a branch and returns its entries. Absent for a file. */
  readonly open?: () => readonly Entry[];
}

export interface Tree {
  /** Marks a file as the one being read, and brings it into the tree's view. */
  mark(file: File | undefined): void;
}

export function drawTree(container: HTMLElement, files: readonly File[]): Tree {
  const roots = packageEntries(files);
  let marked: HTMLElement | undefined;
  container.replaceChildren(listOf(roots));
  return {
    mark(file) {
      marked?.removeAttribute("aria-current");
      marked = file && reveal(roots, file);
      if (!marked) return;
      marked.ariaCurrent = "location";
      const [row, box] = [marked.getBoundingClientRect(), container.getBoundingClientRect()];
      if (row.top < box.top || row.bottom > box.bottom) container.scrollTop += row.top - box.top - box.height / 3;
    },
  };
}

function reveal(roots: readonly Entry[], file: File): HTMLElement | undefined {
  const containsFile = ({ files }: Entry) => files.includes(file);
  let entry = roots.find(containsFile);
  while (entry?.open) entry = entry.open().find(containsFile);
  return entry?.element;
}

function packageEntries(files: readonly File[]): Entry[] {
  return [...groupBy(files, ({ place }) => place.packageId)].flatMap(([id, members]) =>
    id === undefined
      ? groupEntries(members)
      : branch("release", id, members, files.length <= OPEN_FILES, () => [summaryEntry(id), ...groupEntries(members)]),
  );
}

function summaryEntry(packageId: string): Entry {
  return {
    element: element("a", { className: "to-summary", href: `#${packageAnchor(packageId)}` }, ["Summary"]),
    files: [],
  };
}

function groupEntries(files: readonly File[]): Entry[] {
  return [...groupBy(files, ({ group }) => group)].map(([group, members]) =>
    branch("kind", group.label, members, group.open, () =>
      folderEntries({ path: "", files: members }, members.length <= OPEN_FILES),
    ),
  );
}

function folderEntries(parent: Folder<File>, allOpen: boolean): Entry[] {
  const { files, folders } = listFolder(parent);
  const open = allOpen || (parent.path === "" && folders.length <= 2);
  const nameOf = ({ path }: File | Folder<File>) => path.slice(parent.path.length);
  const entry = (item: File | Folder<File>) =>
    "files" in item
      ? branch("folder", nameOf(item), item.files, open, () => folderEntries(item, allOpen))
      : leaf(item, nameOf(item));
  const items = [...files, ...folders];
  if (items.length <= MAX_ENTRIES) return items.map(entry);
  // A huge folder is split into parts, so that only the open part is drawn.
  return inPieces(items, MAX_ENTRIES).map((part) => {
    const members = part.flatMap((item) => ("files" in item ? item.files : item));
    return branch("folder", `From ${nameOf(part[0] ?? parent)}`, members, false, () => part.map(entry));
  });
}

function leaf(file: File, name: string): Entry {
  const link = element("a", { href: writeFragment(file.place), title: visible(file.path) }, [
    statusMark(file),
    label(name),
  ]);
  return { element: link, files: [file] };
}

function branch(
  className: string,
  name: string,
  files: readonly File[],
  startsOpen: boolean,
  make: () => Entry[],
): Entry {
  const summary = element("summary", { className, title: visible(name) }, [
    label(name),
    span("muted", formatCount(files.filter(({ group }) => group.counted).length || files.length)),
  ]);
  const details = element("details", {}, [summary]);
  let entries: Entry[] | undefined;
  const open = () => {
    details.open = true;
    if (!entries) details.append(listOf((entries = make())));
    return entries;
  };
  details.ontoggle = () => details.open && open();
  if (startsOpen) open();
  return { element: details, files, open };
}

function label(name: string): HTMLElement {
  return element("span", { className: "name" }, visibleNodes(name));
}

function listOf(entries: readonly Entry[]): HTMLElement {
  const items = entries.map((entry) => element("li", {}, [entry.element]));
  return element("ul", {}, items);
}
