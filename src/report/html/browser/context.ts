// The unchanged lines between two hunks, which start hidden behind a bar.
import type { Hunk } from "../../../model/files.js";
import { plural } from "../../../model/text.js";
import type { LineNumber, Side } from "../fragment.js";
import { type Block, blocksOf, cellIn } from "./blocks.js";
import { type Child, element, fragmentOf, visibleNodes } from "./dom.js";
import { contextOf, type File } from "./files.js";
import { fillNear } from "./lazy.js";
import type { Display } from "./row-table.js";

const STEP_LINES = 20;
const NOTHING_SHOWN = { top: 0, bottom: 0 };

export interface Context {
  readonly element: HTMLElement;
  /** The number of its last line, on the longer side. */
  readonly lastLine: number;
  /** Shows that line and those around it. Null when the line is not one of these. */
  cellOf(line: LineNumber): HTMLElement | null;
  showAll(): void;
}

/** One context before each hunk, and one for the end of the file. */
export function contextsOf(file: File, hunks: readonly Hunk[], display: Display): Context[] {
  const bodies = contextOf(file);
  return [...hunks, undefined].map((below, index) => {
    // The "\ No newline at end of file" marker belongs to the line before it.
    const lines = bodies[index]?.match(/[^\n]*\n(?:\\[^\n]*\n)?/g) ?? [];
    return context(file, { index, lines, above: hunks[index - 1], below }, display);
  });
}

interface UnchangedRun {
  readonly index: number;
  readonly lines: readonly string[];
  readonly above: Hunk | undefined;
  readonly below: Hunk | undefined;
}

function context(file: File, { index, lines, above, below }: UnchangedRun, display: Display): Context {
  const first: Record<Side, number> = {
    old: above ? above.oldStart + Math.max(above.oldLines, 1) : 1,
    new: above ? above.newStart + Math.max(above.newLines, 1) : 1,
  };
  const container = element("div");
  const shown = () => file.expanded[index] ?? NOTHING_SHOWN;
  let blocks: Block[] = [];

  function blocksBetween(start: number, end: number): Block[] {
    const [body, count] = [lines.slice(start, end).join(""), end - start];
    const [oldStart, newStart] = [first.old + start, first.new + start];
    return blocksOf(file, { oldStart, oldLines: count, newStart, newLines: count, heading: "", body }, display);
  }

  function draw(): void {
    const { top, bottom } = shown();
    const hidden = lines.length - top - bottom;
    const upper = blocksBetween(0, hidden > 0 ? top : lines.length);
    const lower = hidden > 0 ? blocksBetween(lines.length - bottom, lines.length) : [];
    const isJoined = file.contextId !== undefined && hidden <= 0;
    blocks = [...upper, ...lower];
    container.replaceChildren(
      fragmentOf([...upper.map(({ box }) => box), !isJoined && bar(hidden), ...lower.map(({ box }) => box)]),
    );
  }

  function expand(top: number, bottom: number): void {
    file.expanded[index] = { top: Math.max(shown().top, top), bottom: Math.max(shown().bottom, bottom) };
    draw();
  }

  function button(name: string, label: string, ariaLabel: string, onPress: () => void): HTMLElement {
    const onclick = () => {
      onPress();
      fillNear();
      // The pressed button was redrawn or removed, so the keyboard focus has to be restored.
      const next = container.querySelector<HTMLElement>(`[name="${name}"]`) ?? container.querySelector("button, a");
      next?.focus({ preventScroll: true });
    };
    return element("button", { className: "more", name, ariaLabel, title: ariaLabel, onclick }, [label]);
  }

  function bar(hidden: number): Child {
    const inSteps = hidden > STEP_LINES;
    const all = `Show ${plural(hidden, "line")}`;
    const buttons = [
      inSteps &&
        above &&
        button("down", "↓", `Show the next ${STEP_LINES} lines`, () => expand(shown().top + STEP_LINES, 0)),
      inSteps &&
        below &&
        button("up", "↑", `Show the previous ${STEP_LINES} lines`, () => expand(0, shown().bottom + STEP_LINES)),
      hidden > 0 && button("all", all, all, () => expand(lines.length, 0)),
    ];
    const isEdit = below !== undefined && below.oldLines > 0 && below.newLines > 0;
    return (hidden > 0 || isEdit) && element("div", { className: "hunk" }, [...buttons, isEdit && heading(below)]);
  }

  draw();
  return {
    element: container,
    lastLine: Math.max(first.old, first.new) + lines.length - 1,
    showAll: () => expand(lines.length, 0),
    cellOf(line) {
      const at = line.number - first[line.side];
      if (at < 0 || at >= lines.length) return null;
      if (at >= shown().top && at < lines.length - shown().bottom) {
        const fromAbove = !below || (above !== undefined && at < lines.length / 2);
        const margin = STEP_LINES / 2;
        expand(fromAbove ? at + margin : 0, fromAbove ? 0 : lines.length - at + margin);
      }
      return cellIn(blocks, line);
    },
  };
}

function heading({ oldStart, oldLines, newStart, newLines, heading: text }: Hunk): HTMLElement {
  return element("span", {}, [`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@ `, ...visibleNodes(text)]);
}
