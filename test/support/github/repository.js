// What a test sets up and looks at. Nothing here sends a webhook: pass an event to `github.deliver`.
import { changedFiles, mergeBase, Network } from "./git.js";
import * as shape from "./shapes.js";

export class Repository {
  defaultBranch = "main";
  archived = false;
  network = new Network();
  branches = new Map();
  pulls = new Map();
  checkRuns = [];
  /** Login to `admin`, `maintain`, `write`, `triage` or `read`. */
  roles = new Map();

  constructor(github, fullName, files, options) {
    const [owner, name] = fullName.split("/");
    Object.assign(this, { github, id: github.nextId(), fullName, name, owner: github.user(owner), private: false });
    Object.assign(this, options);
    this.commit(files);
  }

  /** Commits to a branch, which starts from the default one. Gives the commit's SHA. */
  commit(changes, branch = this.defaultBranch) {
    const parent = this.branches.get(branch) ?? this.branches.get(this.defaultBranch);
    this.branches.set(branch, this.network.commit(parent, changes));
    return this.branches.get(branch).sha;
  }

  /** With `fork`, the head lies in that account's fork, and its branch is unknown here. */
  openPull(changes, { author = "dependabot[bot]", base = this.defaultBranch, fork } = {}) {
    const pull = new Pull(this, this.github.user(fork ?? author), base, Boolean(fork));
    this.pulls.set(pull.number, pull);
    return pull.rebase(changes);
  }

  resolve(ref) {
    return this.branches.get(ref) ?? this.network.commits.get(ref);
  }

  event(name, action, fields, sender = "octocat") {
    const { id } = this.installation;
    const common = { repository: shape.repository(this), installation: { id, node_id: `I_${id}` } };
    return { name, payload: { action, ...fields, ...common, sender: shape.user(this.github.user(sender)) } };
  }

  /** "Re-run" on one check run, or with `suite` on all of them. */
  rerunEvent(run, { suite = false } = {}) {
    return suite
      ? this.event("check_suite", "rerequested", { check_suite: shape.checkSuite(this, run) })
      : this.event("check_run", "rerequested", { check_run: shape.checkRunInEvent(this, run) });
  }

  /** Someone presses the run's first button. */
  pressEvent(run, login) {
    const fields = { check_run: shape.checkRunInEvent(this, run) };
    const requested_action = { identifier: run.actions[0].identifier };
    return this.event("check_run", "requested_action", { ...fields, requested_action }, login);
  }
}

class Pull {
  state = "open";
  locked = false;
  forkDeleted = false;
  /** `{ id, user, body }`, oldest first. */
  comments = [];
  #changes = {};

  constructor(repository, author, base, fork) {
    const number = repository.pulls.size + 1;
    Object.assign(this, { repository, author, base, fork, number, id: repository.github.nextId() });
    this.branch = `update-${number}`;
    // GitHub's `base.sha` can lag behind the branch. Here it always does.
    this.baseSha = repository.branches.get(base).sha;
  }

  get sha() {
    return this.head.sha;
  }

  get files() {
    return changedFiles(mergeBase(this.repository.branches.get(this.base), this.head), this.head);
  }

  /** The check runs of the head commit, oldest first. */
  get checkRuns() {
    return this.repository.checkRuns.filter((run) => run.head_sha === this.sha);
  }

  push(changes) {
    return this.#move(this.head, changes, { ...this.#changes, ...changes });
  }

  /** Force-pushes one commit on the base branch's tip, by default with the same changes. */
  rebase(changes = this.#changes) {
    return this.#move(this.repository.branches.get(this.base), changes, changes);
  }

  #move(parent, changes, allChanges) {
    this.before = this.head?.sha;
    this.head = this.repository.network.commit(parent, changes);
    this.#changes = allChanges;
    if (!this.fork) this.repository.branches.set(this.branch, this.head);
    return this;
  }

  comment(login, body) {
    const { github } = this.repository;
    this.comments.push({ id: github.nextId(), user: login && github.user(login), body });
    return this.comments.at(-1);
  }

  event(action, fields = {}) {
    const moved = action === "synchronize" && { before: this.before ?? this.sha, after: this.sha };
    const payload = { number: this.number, pull_request: shape.pull(this), ...moved, ...fields };
    return this.repository.event("pull_request", action, payload, this.author.login);
  }

  /** Changes the base branch, and gives the event. */
  retarget(base) {
    const changes = { base: { ref: { from: this.base }, sha: { from: this.baseSha } } };
    Object.assign(this, { base, baseSha: this.repository.branches.get(base).sha });
    return this.event("edited", { changes });
  }

  /** Puts the pull request in the merge queue, and gives the event. */
  enqueue() {
    const parent = this.repository.branches.get(this.base);
    const group = shape.mergeGroup(this, this.repository.network.commit(parent, this.#changes));
    return this.repository.event("merge_group", "checks_requested", { merge_group: group });
  }
}
