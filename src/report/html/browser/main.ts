import { byId, closest } from "./dom.js";
import { loadFiles } from "./files.js";
import { listenToKeys } from "./keys.js";
import type { View } from "./lines.js";
import { remembered } from "./preferences.js";
import { markLine, Reader } from "./reader.js";
import { closeDrawer, setUpSidebar } from "./sidebar.js";

const viewOf = (value: string): View => (value === "split" ? "split" : "unified");
const setTheme = (theme: string) => (document.documentElement.dataset.theme = theme);

setTheme(remembered("theme", setTheme).value);
setUpSidebar();
const view = remembered("view", (value) => reader.setView(viewOf(value)));
const reader = new Reader(loadFiles(), viewOf(view.value));
listenToKeys(reader);

byId("help-button", HTMLButtonElement).onclick = () => byId("help", HTMLDialogElement).showModal();

addEventListener("click", (event) => {
  const query = closest(event.target, "[data-filter]")?.dataset.filter;
  if (query !== undefined) return reader.filter(query);

  const link = closest(event.target, 'a[href^="#"]');
  const fragment = link?.getAttribute("href");
  if (!link || !fragment || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.matches(".number a")) {
    history.replaceState(null, "", fragment);
    return markLine(link);
  }
  if (fragment !== location.hash) history.pushState(null, "", fragment);
  closeDrawer();
  reader.follow(fragment);
});

// Side by side, a selection stays on the side where it began.
addEventListener("pointerdown", ({ target }) => {
  const cell = closest(target, ".split .code");
  if (cell) document.body.dataset.selecting = cell.matches(".old") ? "old" : "new";
});

// A remembered offset means little in a page that is drawn as it is read.
history.scrollRestoration = "manual";
addEventListener("hashchange", () => reader.follow(location.hash));
if (location.hash) reader.follow(location.hash);
