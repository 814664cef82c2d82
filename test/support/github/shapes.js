// JSON with every field that GitHub's OpenAPI description requires.
import { history } from "./git.js";

/** Links for people, which nothing here serves. */
export const WEB = "https://github.example";
export const DATE = "2026-01-01T00:00:00Z";

const fill = (names, value) => Object.fromEntries(names.split(" ").map((name) => [name, value]));
const urls = (root, names) => Object.fromEntries(names.split(" ").map((name) => [`${name}_url`, `${root}/${name}`]));
const dates = fill("created_at updated_at", DATE);
export const apiUrl = (repo) => `${repo.github.url}/repos/${repo.fullName}`;

export function user({ id, login, type }) {
  const url = `${WEB}/${encodeURIComponent(login)}`;
  return {
    id,
    node_id: `U_${id}`,
    login,
    type,
    site_admin: false,
    gravatar_id: "",
    url,
    html_url: url,
    ...urls(url, "avatar events followers following gists organizations received_events repos starred subscriptions"),
  };
}

export function profile(account) {
  const counts = fill("followers following public_gists public_repos", 0);
  return { ...user(account), ...fill("bio blog company email hireable location name", null), ...counts, ...dates };
}

export function app(github) {
  const { id, slug, permissions } = github.app;
  return {
    id,
    slug,
    node_id: `A_${id}`,
    name: slug,
    owner: user(github.user("octocat")),
    description: null,
    external_url: WEB,
    html_url: `${WEB}/apps/${slug}`,
    permissions,
    events: ["pull_request"],
    ...dates,
  };
}

export function repository(repo) {
  const [url, html_url] = [apiUrl(repo), `${WEB}/${repo.fullName}`];
  return {
    id: repo.id,
    node_id: `R_${repo.id}`,
    name: repo.name,
    full_name: repo.fullName,
    owner: user(repo.owner),
    private: repo.private,
    visibility: repo.private ? "private" : "public",
    archived: repo.archived,
    default_branch: repo.defaultBranch,
    fork: repo.isFork ?? false,
    url,
    html_url,
    pushed_at: DATE,
    ...dates,
    ...urls(url, "archive assignees blobs branches collaborators comments commits compare contents contributors"),
    ...urls(url, "deployments downloads events forks git_commits git_refs git_tags hooks issue_comment issue_events"),
    ...urls(url, "issues keys labels languages merges milestones notifications pulls releases stargazers statuses"),
    ...urls(url, "subscribers subscription tags teams trees clone git ssh svn"),
    ...fill("forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count", 0),
    ...fill("has_downloads has_issues has_projects has_wiki has_pages has_discussions disabled", false),
    ...fill("description homepage language mirror_url license", null),
    topics: [],
  };
}

export function pull(pr) {
  const { repository: repo, number } = pr;
  const url = `${apiUrl(repo)}/pulls/${number}`;
  const fork = { ...repo, id: pr.id, fullName: `${pr.author.login}/${repo.name}`, owner: pr.author, isFork: true };
  const side = (home, ref, sha) => {
    return { label: `${home.owner.login}:${ref}`, ref, sha, user: user(home.owner), repo: repository(home) };
  };
  return {
    id: pr.id,
    node_id: `PR_${pr.id}`,
    number,
    state: pr.state,
    locked: pr.locked,
    user: user(pr.author),
    title: "Update dependencies",
    url,
    html_url: `${WEB}/${repo.fullName}/pull/${number}`,
    ...dates,
    base: side(repo, pr.base, pr.baseSha),
    head: { ...side(pr.fork ? fork : repo, pr.branch, pr.sha), ...(pr.forkDeleted && { repo: null }) },
    changed_files: pr.files.length,
    comments: pr.comments.length,
    commits: 1,
    author_association: "NONE",
    mergeable_state: "unknown",
    ...urls(url, "comments commits diff issue patch review_comment review_comments statuses"),
    _links: fill("comments commits statuses html issue review_comments review_comment self", { href: url }),
    ...fill("assignee body closed_at merge_commit_sha merged_at milestone auto_merge mergeable merged_by", null),
    ...fill("labels assignees requested_reviewers requested_teams", []),
    ...fill("merged maintainer_can_modify draft", false),
    ...fill("additions deletions review_comments", 0),
    active_lock_reason: null,
  };
}

/** Without `patch`, which GitHub may always leave out. */
export function diffEntry(repo, file) {
  return { ...file, ...fill("additions deletions changes", 0), ...urls(apiUrl(repo), "blob raw contents") };
}

export function commit(repo, { sha, parent }) {
  const url = `${apiUrl(repo)}/commits/${sha}`;
  return {
    sha,
    node_id: `C_${sha}`,
    url,
    ...urls(url, "html comments"),
    author: null,
    committer: null,
    commit: { url, message: "A commit", author: null, committer: null, comment_count: 0, tree: { sha, url } },
    parents: parent ? [{ sha: parent.sha, url }] : [],
  };
}

export function comparison(repo, { base, head, ancestor }, page) {
  const [behind, ahead] = [base, head].map((tip) => history(tip).slice(0, history(tip).indexOf(ancestor)));
  const url = `${apiUrl(repo)}/compare/${base.sha}...${head.sha}`;
  return {
    url,
    ...urls(url, "html permalink diff patch"),
    base_commit: commit(repo, base),
    merge_base_commit: commit(repo, ancestor),
    status: [
      ["identical", "ahead"],
      ["behind", "diverged"],
    ][Math.sign(behind.length)][Math.sign(ahead.length)],
    ahead_by: ahead.length,
    behind_by: behind.length,
    total_commits: ahead.length,
    commits: page(ahead.toReversed()).map((each) => commit(repo, each)),
  };
}

export function content(repo, path, type, { sha, bytes }) {
  const url = `${apiUrl(repo)}/contents/${encodeURI(path)}`;
  return {
    type,
    path,
    name: path.split("/").at(-1),
    sha,
    size: bytes?.length ?? 0,
    url,
    ...urls(url, "git html download"),
    _links: fill("git html self", url),
  };
}

export function comment(pr, { id, user: author, body }) {
  const { repository: repo, number } = pr;
  const byApp = author?.login === `${repo.github.app.slug}[bot]`;
  return {
    id,
    node_id: `IC_${id}`,
    body,
    user: author && user(author),
    author_association: "NONE",
    ...dates,
    url: `${apiUrl(repo)}/issues/comments/${id}`,
    issue_url: `${apiUrl(repo)}/issues/${number}`,
    html_url: `${WEB}/${repo.fullName}/pull/${number}#issuecomment-${id}`,
    performed_via_github_app: byApp ? app(repo.github) : null,
  };
}

export function checkRun(repo, run) {
  const url = `${apiUrl(repo)}/check-runs/${run.id}`;
  const { title = null, summary = null, text = null } = run.output ?? {};
  return {
    id: run.id,
    node_id: `CR_${run.id}`,
    name: run.name,
    head_sha: run.head_sha,
    status: run.status,
    url,
    conclusion: run.conclusion ?? null,
    external_id: run.external_id ?? "",
    ...urls(url, "html details"),
    started_at: DATE,
    completed_at: run.conclusion ? DATE : null,
    check_suite: { id: repo.id },
    output: { title, summary, text, annotations_count: run.annotations.length, annotations_url: `${url}/annotations` },
    app: { ...app(repo.github), id: run.appId },
    // As for a fork, which is the harder case.
    pull_requests: [],
  };
}

export function checkSuite(repo, { head_sha }) {
  const url = `${apiUrl(repo)}/check-suites/${repo.id}`;
  return {
    id: repo.id,
    node_id: `CS_${repo.id}`,
    head_sha,
    status: "queued",
    url,
    ...urls(url, "check_runs"),
    ...dates,
    ...fill("head_branch conclusion before after", null),
    pull_requests: [],
    latest_check_runs_count: 1,
    app: app(repo.github),
    head_commit: headCommit(head_sha),
  };
}

export function checkRunInEvent(repo, run) {
  return { ...checkRun(repo, run), check_suite: checkSuite(repo, run) };
}

export function mergeGroup(pr, { sha, parent }) {
  return {
    head_sha: sha,
    head_ref: `refs/heads/gh-readonly-queue/${pr.base}/pr-${pr.number}-${parent.sha}`,
    base_sha: parent.sha,
    base_ref: `refs/heads/${pr.base}`,
    head_commit: headCommit(sha),
  };
}

function headCommit(sha) {
  const person = { name: "Octocat", email: "octocat@github.example" };
  return { id: sha, tree_id: sha, message: "A commit", timestamp: DATE, author: person, committer: person };
}
