import type { RepositoryApi } from "./api.js";
import { type CommentResult, listOwnComments, tokenAuthor, writeComment } from "./comment.js";
import type { Draft } from "./draft.js";
import { hasMoved, type PullRequest, readPull } from "./pull-request.js";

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
