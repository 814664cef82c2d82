import { realpathSync } from "node:fs";
import { WheelwatchError } from "../../model/errors.js";
import type { RepositoryChange, Snapshot } from "../../model/repository.js";
import type { RepositorySettings } from "../../model/settings.js";
import { quote } from "../../model/text.js";
import { readLocalSettings } from "../local-settings.js";
import type { Revisions } from "../options.js";
import { changedBetween, changedInWorkingTree } from "./changed-files.js";
import { commitSnapshot } from "./commit.js";
import { type Git, gitIn } from "./run.js";
import { workingTreeSnapshot } from "./working-tree.js";

const DEFAULT_BRANCHES = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];

/**
 * Opens the current checkout as a change from the merge base. As on GitHub, the settings come from the base, not from
 * the change.
 */
export async function openCheckout({
  base,
  head,
}: Revisions): Promise<{ change: RepositoryChange; settings: RepositorySettings; root: string }> {
  const root = await findRoot();
  const git = gitIn(root);
  const [baseCommit, headCommit] = await Promise.all([
    base === undefined ? defaultBranch(git) : commitOf(git, base),
    commitOf(git, head ?? "HEAD"),
  ]);
  const mergeBase = await mergeBaseOf(git, baseCommit, headCommit);
  const files = await (head === undefined
    ? changedInWorkingTree(git, root, mergeBase)
    : changedBetween(git, mergeBase, headCommit));
  const newSide = head === undefined ? workingTreeSnapshot(git, root) : commitSnapshot(git, headCommit);
  const change = { files, base: commitSnapshot(git, mergeBase), head: newSide, notChecked: [] };
  return { root, change, settings: await readLocalSettings(commitSnapshot(git, baseCommit), change) };
}

/** The files of the checkout that we run in. It needs no commit and no default branch. */
export async function openWorkingTree(): Promise<Snapshot> {
  const root = await findRoot();
  return workingTreeSnapshot(gitIn(root), root);
}

async function findRoot(): Promise<string> {
  try {
    return realpathSync((await gitIn(".")(["rev-parse", "--show-toplevel"])).toString().replace(/\r?\n$/, ""));
  } catch (error) {
    if (!(error instanceof WheelwatchError) || error.remedy) throw error;
    throw new WheelwatchError("git", error.message, { remedy: "Run this command inside a git checkout." });
  }
}

/** The one line that git prints, or null when it fails. */
function ask(git: Git, args: string[]): Promise<string | null> {
  return git(args).then(
    (output) => output.toString().trim(),
    () => null,
  );
}

function findCommit(git: Git, revision: string): Promise<string | null> {
  return ask(git, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]);
}

async function commitOf(git: Git, revision: string): Promise<string> {
  const commit = await findCommit(git, revision);
  if (commit) return commit;
  throw new WheelwatchError("git", `${quote(revision)} names no commit here`, {
    remedy: "Check its spelling, or fetch it.",
  });
}

async function defaultBranch(git: Git): Promise<string> {
  const input = DEFAULT_BRANCHES.map((name) => `${name}^{commit}\n`).join("");
  const answers = await git(["cat-file", "--batch-check=%(objectname)"], { input });
  const [commit] = /^[\da-f]+$/m.exec(answers.toString()) ?? [];
  if (commit) return commit;
  throw new WheelwatchError("git", "the default branch is not known here", { remedy: "Name it with --base." });
}

async function mergeBaseOf(git: Git, base: string, head: string): Promise<string> {
  const commit = await ask(git, ["merge-base", base, head]);
  if (commit) return commit;
  throw new WheelwatchError("git", "the base and the head have no commit in common", {
    remedy: "In a shallow clone, run git fetch --unshallow.",
  });
}
