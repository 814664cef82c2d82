# The GitHub App's manifest. A first `npm start` sends it to GitHub, with this server's addresses added.
# Changing it later does not change an app that is already registered: see docs/github-app.md.

name: Wheelwatch
description: Compares the old and new wheels of each Python dependency update, and says what changed.

# Only the account that registers the app can install it.
public: false

default_permissions:
  # Every app has it: the repository's name, and the role of whoever accepts a failed check.
  metadata: read
  # The dependency files at both commits, .github/wheelwatch.yml, and the source that uses a package.
  contents: read
  # The list of changed files, and the comment. `issues: write` does not allow a comment on a pull request.
  pull_requests: write
  # The check run and its annotations. GitHub sends check_run and check_suite events to every app that has it.
  checks: write
  # The merge_group event. Without it, a repository that requires the check could never merge through its queue.
  merge_queues: read

default_events:
  # Opened, reopened, pushed to, given another base, unlocked or closed.
  - pull_request
  # A merge queue wants the check's result for a commit of its own.
  - merge_group
