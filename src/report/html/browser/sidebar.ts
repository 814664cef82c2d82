import { byId } from "./dom.js";

/** Below this width the sidebar is a drawer that covers the page. The style sheets use the same breakpoint. */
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

/** Closes the sidebar if it covers the page, and returns whether it did. */
export function closeDrawer(): boolean {
  const covers = narrow.matches && isSidebarOpen();
  if (covers) setSidebar(false);
  return covers;
}
