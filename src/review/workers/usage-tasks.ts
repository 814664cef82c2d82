import type { SearchTerms } from "../../usage/dependents/focus.js";
import type { BrokenUse } from "../../usage/dependents/search-dependent.js";
import type { RepositoryFile } from "../../model/repository.js";
import type { Installation, RepositorySearch } from "../open-releases.js";

/** The tasks that search code for its uses of an update. */
export const USAGE_TASKS = {
  async listImports(files: readonly RepositoryFile[]) {
    const { listImports } = await import("../../usage/import-scan.js");
    return listImports(files);
  },

  async searchRepository({ files, installation }: RepositorySearch) {
    const { withReleases } = await import("../open-releases.js");
    const { searchRepository } = await import("../../usage/search-repository.js");
    return withReleases(installation, (releases) => searchRepository(files, releases));
  },

  /** The dependent is the first of `kept`. */
  async searchDependent({ sought, ...installation }: Installation & { readonly sought: SearchTerms }) {
    const { withReleases } = await import("../open-releases.js");
    const { searchDependent } = await import("../../usage/dependents/search-dependent.js");
    return withReleases(installation, ({ kept: [dependent, ...kept] = [], ...releases }) => {
      if (!dependent) throw new TypeError("There is no dependent to search.");
      return searchDependent(dependent, { ...releases, kept }, sought);
    });
  },

  async findReach({ files, uses, installation }: RepositorySearch & { readonly uses: readonly BrokenUse[] }) {
    const { withReleases } = await import("../open-releases.js");
    const { findReach } = await import("../../usage/dependents/reach.js");
    return withReleases(installation, (releases) => findReach(files, uses, releases));
  },
};
