import { z } from "zod";
import { WheelwatchError } from "../model/errors.js";
import { limit } from "../model/limits.js";
import type { ChangedFile, RepositoryChange } from "../model/repository.js";
import { formatCount } from "../model/text.js";
import type { RepositoryApi } from "./api.js";
import { hasCode, nullIfMissing, nullIfNoDiff } from "./errors.js";
import { shaSchema } from "./ids.js";
import type { PullRequest } from "./pull-request.js";
import { type BlobSnapshot, snapshotAt } from "./snapshot.js";

/** GitHub's comparison of two commits lists at most this many files. */
const COMPARED_FILES = 300;

/** GitHub lists at most this many commits of a pull request. */
const LISTED_COMMITS = 250;

const filesSchema = z.array(
  z
    .object({
      status: z.string(),
      filename: z.string(),
      previous_filename: z.string().nullish(),
      patch: z.string().nullish(),
    })
    .transform(({ status, filename: path, previous_filename: oldPath, patch }): ChangedFile => {
      // The patch of a renamed or copied file leaves out what is new under its name.
      if (status === "renamed" && oldPath) return { status, path, oldPath };
      if (status === "copied") return { status: "added", path };
      return {
        status: status === "added" || status === "removed" ? status : "modified",
        path,
        ...(patch && { patch }),
      };
    }),
);

const comparisonSchema = z.object({ merge_base_commit: z.object({ sha: shaSchema }), files: filesSchema.optional() });

const commitsSchema = z.array(z.object({ sha: shaSchema, parents: z.array(z.object({ sha: shaSchema })) }));

type Sides = Readonly<Record<"base" | "head", BlobSnapshot>>;
type Comparison = z.infer<typeof comparisonSchema>;

/** The pull request's changes, from the merge base to the head. */
export async function changeOfPull(api: RepositoryApi, pull: PullRequest): Promise<RepositoryChange> {
  const comparison = await comparePull(api, pull).catch(nullIfNoDiff);
  if (comparison === null) return completeFromTrees(sidesAt(api, await mergeBaseOf(api, pull), pull.sha), []);
  const { merge_base_commit: mergeBase, files } = comparison;
  const sides = sidesAt(api, mergeBase.sha, pull.sha);
  // The comparison is for this exact commit, whereas the pull request's own file list can lag behind a push.
  if (files && files.length < COMPARED_FILES) return { ...sides, files, notChecked: [] };

  const listed = await api
    .list(api.rest.pulls.listFiles, { pull_number: pull.number }, filesSchema, limit("changedFiles"))
    .catch(nullIfNoDiff);
  if (listed === null) return completeFromTrees(sides, files ?? []);
  const isShort = listed.length < (pull.changedFiles ?? 0) || listed.length >= limit("changedFiles");
  return isShort ? completeFromTrees(sides, listed) : { ...sides, files: listed, notChecked: [] };
}

/** The changes of a merge group, whose only file list is the comparison's. Its base is an ancestor of its head. */
export async function changeOfCommits(api: RepositoryApi, base: string, sha: string): Promise<RepositoryChange> {
  const comparison = await compareCommits(api, base, sha).catch(nullIfNoDiff);
  const sides = sidesAt(api, comparison?.merge_base_commit.sha ?? base, sha);
  const files = comparison?.files;
  if (files && files.length < COMPARED_FILES) return { ...sides, files, notChecked: [] };
  return completeFromTrees(sides, files ?? []);
}

function sidesAt(api: RepositoryApi, base: string, head: string): Sides {
  return { base: snapshotAt(api, base), head: snapshotAt(api, head) };
}

async function comparePull(api: RepositoryApi, pull: PullRequest): Promise<Comparison> {
  // Once a pull request is merged, its base branch contains its head, so comparing them would show no change.
  const byBranch = pull.open ? await compare(api, pull.baseBranch, pull.sha).catch(nullIfMissing) : null;
  return byBranch ?? compareCommits(api, pull.baseSha, pull.sha);
}

/**
 * Finds the merge base without a comparison: it is the last parent of the pull request's commits that is not one of
 * them. If they cannot all be listed, the base commit is used, which may show more changes than the pull request makes.
 */
async function mergeBaseOf(api: RepositoryApi, pull: PullRequest): Promise<string> {
  const commits = await api
    .list(api.rest.pulls.listCommits, { pull_number: pull.number }, commitsSchema, LISTED_COMMITS)
    .catch(nullIfNoDiff);
  const own = new Set(commits?.map(({ sha }) => sha));
  if (!commits || commits.length >= LISTED_COMMITS || !own.has(pull.sha)) return pull.baseSha;
  return commits.flatMap(({ parents }) => parents).findLast(({ sha }) => !own.has(sha))?.sha ?? pull.baseSha;
}

function compare(api: RepositoryApi, base: string, head: string): Promise<Comparison> {
  const parameters = { ...api.repo, basehead: `${base}...${head}`, per_page: 1 };
  return api.get(() => api.rest.repos.compareCommitsWithBasehead(parameters), comparisonSchema);
}

/** GitHub itself just reported both commits, so a "not found" is probably lag and is worth a retry. */
async function compareCommits(api: RepositoryApi, base: string, head: string): Promise<Comparison> {
  try {
    return await compare(api, base, head);
  } catch (error) {
    if (!hasCode(error, "not-found")) throw error;
    throw new WheelwatchError("not-found", `the merge base was not found (${error.message})`, { retryable: true });
  }
}

/**
 * Adds the changes that GitHub did not list, so that a flood of files cannot hide a bump. A rename among them
 * shows as a removal and an addition.
 */
async function completeFromTrees(sides: Sides, listed: readonly ChangedFile[]): Promise<RepositoryChange> {
  const [before, after] = await Promise.all([sides.base.tree(), sides.head.tree()]);
  if (!before.complete || !after.complete) {
    const why = `GitHub listed ${formatCount(listed.length)} of them, and the repository is too large to find the rest`;
    return { ...sides, files: listed, notChecked: [{ what: "some changed files", why }] };
  }
  const seen = new Set(listed.flatMap(({ path, oldPath }) => [path, oldPath]));
  const old = new Map(before.entries.map(({ path, sha }) => [path, sha]));
  const more: ChangedFile[] = [];
  for (const { path, sha } of after.entries) {
    if (old.get(path) !== sha) more.push({ status: old.has(path) ? "modified" : "added", path });
    old.delete(path);
  }
  for (const path of old.keys()) more.push({ status: "removed", path });
  return { ...sides, files: [...listed, ...more.filter(({ path }) => !seen.has(path))], notChecked: [] };
}
