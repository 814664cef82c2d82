// The pieces that the summaries are made of.
import { formatCount } from "../../model/text.js";
import type { Notice } from "../wording/findings.js";
import type { Line } from "../wording/line.js";
import { type Content, html, sentence } from "./markup.js";

/** Nobody reads a longer list, and it only slows the page down. */
const MAX_ITEMS = 5_000;
/** Panel options that show more items at first, for the lists that a reader must not miss. */
export const LONG_PANEL = { first: 25 };

/** Turns a link's URL into one that this page can use. Undefined means that the link is dropped. */
export type Resolve = (href: string) => string | undefined;

export const webOnly: Resolve = (href) => (href.startsWith("https://") ? href : undefined);

export function line(parts: Line, resolve: Resolve = webOnly): Content {
  return parts.map((part) => {
    if (typeof part === "string") return sentence(part);
    if (part.rest) {
      const rest = html`<span tabindex="-1" hidden>${line(part.rest, resolve)}</span>`;
      return html`<button class="shortened">${part.text}</button>${rest}`;
    }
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
  /** How many items are shown before the rest are collapsed. */
  readonly first?: number;
  /** Text that is shown above the list. */
  readonly lead?: Content;
  readonly closed?: boolean;
}

/** A titled list in which all but the first items are collapsed. An empty list renders nothing. */
export function panel<Item>(
  title: string,
  items: readonly Item[],
  show: (item: Item) => Content,
  { first = 4, lead, closed = false }: PanelOptions = {},
): Content {
  if (items.length === 0) return null;
  // Collapsing a single item would save no space.
  const open = items.length > first + 1 ? first : items.length;
  const list = (start: number, end: number) =>
    html`<ul>
      ${items.slice(start, end).map((item) => html`<li>${show(item)}</li>`)}
    </ul>`;
  const left = items.length - MAX_ITEMS;
  const rest = () =>
    html`<details class="rest">
      <summary>${formatCount(items.length - open)} more</summary>
      ${list(open, MAX_ITEMS)}
      ${left > 0 && html`<p>And ${formatCount(left)} more, which <code>--format json</code> lists.</p>`}
    </details>`;
  return html`<details class="panel" ${!closed && "open"}>
    <summary>${title} <span class="count">${formatCount(items.length)}</span></summary>
    ${lead && html`<p class="muted">${lead}</p>`} ${list(0, open)} ${open < items.length && rest()}
  </details>`;
}
