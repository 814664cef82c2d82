import { REVIEW_COMMAND } from "../wording/command.js";
import { counted } from "../wording/figures.js";
import { type Block, framed, upTo } from "./budget.js";
import { code } from "./escape.js";

export function paragraph(markdown: string): string {
  return `${markdown}\n\n`;
}

export function underHeading(title: string, block: Block): Block {
  return framed(`#### ${title}\n\n`, block);
}

/** Puts the block under a bold line, which takes less space than a heading. */
export function underBoldLabel(label: string, block: Block, aside = ""): Block {
  return framed(paragraph(`**${label}**${aside}`), block);
}

export function small(markdown: string): string {
  return paragraph(`<sub>${markdown}</sub>`);
}

/** GitHub renders Markdown inside `<details>` only when blank lines surround it. */
export function collapsible(summaryHtml: string, block: Block): Block {
  return framed(`<details><summary>${summaryHtml}</summary>\n\n`, block, "</details>\n\n");
}

/** Counts what is left out, and says how to see it. */
export function leftOut(count: number, noun: string, command = REVIEW_COMMAND): string {
  return `${counted(count, noun)} not shown here; see ${code(command)}.`;
}

interface ListOptions<T> {
  readonly show: (item: T) => string;
  readonly most: number;
  /** How many things an item represents. The default is one. */
  readonly size?: (item: T) => number;
  /** What the items are, in the singular, and the command that lists them all. */
  readonly noun: string;
  readonly command?: string | undefined;
}

/** As many of the first items as fit, and a count of the others. */
export function bullets<T>(items: readonly T[], { show, most, size = () => 1, noun, command }: ListOptions<T>): Block {
  let lines: string[] | undefined;
  // A single extra item is shown, since a line that says "1 more" would take as much space.
  const wanted = items.length === most + 1 ? items.length : Math.min(most, items.length);
  return upTo(wanted, (count) => {
    const shown = count > 0 ? (lines ??= items.slice(0, wanted).map(show)).slice(0, count) : [];
    const left = items.slice(count).reduce((sum, item) => sum + size(item), 0);
    if (left > 0) shown.push(leftOut(left, count > 0 ? `more ${noun}` : noun, command));
    return shown.length > 0 ? paragraph(shown.map((line) => `- ${line}`).join("\n")) : "";
  });
}

export function table(headings: readonly string[], rows: readonly string[]): string {
  return paragraph([tableRow(headings), `|${"---|".repeat(headings.length)}`, ...rows].join("\n"));
}

export function tableRow(cells: readonly string[]): string {
  return `| ${cells.join(" | ")} |`;
}
