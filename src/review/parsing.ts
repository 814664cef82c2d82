import { formatOf } from "../bumps/formats/formats.js";
import { type ParseFile, parseFile } from "../bumps/parse-file.js";
import type { Pool } from "./pool.js";

/** A smaller file is parsed sooner than a worker gets to it. */
const LARGE = 200_000;

export const parseInThisThread: ParseFile = (bytes, path, format) =>
  parseFile(bytes, path, format, async () => (await import("./python-parser.js")).loadPythonParser());

/** Parses a large lock in a worker. A manifest gives functions, which cannot leave their thread. */
export function parsingIn(pool: Pool): ParseFile {
  return async (bytes, path, format) => {
    const isForWorker = bytes.length >= LARGE && format.kind !== "manifest" && format === formatOf(path);
    return (
      (isForWorker && (await pool.run("parseDependencyFile", { bytes, path }))) ||
      parseInThisThread(bytes, path, format)
    );
  };
}
