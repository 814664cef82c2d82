// The parts of the page that are the same for every review. The script finds them by their ids.
import { html, joined, type Markup } from "./markup.js";

const KEYS = [
  [["j", "k"], "Next or previous file"],
  [["n", "p"], "Next or previous change"],
  [["x"], "Open or close the file"],
  [["/"], "Filter the files"],
  [["↓", "↑"], "Move through the tree"],
  [["Esc"], "Clear the filter and leave the tree"],
  [["b"], "Show or hide the tree"],
  [["s"], "Unified or side by side"],
  [["t"], "Change the theme"],
  [["?"], "This list"],
] as const;

export function toolbar(title: string): Markup {
  return html`<header id="toolbar">
    <a class="skip" href="#main">Skip the file tree</a>
    <button id="sidebar-toggle" class="control" aria-controls="sidebar">Files</button>
    <a class="title" href="#main">${title}</a>
    <select id="view" class="control" aria-label="View" title="View">
      <option value="unified">Unified</option>
      <option value="split">Split</option>
    </select>
    <select id="theme" class="control" aria-label="Theme" title="Theme">
      <option value="auto">Auto</option>
      <option value="light">Light</option>
      <option value="dark">Dark</option>
    </select>
    <button id="help-button" class="control" aria-label="Keyboard shortcuts" title="Keyboard shortcuts">?</button>
  </header>`;
}

export const SIDEBAR = html`<nav id="sidebar" aria-label="Changed files">
  <div class="search">
    <input
      id="filter"
      class="control"
      type="search"
      aria-label="Filter files"
      placeholder="Filter files"
      autocomplete="off"
      autocapitalize="off"
      spellcheck="false"
    />
    <label><input id="in-lines" type="checkbox" /> Search their lines too</label>
  </div>
  <div id="tree"></div>
</nav>`;

export const FILTER_STATUS = html`<p id="filtered">
  <span id="matches" role="status"></span> <button class="more" data-filter="">Clear the filter</button>
</p>`;

export const OVERLAYS = html`<p id="notice" role="status"></p>
  <dialog id="help" aria-labelledby="help-title">
    <h2 id="help-title">Keyboard shortcuts</h2>
    <dl>
      ${KEYS.map(
        ([keys, action]) =>
          html`<dt>
              ${joined(
                keys.map((key) => html`<kbd>${key}</kbd>`),
                " ",
              )}
            </dt>
            <dd>${action}</dd>`,
      )}
    </dl>
    <form method="dialog">
      <select id="shortcuts" class="control" aria-label="Single-key shortcuts">
        <option value="on">Shortcuts on</option>
        <option value="off">Shortcuts off</option>
      </select>
      <button class="control" autofocus>Close</button>
    </form>
  </dialog>`;
