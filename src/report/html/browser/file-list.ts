import { plural } from "../../../model/text.js";
import { groupBy } from "../../../model/group.js";
import { filesId } from "../page-data.js";
import { byId, element, fragmentOf, inPieces, span, visibleNodes } from "./dom.js";
import { cardHeight, type FileCard, fileCard } from "./file-card.js";
import type { File, Group } from "./files.js";
import { fill, fillAllSoon, fillNear, forgetAll, lazy } from "./lazy.js";
import type { Display } from "./row-table.js";

const BATCH_FILES = 25;
/** A diff up to this height is drawn whole, so that the browser's own search finds everything in it. */
const EAGER_PIXELS = 40_000;

export interface FileList {
  readonly files: readonly File[];
  /** Returns a listed file's card, after drawing it and opening its group. */
  cardOf(file: File): FileCard | undefined;
  /** The element of the file's card, if the card has been drawn. */
  drawn(file: File): HTMLElement | undefined;
  fileOf(card: Element | null): File | undefined;
}

/** Draws the files into their packages' sections, in place of what was there. */
export function drawFiles(files: readonly File[], display: Display): FileList {
  const cards = new Map<File, FileCard>();
  const owners = new Map<Element | null, File>();
  const batches = new Map<File, HTMLElement>();

  function card(file: File): HTMLElement {
    const made = fileCard(file, display);
    cards.set(file, made);
    owners.set(made.element, file);
    return made.element;
  }

  function batch(members: readonly File[]): HTMLElement {
    const box = lazy(heightOf(members), () => members.map(card));
    for (const file of members) batches.set(file, box);
    return box;
  }

  forgetAll();
  for (const container of document.querySelectorAll(".files")) container.replaceChildren();
  for (const [group, members] of groupBy(files, (file) => file.group)) {
    const section = groupSection(group, members.length);
    section.append(fragmentOf(inPieces(members, BATCH_FILES).map(batch)));
    byId(filesId(group.packageId), HTMLElement).append(section);
  }
  fillNear();
  fillAllSoon(() => heightOf(files) <= EAGER_PIXELS);

  return {
    files,
    drawn: (file) => cards.get(file)?.element,
    fileOf: (made) => owners.get(made),
    cardOf(file) {
      const box = batches.get(file);
      if (!box) return undefined;
      file.group.open = true;
      box.closest("details")?.setAttribute("open", "");
      fill(box);
      return cards.get(file);
    },
  };
}

function heightOf(files: readonly File[]): number {
  return files.reduce((sum, file) => sum + cardHeight(file), 0);
}

function groupSection(group: Group, count: number): HTMLElement {
  const heading = element("h3", {}, [...visibleNodes(group.label), " ", span("muted", plural(count, "file"))]);
  const section = element("details", { className: "group", open: group.open }, [element("summary", {}, [heading])]);
  section.ontoggle = () => (group.open = section.open);
  return section;
}
