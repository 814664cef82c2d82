import { copyFile, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { ChangedFile } from "../../model/repository.js";
import { splitOnNul, type Git } from "./run.js";

const DIFF = ["diff", "--name-status", "-z", "--find-renames", "--no-ext-diff", "--ignore-submodules"];

export async function changedBetween(git: Git, base: string, head: string): Promise<ChangedFile[]> {
  return parse(await git([...DIFF, base, head, "--"]));
}

/** Untracked files count as added, or as the new name of a file that is gone. */
export async function changedInWorkingTree(git: Git, root: string, base: string): Promise<ChangedFile[]> {
  const [tracked, untracked] = await Promise.all([
    git([...DIFF, base, "--"]).then(parse),
    git(["ls-files", "-z", "--others", "--exclude-standard"]).then(splitOnNul),
  ]);
  const files = [...tracked, ...untracked.map((path) => ({ status: "added", path }) as const)];
  if (untracked.length === 0 || !tracked.some(({ status }) => status === "removed")) return files;

  // git detects renames only among files in its index, so the untracked files are added to a copy of the index.
  const folder = await mkdtemp(join(tmpdir(), "wheelwatch-"));
  const env = { GIT_INDEX_FILE: join(folder, "index") };
  try {
    const index = (await git(["rev-parse", "--git-path", "index"])).toString().trimEnd();
    await copyFile(resolve(root, index), env.GIT_INDEX_FILE);
    await git(["add", "--intent-to-add", "--all"], { env });
    return parse(await git([...DIFF, base, "--"], { env }));
  } catch {
    return files;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function parse(output: Buffer): ChangedFile[] {
  const fields = splitOnNul(output).reverse();
  const files: ChangedFile[] = [];
  while (fields.length > 0) {
    const [letter, path = ""] = [fields.pop()?.charAt(0), fields.pop()];
    if (letter === "R") files.push({ status: "renamed", oldPath: path, path: fields.pop() ?? "" });
    else files.push({ status: letter === "A" ? "added" : letter === "D" ? "removed" : "modified", path });
  }
  return files;
}
