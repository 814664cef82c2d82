// Commits, trees, blobs, contents and archives.
import { posix } from "node:path";
import picomatch from "picomatch";
import { buildTarGz } from "../archives.js";
import { changedFiles, mergeBase } from "./git.js";
import { found, pageSize, Refusal } from "./replies.js";
import * as shape from "./shapes.js";

const MB = 1024 * 1024;

export const FILE_ROUTES = [
  ["GET /repos/{owner}/{repo}/compare/{basehead}", "contents", compare],
  ["GET /repos/{owner}/{repo}/contents/{path}", "contents", contents],
  ["GET /repos/{owner}/{repo}/git/trees/{tree_sha}", "contents", tree],
  ["GET /repos/{owner}/{repo}/git/blobs/{file_sha}", "contents", blob],
  ["GET /repos/{owner}/{repo}/tarball/{ref}", "contents", tarballLink],
  ["GET /codeload/{ticket}", "anyone", tarball],
];

function compare({ repo, params, url }) {
  const [base, head] = params.basehead.split("...").map((ref) => found(repo.resolve(ref)));
  const ancestor = found(mergeBase(base, head), `No common ancestor between ${base.sha} and ${head.sha}.`);
  const page = Number(url.searchParams.get("page") ?? 1);
  const size = url.searchParams.has("per_page") ? pageSize(url) : 250;
  const json = shape.comparison(repo, { base, head, ancestor }, (rows) => rows.slice((page - 1) * size, page * size));
  const files = page === 1 ? changedFiles(ancestor, head).slice(0, 300) : [];
  return { json: { ...json, files: files.map((file) => shape.diffEntry(repo, file)) } };
}

/** GitHub calls any raw content UTF-8, whatever it is. */
function raw(bytes) {
  return { bytes, headers: { "content-type": "application/vnd.github.raw+json; charset=utf-8" } };
}

const wantsRaw = (headers) => /\.raw\b/.test(headers.accept ?? "");
const base64 = (bytes) => ({ encoding: "base64", content: bytes.toString("base64").replaceAll(/.{1,60}/g, "$&\n") });

function contents({ repo, params: { path }, url, headers }) {
  const ref = url.searchParams.get("ref") ?? repo.defaultBranch;
  const commit = found(repo.resolve(ref), `No commit found for the ref ${ref}`);
  let file = commit.files.get(path);
  if (!file) return { json: folderListing(repo, commit, path) };
  if (file.url) return { json: { ...shape.content(repo, path, "submodule", file), submodule_git_url: file.url } };
  if (file.mode === "120000") {
    const target = file.bytes.toString();
    const linked = !target.startsWith("/") && commit.files.get(posix.join(posix.dirname(path), target));
    if (linked?.mode !== "100644") return { json: { ...shape.content(repo, path, "symlink", file), target } };
    file = linked;
  }
  refuseHuge(file.bytes);
  if (wantsRaw(headers)) return raw(file.bytes);
  const body = file.bytes.length > MB ? { encoding: "none", content: "" } : base64(file.bytes);
  return { json: { ...shape.content(repo, path, "file", file), ...body } };
}

function folderListing(repo, commit, path) {
  const folder = found(repo.network.list(commit.sha, true).find((row) => row.path === path));
  const rows = repo.network.list(folder.sha, false).slice(0, 1000);
  return rows.map((row) => shape.content(repo, `${path}/${row.path}`, row.type === "tree" ? "dir" : "file", row));
}

function refuseHuge(bytes) {
  if (bytes.length <= 100 * MB) return;
  const errors = [{ resource: "Blob", field: "data", code: "too_large" }];
  throw new Refusal(403, "The requested blob is too large to fetch via the API.", { errors });
}

function tree({ github, repo, params, url }) {
  const sha = repo.resolve(params.tree_sha)?.sha ?? params.tree_sha;
  const rows = found(repo.network.list(sha, url.searchParams.has("recursive")));
  return { json: { sha, tree: rows.slice(0, github.treeEntries), truncated: rows.length > github.treeEntries } };
}

function blob({ repo, params: { file_sha: sha }, url, headers }) {
  const bytes = found(repo.network.blobs.get(sha));
  refuseHuge(bytes);
  if (wantsRaw(headers)) return raw(bytes);
  return { json: { sha, node_id: `B_${sha}`, url: url.href, size: bytes.length, ...base64(bytes) } };
}

function tarballLink({ github, repo, params }) {
  const ticket = String(github.nextId());
  github.archives.set(ticket, { repo, commit: found(repo.resolve(params.ref)) });
  return { status: 302, headers: { location: `${github.url}/codeload/${ticket}` } };
}

/** As `git archive` makes it, heeding the root's .gitattributes. */
function tarball({ github, params }) {
  const { repo, commit } = found(github.archives.get(params.ticket));
  const [ignored, substituted, crlf] = ["export-ignore", "export-subst", "eol=crlf"].map((name) =>
    having(commit, name),
  );
  const root = `${repo.fullName.replace("/", "-")}-${commit.sha.slice(0, 7)}/`;
  const entries = [...commit.files]
    .filter(([path, file]) => file.bytes && !ignored(path))
    .map(([path, { mode, bytes }]) => {
      if (mode === "120000") return { path: root + path, type: "2", link: bytes.toString() };
      let content = bytes;
      if (substituted(path)) content = content.toString().replaceAll("$Format:%H$", commit.sha);
      if (crlf(path)) content = content.toString().replaceAll("\n", "\r\n");
      return { path: root + path, content };
    });
  const header = { path: "pax_global_header", type: "g", content: `52 comment=${commit.sha}\n` };
  const bytes = buildTarGz([header, { path: root, type: "5" }, ...entries]);
  return { bytes, headers: { "content-type": "application/x-gzip" } };
}

function having(commit, attribute) {
  const lines = (commit.files.get(".gitattributes")?.bytes.toString() ?? "").split("\n").map((line) => line.split(" "));
  const patterns = lines.filter((words) => words.includes(attribute)).map(([pattern]) => pattern);
  const globs = patterns.map((pattern) => (pattern.includes("/") ? pattern.replace(/^\//, "") : `**/${pattern}`));
  return picomatch(
    globs.flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true },
  );
}
