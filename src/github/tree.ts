import { z } from "zod";
import type { Tree, TreeEntry } from "../model/repository.js";
import type { RepositoryApi } from "./api.js";

/** Only a repository with more than GitHub's limit of 100,000 entries needs more than one listing. */
const MAX_LISTINGS = 200;
const SYMLINK_MODE = "120000";

const listingSchema = z.object({
  truncated: z.boolean(),
  tree: z.array(
    z.object({ path: z.string(), mode: z.string(), type: z.string(), sha: z.string(), size: z.number().default(0) }),
  ),
});

export interface BlobEntry extends TreeEntry {
  readonly sha: string;
}

export interface BlobTree extends Tree {
  readonly entries: readonly BlobEntry[];
}

/** One request, unless GitHub truncates the listing: then each folder is listed by itself. */
export async function listTree(api: RepositoryApi, commit: string): Promise<BlobTree> {
  const entries: BlobEntry[] = [];
  let complete = true;
  let listings = 0;

  async function walk(sha: string, folder: string, recursive: boolean): Promise<void> {
    if (++listings > MAX_LISTINGS) {
      complete = false;
      return;
    }
    const parameters = { ...api.repo, tree_sha: sha, ...(recursive && { recursive: "1" }) };
    const { tree, truncated } = await api.get(() => api.rest.git.getTree(parameters), listingSchema);
    if (truncated && recursive) return walk(sha, folder, false);
    if (truncated) complete = false;
    for (const { path, mode, type, sha: child, size } of tree) {
      if (type === "blob") entries.push({ path: folder + path, size, symlink: mode === SYMLINK_MODE, sha: child });
      // One at a time, so that the same folders are reached on every run.
      else if (type === "tree" && !recursive) await walk(child, `${folder}${path}/`, true);
    }
  }

  await walk(commit, "", true);
  return { entries, complete };
}
