import { formatBytes, formatCount, plural } from "../../../model/text.js";
import { visible } from "../../visible.js";
import { type LineNumber, writeFragment } from "../fragment.js";
import { ROW_PIXELS } from "./blocks.js";
import { type DiffTable, diffTable, remark } from "./diff-table.js";
import { type Child, element, fragmentOf, span, visibleNodes } from "./dom.js";
import { type File, hasOneSide } from "./files.js";
import { fillNear } from "./lazy.js";
import { type Display, findingNote } from "./row-table.js";

const HEADER_PIXELS = 54;
const STATUS_LETTERS = { added: "A", removed: "D", modified: "M", renamed: "R" } as const;

export interface FileCard {
  readonly element: HTMLElement;
  /** The button that opens and closes the card. It also receives the focus when the card is selected. */
  readonly toggle: HTMLElement;
  /** Opens the card, and returns the cell with that line's number. */
  cellOf(line: LineNumber): HTMLElement | null;
  setOpen(open: boolean): void;
}

export function cardHeight({ open, lines }: File): number {
  return HEADER_PIXELS + (open ? (lines + 2) * ROW_PIXELS : 0);
}

export function fileCard(file: File, display: Display): FileCard {
  const toggle = element("button", { className: "toggle", ariaLabel: visible(file.path) });
  const body = element("div", { className: "file-body" });
  const card = element("article", { className: "file" }, [header(file, toggle, showWholeFile), body]);
  let table: DiffTable | undefined;

  function setOpen(open: boolean): void {
    file.open = open;
    body.hidden = !open;
    toggle.ariaExpanded = String(open);
    if (!open || table) return;
    table = diffTable(file, display);
    body.append(fragmentOf([...unplacedFindings(file, table), file.lines > 0 ? table.element : noLines(file)]));
  }

  function showWholeFile(): void {
    setOpen(true);
    table?.showWholeFile();
    fillNear();
  }

  toggle.onclick = () => {
    setOpen(!file.open);
    // Closing a file from its sticky header would otherwise leave the page scrolled far below the file.
    if (!file.open) card.scrollIntoView({ block: "nearest" });
  };
  setOpen(file.open);
  return {
    element: card,
    toggle,
    setOpen,
    cellOf(line) {
      setOpen(true);
      return table?.cellOf(line) ?? null;
    },
  };
}

export function statusMark({ status }: File): HTMLElement {
  const properties = { className: `status ${status}`, title: status, role: "img", ariaLabel: status };
  return element("span", properties, [STATUS_LETTERS[status]]);
}

function header(file: File, toggle: HTMLElement, showWholeFile: () => void): HTMLElement {
  const { status, oldPath, similarity, additions, deletions, lines } = file;
  const origin = status === "renamed" &&
    oldPath !== undefined && ["from ", ...visibleNodes(oldPath), similarity !== undefined && `, ${similarity}% alike`];
  return element("header", {}, [
    toggle,
    statusMark(file),
    element("div", { className: "file-name" }, [
      element("h4", {}, [element("a", { href: writeFragment(file.place), tabIndex: -1 }, visibleNodes(file.path))]),
      origin && element("span", { className: "origin" }, origin),
    ]),
    element("div", { className: "file-facts" }, [
      file.folded &&
        lines > 0 &&
        element("button", { className: "more if-closed", tabIndex: -1, onclick: () => toggle.click() }, [
          `Show ${plural(lines, "line")}`,
        ]),
      file.contextId !== undefined &&
        element("button", { className: "more if-open", onclick: showWholeFile }, ["Whole file"]),
      additions > 0 && span("plus", `+${formatCount(additions)}`),
      deletions > 0 && span("minus", `−${formatCount(deletions)}`),
      lines === 0 && span("muted", sizes(file)),
    ]),
  ]);
}

function sizes({ oldSize, newSize }: File): string {
  return [...new Set([oldSize, newSize].flatMap((size) => (size === undefined ? [] : formatBytes(size))))].join(" → ");
}

/** The findings whose line is not in the diff. They are shown at the top, and the others under their lines. */
function unplacedFindings({ findings }: File, table: DiffTable): Child[] {
  return findings
    .filter(({ line }) => line === undefined || !table.has({ side: "new", number: line }))
    .map(findingNote);
}

function noLines(file: File): HTMLElement {
  const reasons = {
    text: hasOneSide(file) ? "An empty file." : "The content is the same.",
    binary: "A binary file. Its content is not shown.",
    unread: "Not compared line by line: the file is past a limit, or was not fetched.",
    omitted: "Too large for this page. The command line shows it, with --format diff.",
  };
  return remark(reasons[file.content]);
}
