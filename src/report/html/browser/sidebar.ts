import { byId } from "./dom.js";

/** Below this width the sidebar is a drawer over the page. The styles say the same. */
const narrow = matchMedia("(width < 900px)");

export function setUpSidebar(): void {
  const fit = () => setSidebar(!narrow.matches);
  narrow.onchange = fit;
  byId("sidebar-toggle", HTMLButtonElement).onclick = () => setSidebar(!isSidebarOpen());
  fit();
}

export function isSidebarOpen(): boolean {
  return document.body.dataset.sidebar === "open";
}

export function setSidebar(open: boolean): void {
  document.body.dataset.sidebar = open ? "open" : "closed";
  byId("sidebar-toggle", HTMLButtonElement).ariaExpanded = String(open);
}

/** Says whether there was one to close. */
export function closeDrawer(): boolean {
  const covers = narrow.matches && isSidebarOpen();
  if (covers) setSidebar(false);
  return covers;
}
