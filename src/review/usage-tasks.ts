import type { Breakage } from "../compare/api/breakage.js";
import type { RepositoryFile } from "../model/repository.js";

/** The tasks that search code for its uses of an update. */
export const USAGE_TASKS = {
  async findImpact({ files, breakages }: { files: RepositoryFile[]; breakages: Breakage[] }) {
    const { findImpact } = await import("../compare/impact/find-impact.js");
    const { loadPythonParser } = await import("./python-parser.js");
    return findImpact(files, breakages, await loadPythonParser());
  },
};
