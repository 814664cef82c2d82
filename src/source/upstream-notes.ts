import type { ReleaseNote } from "../model/source.js";
import { decodeText } from "../python/encoding.js";
import { compareVersionTexts, versionKey } from "../python/version.js";
import type { MatchedCommit } from "./check.js";
import { isInRange, mergeNotes, notesIn, type NotesRange } from "./release-notes.js";
import type { SourceRepository } from "./repository.js";
import { versionOfTag } from "./tags.js";
import { folderOf, nameOf, type TreeFile } from "./tree.js";

const TEXT_SUFFIX = /\.(md|markdown|mdx|rst|txt)$/i;
/** The most reliable names come first. */
const CHANGELOG_NAMES = [
  /^change[-_]?(s|log)$/,
  /^(version[-_]?)?history$|^release[-_]?notes$|^news$/,
  /^releases?$|^whats[-_]?new$/,
];
const NOTES_FOLDER = /(^|\/)(change[-_]?(s|logs?)|releases?([-_]?notes)?|whats[-_]?new|news|history)\//i;
const DOCS_FOLDER = /^(docs?|documentation|sites?|website)\//i;
const MAX_CHANGELOGS = 3;
const MAX_NOTES_FILES = 5;

/**
 * Finds release notes in the commit's changelog, or else in its per-version notes files, or else in GitHub's releases.
 */
export async function upstreamNotes(
  range: NotesRange,
  repository: SourceRepository,
  located: MatchedCommit | undefined,
  changelogUrl: string | undefined,
): Promise<ReleaseNote[]> {
  const { old, new: latest } = range.versions;
  if (old !== null && compareVersionTexts(old, latest) >= 0) return [];
  const hasLatest = (notes: readonly ReleaseNote[]) =>
    notes.some(({ version }) => versionKey(version) === versionKey(latest));

  const notes: ReleaseNote[] = [];
  if (located) {
    const urlOf = ({ path }: TreeFile) =>
      `${repository.url}/blob/${located.commit.id}/${path.split("/").map(encodeURIComponent).join("/")}`;
    // One request is kept for the releases.
    const read = async ({ id }: TreeFile) =>
      decodeText((repository.requestsLeft() > 1 && (await repository.blob(id))) || new Uint8Array());
    const notesFiles = notesFilesIn(located, range);
    for (const file of changelogsIn(located, changelogUrl).slice(0, notesFiles.length > 0 ? 1 : MAX_CHANGELOGS)) {
      notes.push(...notesIn(await read(file), range, (line) => `${urlOf(file)}?plain=1#L${line}`));
      if (notes.length > 0) break;
    }
    for (const file of hasLatest(notes) ? [] : notesFiles.slice(0, MAX_NOTES_FILES)) {
      const text = (await read(file)).replaceAll("\r\n", "\n").trim();
      if (text) notes.push({ version: file.version, text, url: urlOf(file) });
    }
  }
  if (!hasLatest(notes) && repository.requestsLeft() > 0)
    notes.push(...(await githubReleaseNotes(range, repository, located)));
  return mergeNotes(notes);
}

/** The part of a path below the nearest folder that also holds the package, and how far up that folder is. */
function relativeToPackage(path: string, root: string): { rest: string; distance: number } {
  let [folder, distance] = [root, 0];
  for (; !path.startsWith(folder); distance++) folder = folderOf(folder.slice(0, -1));
  return { rest: path.slice(folder.length), distance };
}

/**
 * The commit's changelogs, the likeliest first. Those of other packages in the repository, or vendored, are left out.
 */
function changelogsIn({ tree, match }: MatchedCommit, changelogUrl: string | undefined): TreeFile[] {
  const named = /\/blob\/[^/]+\/([^?#]+)/.exec(changelogUrl ?? "")?.[1];
  const ranked = tree.files.flatMap((file) => {
    if (file.path === named) return { file, rank: -1 };
    const stem = nameOf(file.path).replace(TEXT_SUFFIX, "").toLowerCase();
    const kind = CHANGELOG_NAMES.findIndex((pattern) => pattern.test(stem));
    if (kind < 0) return [];
    const { rest, distance } = relativeToPackage(file.path, match.root);
    const depth = rest.split("/").length - 1;
    return depth === 0 || DOCS_FOLDER.test(rest) ? { file, rank: 100 * distance + 10 * kind + depth } : [];
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ file }) => file);
}

/** Per-version notes files, such as `docs/releases/5.1.3.txt` or `doc/source/release/2.2.0-notes.rst`, latest first. */
function notesFilesIn({ tree, match }: MatchedCommit, range: NotesRange): (TreeFile & { version: string })[] {
  const files = tree.files.flatMap((file) => {
    const version = /^v?(\d+(?:\.\d+)+(?:(?:a|b|rc)\d+)?)(?:[-_]notes)?\.[a-z]+$/i.exec(nameOf(file.path))?.[1];
    if (version === undefined || !TEXT_SUFFIX.test(file.path) || !isInRange(version, range)) return [];
    const { rest } = relativeToPackage(file.path, match.root);
    const isOwn = NOTES_FOLDER.test(rest) && (DOCS_FOLDER.test(rest) || rest.split("/").length === 2);
    return isOwn ? { ...file, version } : [];
  });
  return files.sort((a, b) => compareVersionTexts(b.version, a.version));
}

async function githubReleaseNotes(range: NotesRange, repository: SourceRepository, located: MatchedCommit | undefined) {
  const prefix = located?.commit.prefix;
  return (await repository.releases()).flatMap(({ tag, text }): ReleaseNote | [] => {
    const version = prefix ? versionOfTag(tag, [prefix]) : (versionOfTag(tag, [range.name]) ?? versionOfTag(tag, null));
    if (version === undefined || !isInRange(version, range) || text.trim() === "") return [];
    const url = `${repository.url}/releases/tag/${encodeURIComponent(tag)}`;
    return { version, text: text.replaceAll("\r\n", "\n").trim(), url };
  });
}
