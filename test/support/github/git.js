// Commits as maps of files. A repository and its forks share one network, as on GitHub.
import { createHash } from "node:crypto";

const sha1 = (...parts) => parts.reduce((hash, part) => hash.update(part), createHash("sha1")).digest("hex");

export class Network {
  commits = new Map();
  blobs = new Map();
  #trees = new Map();

  /** `changes` maps paths to text, bytes, `{ symlink }`, `{ submodule }`, or null to remove. */
  commit(parent, changes) {
    const files = new Map(parent?.files);
    for (const [path, content] of Object.entries(changes)) {
      if (content === null) files.delete(path);
      else files.set(path, this.#store(content));
    }
    const sha = sha1(`commit ${this.commits.size} ${parent?.sha}`, [...files.values()].map((f) => f.sha).join());
    const commit = { sha, parent, files };
    this.commits.set(sha, commit);
    return commit;
  }

  #store(content) {
    if (content.submodule) return { mode: "160000", sha: sha1(content.submodule), url: content.submodule };
    const bytes = Buffer.from(content.symlink ?? content);
    const sha = sha1(`blob ${bytes.length}\0`, bytes);
    this.blobs.set(sha, bytes);
    return { mode: content.symlink ? "120000" : "100644", sha, bytes };
  }

  /** The rows of a commit's tree, or of a subtree that an earlier listing named; undefined for any other SHA. */
  list(sha, recursive) {
    const { commit, folder } = this.#trees.get(sha) ?? { commit: this.commits.get(sha), folder: "" };
    if (!commit) return undefined;
    const rows = new Map();
    for (const [fullPath, file] of [...commit.files].sort(byPath)) {
      if (!fullPath.startsWith(folder)) continue;
      const parts = fullPath.slice(folder.length).split("/");
      for (let depth = 1; depth <= (recursive ? parts.length : 1); depth++) {
        const path = parts.slice(0, depth).join("/");
        if (depth === parts.length) rows.set(path, fileRow(path, file));
        else if (!rows.has(path)) rows.set(path, this.#folderRow(commit, folder, path));
      }
    }
    return [...rows.values()];
  }

  #folderRow(commit, parent, path) {
    const folder = `${parent}${path}/`;
    const sha = sha1(`tree ${commit.sha} ${folder}`);
    this.#trees.set(sha, { commit, folder });
    return { path, mode: "040000", type: "tree", sha };
  }
}

const byPath = ([a], [b]) => (a < b ? -1 : 1);

function fileRow(path, { mode, sha, bytes }) {
  return bytes ? { path, mode, type: "blob", sha, size: bytes.length } : { path, mode, type: "commit", sha };
}

export function history(commit) {
  const commits = [];
  for (let at = commit; at; at = at.parent) commits.push(at);
  return commits;
}

export function mergeBase(a, b) {
  const ancestors = new Set(history(a));
  return history(b).find((commit) => ancestors.has(commit));
}

/** A removed and an added file are a rename when half of their lines are the same. */
export function changedFiles(from, to) {
  const removed = new Map([...from.files].filter(([path]) => !to.files.has(path)));
  const rows = [];
  for (const [filename, file] of to.files) {
    const old = from.files.get(filename);
    if (old?.sha === file.sha && old.mode === file.mode) continue;
    const source = old ? undefined : [...removed].find(([, gone]) => similar(gone, file))?.[0];
    removed.delete(source);
    if (source) rows.push({ filename, sha: file.sha, status: "renamed", previous_filename: source });
    else rows.push({ filename, sha: file.sha, status: !old ? "added" : old.sha === file.sha ? "changed" : "modified" });
  }
  for (const [filename, { sha }] of removed) rows.push({ filename, sha, status: "removed" });
  return rows.sort((a, b) => byPath([a.filename], [b.filename]));
}

function similar(a, b) {
  if (!a.bytes || !b.bytes) return false;
  const [old, now] = [a, b].map(({ bytes }) => new Set(bytes.toString().split("\n").filter(Boolean)));
  const shared = [...now].filter((line) => old.has(line)).length;
  return shared > 0 && shared * 2 >= Math.max(old.size, now.size);
}
