import { byId, closest } from "./dom.js";
import { scrollToSettled } from "./lazy.js";
import { chooseNext, remembered } from "./preferences.js";
import { readingLine, type Reader } from "./reader.js";
import { closeDrawer, isSidebarOpen, setSidebar } from "./sidebar.js";

export function listenToKeys(reader: Reader): void {
  const filter = byId("filter", HTMLInputElement);
  const help = byId("help", HTMLDialogElement);
  const shortcuts = remembered("shortcuts");
  const focusFilter = () => {
    setSidebar(true);
    filter.focus();
    filter.select();
  };
  const actions = new Map<string, () => void>([
    ["j", () => reader.step(1)],
    ["k", () => reader.step(-1)],
    ["n", () => stepChange(1)],
    ["p", () => stepChange(-1)],
    ["x", () => reader.toggleCurrent()],
    ["/", focusFilter],
    ["b", () => setSidebar(!isSidebarOpen())],
    ["s", () => chooseNext(byId("view", HTMLSelectElement))],
    ["t", () => chooseNext(byId("theme", HTMLSelectElement))],
    ["?", () => help.showModal()],
  ]);

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || help.open) return;
    const typing = event.target === filter;
    const shortcut = typing || shortcuts.value === "off" ? undefined : actions.get(event.key);
    const action = shortcut ?? (closest(event.target, "#sidebar") && sidebarAction(event.key, typing, reader));
    if (!action) return;
    event.preventDefault();
    action();
  });
}

function sidebarAction(key: string, typing: boolean, reader: Reader): (() => void) | undefined {
  if (key === "ArrowDown" || key === "ArrowUp") return () => stepInTree(key === "ArrowDown" ? 1 : -1);
  if (typing && key === "Enter") return () => document.querySelector<HTMLElement>("#tree a:not(.to-summary)")?.click();
  if (key === "Escape") return () => leaveSidebar(reader);
  const branch = closest(document.activeElement, "summary")?.closest("details");
  if (branch && (key === "ArrowRight" || key === "ArrowLeft")) return () => (branch.open = key === "ArrowRight");
  return undefined;
}

function leaveSidebar(reader: Reader): void {
  if (byId("filter", HTMLInputElement).value) reader.filter("");
  closeDrawer();
  byId("main", HTMLElement).focus({ preventScroll: true });
}

function stepInTree(by: 1 | -1): void {
  const stops = [...document.querySelectorAll<HTMLElement>("#filter, #tree summary, #tree a")].filter((stop) =>
    stop.checkVisibility(),
  );
  stops[stops.findIndex((stop) => stop === document.activeElement) + by]?.focus();
}

/** To the first line of the next or the previous change, which the address then links to. */
function stepChange(by: 1 | -1): void {
  const marked = document.querySelector(".target")?.getBoundingClientRect().top ?? -1;
  const from = marked >= 0 && marked < innerHeight ? marked : readingLine();
  const starts = [...document.querySelectorAll(".change-start")].filter((row) => row.checkVisibility());
  const beyond = (row: Element) => (row.getBoundingClientRect().top - from) * by > 1;
  const link = (by === 1 ? starts.find(beyond) : starts.findLast(beyond))?.querySelector("a");
  if (!link) return scrollBy(0, by * innerHeight);
  scrollToSettled(link, "center");
  link.focus({ preventScroll: true });
  link.click();
}
