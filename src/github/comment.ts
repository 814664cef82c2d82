import { z } from "zod";
import { WheelwatchError } from "../model/errors.js";
import { COMMENT_MARKER } from "../report/markdown/comment.js";
import type { RepositoryApi } from "./api.js";
import type { Draft } from "./draft.js";
import { hasCode, isRefusal, nullIfMissing } from "./errors.js";
import { hasMoved, type PullRequest, readPull } from "./pull-request.js";

/** Far more than the 2,500 comments after which GitHub accepts no more. */
const MAX_COMMENTS = 10_000;

const userSchema = z.object({ login: z.string(), type: z.string() });
const commentSchema = z.object({ id: z.number(), body: z.string().default(""), user: userSchema.nullable() });
const viewerSchema = z.object({ data: z.object({ viewer: z.object({ login: z.string() }) }).nullish() });

type Author = z.infer<typeof userSchema>;
export type Comment = z.infer<typeof commentSchema>;
export type CommentResult = "created" | "updated" | "unchanged" | "not needed";

/** One author's comments on one pull request. */
export interface CommentThread {
  readonly number: number;
  readonly author: Author;
}

export function botAuthor(slug: string): Author {
  return { login: `${slug}[bot]`, type: "Bot" };
}

/** The user that the token posts as. For an app's or a workflow's token, only the GraphQL API reveals this. */
async function tokenAuthor(api: RepositoryApi): Promise<Author> {
  try {
    return await api.get(() => api.rest.users.getAuthenticated(), userSchema);
  } catch (error) {
    if (!isRefusal(error)) throw error;
  }
  try {
    // The GraphQL endpoint is /graphql on api.github.com, and /api/graphql where the REST API is at /api/v3.
    const { data } = await api.get(
      () => api.request("POST /../graphql", { query: "{ viewer { login } }" }),
      viewerSchema,
    );
    if (data) return botAuthor(data.viewer.login.replace(/\[bot\]$/, ""));
  } catch (error) {
    if (!isRefusal(error) && !hasCode(error, "not-found")) throw error;
  }
  return botAuthor("github-actions");
}

/** Lists our comments, oldest first. The author is checked as well as the marker, since anyone can paste the marker. */
export async function listOwnComments(api: RepositoryApi, { number, author }: CommentThread): Promise<Comment[]> {
  const ownSchema = z.array(commentSchema.transform((comment) => (isOwn(comment, author) ? comment : null)));
  const comments = await api.list(api.rest.issues.listComments, { issue_number: number }, ownSchema, MAX_COMMENTS);
  return comments.filter((comment) => comment !== null);
}

function isOwn({ body, user }: Comment, author: Author): boolean {
  return body.startsWith(COMMENT_MARKER) && user?.login === author.login && user.type === author.type;
}

/**
 * Leaves exactly one comment with the draft's results, or none if there is nothing to say. `known` is a recent list of
 * our comments. After a failure they are listed again, since a request that failed may still have created one.
 */
export function writeComment(
  api: RepositoryApi,
  thread: CommentThread,
  draft: Draft,
  known: readonly Comment[],
): Promise<CommentResult> {
  return api.retrying(async (tries) => {
    const comments = tries === 0 ? known : await listOwnComments(api, thread);
    if (comments.length === 0) return draft.startsComment ? create(api, thread, draft) : "not needed";
    const changed = await keepOldest(api, comments, draft);
    return changed || tries > 0 ? "updated" : "unchanged";
  });
}

async function create(api: RepositoryApi, { number, author }: CommentThread, draft: Draft): Promise<CommentResult> {
  const parameters = { ...api.repo, issue_number: number, body: draft.render() };
  const created = await api.write(() => api.rest.issues.createComment(parameters), commentSchema);
  // Another run may have created a comment at the same moment. The reply also gives our actual login.
  const comments = await listOwnComments(api, { number, author: created.user ?? author });
  if (comments.length > 1) await keepOldest(api, comments, draft);
  return "created";
}

/**
 * Updates the oldest comment and deletes the rest, so concurrent runs never delete the one that the other keeps.
 * Returns whether the comment was edited.
 */
async function keepOldest(
  api: RepositoryApi,
  [oldest, ...duplicates]: readonly Comment[],
  draft: Draft,
): Promise<boolean> {
  const body = draft.render();
  const isStale = oldest !== undefined && draft.resultsOf(oldest.body) !== draft.resultsOf(body);
  if (isStale) await edit(api, oldest.id, body);
  for (const { id } of duplicates) {
    await api
      .write(() => api.rest.issues.deleteComment({ ...api.repo, comment_id: id }), z.unknown().optional())
      .catch(nullIfMissing);
  }
  return isStale;
}

async function edit(api: RepositoryApi, id: number, body: string): Promise<void> {
  const update = () => api.rest.issues.updateComment({ ...api.repo, comment_id: id, body });
  if (await api.write(update, commentSchema).catch(nullIfMissing)) return;
  throw new WheelwatchError("bad-reply", "the comment was deleted while it was being updated", { retryable: true });
}

/** Writes the comment as the token's owner, unless the pull request is no longer the one that was reviewed. */
export async function postComment(
  api: RepositoryApi,
  pull: PullRequest,
  draft: Draft,
): Promise<CommentResult | "moved"> {
  if (!draft.startsComment && !pull.hasComments) return "not needed";
  const thread = { number: pull.number, author: await tokenAuthor(api) };
  const [now, known] = await Promise.all([readPull(api, pull.number), listOwnComments(api, thread)]);
  return hasMoved(pull, now) ? "moved" : writeComment(api, thread, draft, known);
}
