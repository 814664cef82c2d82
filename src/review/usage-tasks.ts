import type { RepositoryFile } from "../model/repository.js";
import type { RepositorySearch } from "./open-releases.js";

/** The tasks that search code for its uses of an update. */
export const USAGE_TASKS = {
  async listImports(files: readonly RepositoryFile[]) {
    const { listImports } = await import("../usage/importers.js");
    return listImports(files);
  },

  async searchRepository({ files, installation }: RepositorySearch) {
    const { withReleases } = await import("./open-releases.js");
    const { searchRepository } = await import("../usage/search-repository.js");
    return withReleases(installation, (releases) => searchRepository(files, releases));
  },
};
