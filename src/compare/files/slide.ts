import { bestEnd } from "./split-score.js";

/** One side of a file's diff. */
export interface Side {
  readonly lines: readonly string[];
  readonly changed: Uint8Array;
}

/** A run of changed lines, possibly empty. Each side has exactly one run between two consecutive unchanged lines. */
class Run {
  start = 0;
  end = 0;
  readonly #side: Side;

  constructor(side: Side) {
    this.#side = side;
    this.#growDown();
  }

  get length(): number {
    return this.end - this.start;
  }

  next(): boolean {
    if (this.end === this.#side.lines.length) return false;
    this.start = this.end += 1;
    this.#growDown();
    return true;
  }

  /** Moves down by this many unchanged lines, skipping any runs between them. */
  skip(lines: number): void {
    const { changed } = this.#side;
    let at = this.end;
    for (let left = lines; left > 0; at++) if (changed[at] === 0) left--;
    this.start = this.end = at;
    this.#growDown();
  }

  previous(): void {
    this.end = this.start -= 1;
    this.#growUp();
  }

  slideUp(): boolean {
    const { lines, changed } = this.#side;
    if (this.start === 0 || lines[this.start - 1] !== lines[this.end - 1]) return false;
    changed[--this.start] = 1;
    changed[--this.end] = 0;
    this.#growUp();
    return true;
  }

  slideDown(): boolean {
    const { lines, changed } = this.#side;
    if (this.end === lines.length || lines[this.start] !== lines[this.end]) return false;
    changed[this.start++] = 0;
    changed[this.end++] = 1;
    this.#growDown();
    return true;
  }

  #growUp(): void {
    while (this.start > 0 && this.#side.changed[this.start - 1]) this.start--;
  }

  #growDown(): void {
    const { changed } = this.#side;
    while (this.end < changed.length && changed[this.end]) this.end++;
  }
}

/**
 * A run of changed lines can slide up or down when the lines at its edges repeat. This merges the runs that can meet,
 * and aligns each with a change on the other side, or else with the block boundaries that the indentation suggests.
 */
export function slideGroups(side: Side, other: Side): void {
  const [run, opposite] = [new Run(side), new Run(other)];
  for (let found = side.changed.indexOf(1); found >= 0; found = side.changed.indexOf(1, run.end)) {
    const unchanged = found - run.end;
    if (unchanged > 0) {
      run.skip(unchanged);
      opposite.skip(unchanged);
    }
    settle(run, opposite, side.lines);
  }
}

function settle(run: Run, opposite: Run, lines: readonly string[]): void {
  let [length, highestEnd, facingEnd] = [0, 0, 0];
  while (length !== run.length) {
    length = run.length;
    while (run.slideUp()) opposite.previous();
    highestEnd = run.end;
    facingEnd = 0;
    do {
      if (opposite.length > 0) facingEnd = run.end;
    } while (run.slideDown() && opposite.next());
  }
  if (run.end === highestEnd) return;
  const end = facingEnd || bestEnd(lines, length, highestEnd, run.end);
  while (run.end > end && run.slideUp()) opposite.previous();
}
