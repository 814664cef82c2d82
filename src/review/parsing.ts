import { formatOf } from "../bumps/formats/formats.js";
import { type ParseFile, parseFile } from "../bumps/parse-file.js";
import type { Pool } from "./workers/pool.js";

/** For a file below this size, handing it to a worker takes longer than parsing it. */
const MIN_WORKER_BYTES = 200_000;

export const parseInThisThread: ParseFile = (bytes, path, format) =>
  parseFile(bytes, path, format, async () => (await import("./workers/python-parser.js")).loadPythonParser());

/** Parses a large lock file in a worker. A parsed manifest contains functions, so it cannot be sent between threads. */
export function parsingIn(pool: Pool): ParseFile {
  return async (bytes, path, format) => {
    const isForWorker = bytes.length >= MIN_WORKER_BYTES && format.kind !== "manifest" && format === formatOf(path);
    return (
      (isForWorker && (await pool.run("parseDependencyFile", { bytes, path }))) ||
      parseInThisThread(bytes, path, format)
    );
  };
}
