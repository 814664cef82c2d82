import { writeFragment } from "../fragment.js";
import type { Address } from "./address.js";
import { byId, closest } from "./dom.js";
import { chooseNext, remembered } from "./preferences.js";
import type { DiffViewer } from "./diff-viewer.js";
import { bestMatch } from "./search.js";
import { closeDrawer, isSidebarOpen, setSidebar } from "./sidebar.js";
import { stepChange, stepFile, stepPackage } from "./steps.js";

export function listenToKeys(viewer: DiffViewer, address: Address): void {
  const filter = byId("filter", HTMLInputElement);
  const help = byId("help", HTMLDialogElement);
  const shortcuts = remembered("shortcuts");
  const hasHits = () => Boolean(viewer.matches.hits?.length);
  const focusFilter = () => {
    setSidebar(true);
    filter.focus();
    filter.select();
  };
  const toggleFile = () => {
    const file = viewer.currentFile();
    if (file) viewer.list.cardOf(file)?.toggle.click();
  };
  const actions = new Map<string, () => void>([
    ["j", () => stepFile(viewer, 1)],
    ["k", () => stepFile(viewer, -1)],
    ["]", () => stepPackage(viewer, 1)],
    ["[", () => stepPackage(viewer, -1)],
    ["n", () => (hasHits() ? viewer.stepHit(1) : stepChange(1))],
    ["p", () => (hasHits() ? viewer.stepHit(-1) : stepChange(-1))],
    ["x", toggleFile],
    ["/", focusFilter],
    ["b", () => setSidebar(!isSidebarOpen())],
    ["s", () => chooseNext(byId("view", HTMLSelectElement))],
    ["t", () => chooseNext(byId("theme", HTMLSelectElement))],
    ["?", () => help.showModal()],
  ]);

  function openMatch(backwards: boolean): void {
    // On a narrow screen the sidebar covers the first hit, so the first Enter only closes the sidebar.
    const wasCovered = closeDrawer();
    if (hasHits()) return wasCovered ? undefined : viewer.stepHit(backwards ? -1 : 1);
    const file = bestMatch(viewer.matches.files, viewer.filter.query);
    if (file) address.go(writeFragment(file.place));
  }

  function leaveSidebar(): void {
    if (filter.value) address.filter({ ...viewer.filter, query: "" });
    closeDrawer();
    byId("main", HTMLElement).focus({ preventScroll: true });
  }

  function sidebarAction({ key, target, shiftKey }: KeyboardEvent): (() => void) | undefined {
    if (key === "ArrowDown" || key === "ArrowUp") return () => stepInTree(key === "ArrowDown" ? 1 : -1);
    if (target === filter && key === "Enter") return () => openMatch(shiftKey);
    if (key === "Escape") return leaveSidebar;
    const branch = closest(target, "summary")?.closest("details");
    if (branch && (key === "ArrowRight" || key === "ArrowLeft")) return () => (branch.open = key === "ArrowRight");
    return undefined;
  }

  addEventListener("keydown", (event) => {
    // Many keyboards type a bracket with AltGr, which Windows reports as Ctrl and Alt.
    const isCommand = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (isCommand || event.isComposing || help.open) return;
    const shortcut = event.target === filter || shortcuts.value === "off" ? undefined : actions.get(event.key);
    const action = shortcut ?? (closest(event.target, "#sidebar") && sidebarAction(event));
    if (!action) return;
    event.preventDefault();
    action();
  });
}

function stepInTree(by: 1 | -1): void {
  const stops = [...document.querySelectorAll<HTMLElement>("#filter, #tree summary, #tree a")].filter((stop) =>
    stop.checkVisibility(),
  );
  stops[stops.findIndex((stop) => stop === document.activeElement) + by]?.focus();
}
