// The parts of the page that are the same for every review. The script finds them by their ids.
import { html, joined, type Markup } from "./markup.js";

const KEYS = [
  [["j", "k"], "Next or previous file or summary"],
  [["]", "["], "Next or previous package"],
  [["n", "p"], "Next or previous change, or line found"],
  [["x"], "Open or close the file"],
  [["/"], "Find files or lines"],
  [["Enter"], "Open the first file, or the next line found"],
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
    <div id="filtered">
      <span id="matches" role="status"></span>
      <span id="hit-buttons" hidden>
        <button id="previous-hit" class="control" aria-label="Previous line found" title="Previous (p)">↑</button>
        <button id="next-hit" class="control" aria-label="Next line found" title="Next (n)">↓</button>
      </span>
      <button class="control" data-filter="" aria-label="Clear the filter">Clear</button>
    </div>
  </header>`;
}

export const SIDEBAR = html`<nav id="sidebar" aria-label="Changed files">
  <div class="search">
    <input
      id="filter"
      class="control"
      type="search"
      aria-label="Filter files"
      placeholder="Path, name or text"
      autocomplete="off"
      autocapitalize="off"
      spellcheck="false"
    />
    <label><input id="in-lines" type="checkbox" /> Search their lines too</label>
  </div>
  <div id="tree"></div>
</nav>`;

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
