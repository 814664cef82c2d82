import { asBuffer } from "../model/bytes.js";
import { type Fields, fieldsOf, isFields, listOf, parseJson, textOf } from "../model/json.js";
import { memoize, once } from "../model/memo.js";
import type { ApiReply, Session } from "./client.js";
import { isRepositoryName } from "./links.js";
import { blobId, type Tree } from "./tree.js";

/** A public repository on GitHub. Replies are remembered, so no request is made twice. */
export interface SourceRepository {
  /** The current `owner/name`, after any rename. */
  readonly name: string;
  /** GitHub's id, which stays the same after a rename. */
  readonly id: string | undefined;
  /** The repository's web page. */
  readonly url: string;
  /** The first hundred tags, which are mostly the latest, and come with their commits. */
  latestTags(): Promise<TagList>;
  allTags(): Promise<TagList>;
  commitOf(tag: Tag): Promise<string | null>;
  tree(commit: string): Promise<Tree | null>;
  blob(id: string): Promise<Uint8Array | null>;
  /** The latest hundred releases. */
  releases(): Promise<readonly GitHubRelease[]>;
  requestsLeft(): number;
}

export interface Tag {
  readonly name: string;
  /** The id of a commit or, for an annotated tag, of the tag object that points to the commit. */
  readonly target: string;
  readonly annotated: boolean;
}

export interface TagList {
  readonly tags: readonly Tag[];
  readonly complete: boolean;
}

export interface GitHubRelease {
  readonly tag: string;
  readonly text: string;
}

const IMMUTABLE = { immutable: true };
const NO_TAGS = { tags: [], complete: true };

/**
 * Null for a repository that does not exist or is private. A package's metadata chooses the name, and the token may
 * have access to repositories that the review's readers must not see.
 */
export async function openRepository(session: Session, requestedName: string): Promise<SourceRepository | null> {
  const about = await session.get(`repos/${requestedName}`, objectIn);
  const name = textOf(about?.full_name) ?? "";
  if (about?.private !== false || !isRepositoryName(name)) return null;
  const get: Session["get"] = (path, read, options) => session.get(`repos/${name}/${path}`, read, options);

  const peel = memoize(async (target: string): Promise<string | null> => {
    const { type, sha } = fieldsOf((await get(`git/tags/${target}`, objectIn, IMMUTABLE))?.object);
    return !isObjectId(sha) ? null : type === "tag" ? peel(sha) : sha;
  });
  return {
    name,
    id: typeof about.id === "number" ? String(about.id) : undefined,
    url: textOf(about.html_url) ?? `https://github.com/${name}`,
    latestTags: once(async () => (await get("tags?per_page=100", tagsIn(tagFromList))) ?? NO_TAGS),
    allTags: once(async () => (await get("git/matching-refs/tags/", tagsIn(tagFromRef))) ?? NO_TAGS),
    commitOf: async ({ target, annotated }) => (annotated ? peel(target) : target),
    tree: memoize((commit) => get(`git/trees/${commit}?recursive=1`, treeIn, IMMUTABLE)),
    blob: memoize((id) =>
      get(`git/blobs/${id}`, ({ bytes }) => (blobId(bytes) === id ? bytes : null), { ...IMMUTABLE, raw: true }),
    ),
    releases: once(async () => (await get("releases?per_page=100", releasesIn)) ?? []),
    requestsLeft: () => session.requestsLeft(),
  };
}

export function isObjectId(value: unknown): value is string {
  return typeof value === "string" && /^[\da-f]{40}$/.test(value);
}

function objectIn({ bytes }: ApiReply): Fields | null {
  const value = parseJson(asBuffer(bytes).toString());
  return isFields(value) ? value : null;
}

function listIn({ bytes }: ApiReply): Fields[] | null {
  const value = parseJson(asBuffer(bytes).toString());
  return Array.isArray(value) ? value.map(fieldsOf) : null;
}

function tagsIn(tagOf: (entry: Fields) => Tag | []) {
  return (answer: ApiReply): TagList | null => {
    const entries = listIn(answer);
    return entries && { tags: entries.flatMap(tagOf), complete: !answer.hasNextPage };
  };
}

function tagFromList({ name, commit }: Fields): Tag | [] {
  const target = fieldsOf(commit).sha;
  return typeof name === "string" && isObjectId(target) ? { name, target, annotated: false } : [];
}

function tagFromRef({ ref, object }: Fields): Tag | [] {
  const { type, sha: target } = fieldsOf(object);
  if (typeof ref !== "string" || !isObjectId(target)) return [];
  return { name: ref.replace(/^refs\/tags\//, ""), target, annotated: type === "tag" };
}

function treeIn(answer: ApiReply): Tree | null {
  const { tree, truncated } = objectIn(answer) ?? {};
  if (!Array.isArray(tree)) return null;
  const entries = listOf(tree).map(fieldsOf);
  const ofType = (wanted: string) =>
    entries.flatMap(({ type, mode, path, sha: id }) =>
      // A symbolic link's blob holds only the path that it points to.
      type === wanted && mode !== "120000" && typeof path === "string" && isObjectId(id) ? { path, id } : [],
    );
  return { files: ofType("blob"), submodules: ofType("commit").map(({ path }) => path), truncated: truncated === true };
}

function releasesIn(answer: ApiReply): GitHubRelease[] | null {
  const releases = listIn(answer)?.flatMap(({ tag_name: tag, body, draft }) =>
    // A token with write access is shown drafts too, and those are not public.
    typeof tag === "string" && typeof body === "string" && !draft ? { tag, text: body } : [],
  );
  return releases ?? null;
}
