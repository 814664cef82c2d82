// Pull requests, their comments, and who may do what.
import { history } from "./git.js";
import { found, invalid, paged, Refusal } from "./replies.js";
import * as shape from "./shapes.js";

export const PULL_ROUTES = [
  ["GET /repos/{owner}/{repo}", "metadata", getRepository],
  ["GET /repos/{owner}/{repo}/collaborators/{username}/permission", "metadata", permission],
  ["GET /repos/{owner}/{repo}/pulls/{pull_number}", "pull_requests", (call) => ({ json: shape.pull(pullOf(call)) })],
  ["GET /repos/{owner}/{repo}/pulls/{pull_number}/files", "pull_requests", listFiles],
  ["GET /repos/{owner}/{repo}/pulls/{pull_number}/commits", "pull_requests", listCommits],
  ["GET /repos/{owner}/{repo}/issues/{issue_number}/comments", "pull_requests", listComments],
  ["POST /repos/{owner}/{repo}/issues/{issue_number}/comments", "pull_requests", createComment],
  ["PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}", "pull_requests", editComment],
  ["DELETE /repos/{owner}/{repo}/issues/comments/{comment_id}", "pull_requests", deleteComment],
];

function getRepository({ repo }) {
  return { json: { ...shape.repository(repo), network_count: 0, subscribers_count: 0 } };
}

function permission({ github, repo, params: { username } }) {
  const role = repo.roles.get(username) ?? (repo.private ? "none" : "read");
  const user = { ...shape.user(github.user(username)), role_name: role };
  return { json: { permission: { maintain: "write", triage: "read" }[role] ?? role, role_name: role, user } };
}

function pullOf({ repo, params }) {
  return found(repo.pulls.get(Number(params.pull_number ?? params.issue_number)));
}

function listFiles(call) {
  const { files } = pullOf(call);
  return paged(call.url, files.slice(0, 3000), (file) => shape.diffEntry(call.repo, file), files.length);
}

function listCommits(call) {
  const { base, head } = pullOf(call);
  const merged = new Set(history(call.repo.branches.get(base)));
  const commits = history(head).filter((commit) => !merged.has(commit));
  return paged(call.url, commits.toReversed().slice(0, 250), (commit) => shape.commit(call.repo, commit));
}

function listComments(call) {
  const pull = pullOf(call);
  return paged(call.url, pull.comments, (comment) => shape.comment(pull, comment));
}

function createComment(call) {
  const pull = pullOf(call);
  if (pull.locked) throw new Refusal(403, "Unable to create comment because issue is locked.");
  return { status: 201, json: shape.comment(pull, pull.comment(call.caller.login, bodyOf(call))) };
}

function editComment(call) {
  const { pull, comment } = commentOf(call);
  comment.body = bodyOf(call);
  return { json: shape.comment(pull, comment) };
}

function deleteComment(call) {
  const { pull, comment } = commentOf(call);
  pull.comments.splice(pull.comments.indexOf(comment), 1);
  return { status: 204 };
}

function commentOf({ repo, params }) {
  const isIt = ({ id }) => id === Number(params.comment_id);
  const pull = found([...repo.pulls.values()].find(({ comments }) => comments.some(isIt)));
  return { pull, comment: pull.comments.find(isIt) };
}

function bodyOf({ body: { body } }) {
  if (!body?.trim()) throw invalid("IssueComment", "body", "Body cannot be blank");
  if (Array.from(body).length <= 65_536) return body;
  throw invalid("IssueComment", "body", "Body is too long (maximum is 65536 characters)");
}
