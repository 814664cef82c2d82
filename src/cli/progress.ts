import { formatBytes, plural, shorten } from "../model/text.js";
import { visible } from "../report/visible.js";

export interface Progress {
  readonly update: (filename: string, done: number, total: number | undefined) => void;
  clear(): void;
}

const REDRAW_MS = 80;
const CLEAR_LINE = "\r\x1b[K";

/** Shows download progress on one line of stderr, and only when stderr is a terminal. */
export function createProgress(stream: NodeJS.WriteStream = process.stderr): Progress {
  const downloads = new Map<string, { done: number; total: number }>();
  let drawnAt = -Infinity;
  return {
    update(filename, done, total) {
      if (!stream.isTTY) return;
      downloads.set(filename, { done, total: total || done });
      if (performance.now() - drawnAt < REDRAW_MS && done !== total) return;
      drawnAt = performance.now();
      const sum = (field: "done" | "total") => [...downloads.values()].reduce((all, each) => all + each[field], 0);
      const amounts = `${formatBytes(sum("done"))} of ${formatBytes(sum("total"))}`;
      const line = `Downloading ${plural(downloads.size, "file")}: ${amounts}  ${visible(filename)}`;
      stream.write(CLEAR_LINE + shorten(line, (stream.columns || 80) - 1));
    },
    clear() {
      if (downloads.size > 0) stream.write(CLEAR_LINE);
    },
  };
}
