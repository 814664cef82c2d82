import { trackAddress } from "./address.js";
import { byId, closest } from "./dom.js";
import { loadFiles } from "./files.js";
import { typedFilter } from "./filter-bar.js";
import { listenToKeys } from "./keys.js";
import type { View } from "./lines.js";
import { remembered } from "./preferences.js";
import { markLine, DiffViewer } from "./diff-viewer.js";
import { closeDrawer, setUpSidebar } from "./sidebar.js";

const viewOf = (value: string): View => (value === "split" ? "split" : "unified");
const setTheme = (theme: string) => (document.documentElement.dataset.theme = theme);

setTheme(remembered("theme", setTheme).value);
setUpSidebar();
const view = remembered("view", (value) => viewer.setView(viewOf(value)));
const viewer = new DiffViewer(loadFiles(), viewOf(view.value));
const address = trackAddress(viewer);
listenToKeys(viewer, address);

byId("help-button", HTMLButtonElement).onclick = () => byId("help", HTMLDialogElement).showModal();
byId("next-hit", HTMLButtonElement).onclick = () => viewer.stepHit(1);
byId("previous-hit", HTMLButtonElement).onclick = () => viewer.stepHit(-1);
for (const id of ["filter", "in-lines"]) byId(id, HTMLInputElement).oninput = () => address.filter(typedFilter());

addEventListener("click", (event) => {
  const query = closest(event.target, "[data-filter]")?.dataset.filter;
  if (query !== undefined) return address.filter({ query, inLines: false });

  const more = closest(event.target, ".shortened");
  if (more) return showRest(more);

  const link = closest(event.target, 'a[href^="#"]');
  const fragment = link?.getAttribute("href");
  if (!link || !fragment || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.matches(".number a")) {
    markLine(link);
    return address.point(fragment);
  }
  closeDrawer();
  address.go(fragment);
});

// In the split view, a text selection stays on the side where it began.
addEventListener("pointerdown", ({ target }) => {
  const cell = closest(target, ".split .code");
  if (cell) document.body.dataset.selecting = cell.matches(".old") ? "old" : "new";
});

/** Replaces a button such as "2 more" with the items that it stands for. */
function showRest(button: HTMLElement): void {
  const rest = button.nextElementSibling;
  if (!(rest instanceof HTMLElement)) return;
  rest.hidden = false;
  rest.focus({ preventScroll: true });
  button.remove();
}
