// The pieces that the summaries are made of.
import { formatCount } from "../../model/text.js";
import type { Notice } from "../wording/findings.js";
import type { Line } from "../wording/line.js";
import { type Content, html, sentence } from "./markup.js";

/** A longer list is no longer read, and only slows the page. */
const MOST_ITEMS = 5_000;
const MOST_OPEN_ITEMS = 8;

/** Turns a line's address into one that this page can use, or into none. */
export type Resolve = (href: string) => string | undefined;

export const webOnly: Resolve = (href) => (href.startsWith("https://") ? href : undefined);

export function line(parts: Line, resolve: Resolve = webOnly): Content {
  return parts.map((part) => {
    if (typeof part === "string") return sentence(part);
    const href = part.href && resolve(part.href);
    return href ? html`<a href="${href}">${sentence(part.text)}</a>` : sentence(part.text);
  });
}

export function notice({ rule, severity, line: parts, evidence }: Notice, resolve?: Resolve): Content {
  return html`<div class="finding">
    <span class="label ${severity}">${severity}</span>
    <div>
      ${line(parts, resolve)} <span class="rule">${rule}</span>
      ${evidence !== undefined && html`<pre>${evidence}</pre>`}
    </div>
  </div>`;
}

interface PanelOptions {
  /** Whether it starts open; by default, when it is short. */
  readonly open?: boolean;
  /** Stands above the list. */
  readonly lead?: Content;
}

/** A titled list that folds; nothing when it is empty. */
export function panel<Item>(
  title: string,
  items: readonly Item[],
  show: (item: Item) => Content,
  { open = items.length <= MOST_OPEN_ITEMS, lead }: PanelOptions = {},
): Content {
  if (items.length === 0) return null;
  const left = items.length - MOST_ITEMS;
  return html`<details class="panel" ${open && "open"}>
    <summary>${title} <span class="count">${formatCount(items.length)}</span></summary>
    ${lead && html`<p class="muted">${lead}</p>`}
    <ul>
      ${items.slice(0, MOST_ITEMS).map((item) => html`<li>${show(item)}</li>`)}
      ${left > 0 && html`<li>And ${formatCount(left)} more, which <code>--format json</code> lists.</li>`}
    </ul>
  </details>`;
}

/** Lines that each begin with `+` or `-`. */
export function diffLines(lines: readonly string[]): Content {
  return lines.map((text) => html`<pre class="${text.startsWith("+") ? "added" : "removed"}">${text}</pre>`);
}
