// A real git repository in a scratch folder.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { sandboxEnv, scratchFolder } from "./sandbox.js";

/** `main` holds `before`; the checkout is on `update`, where `after` is committed on top. */
export function checkoutOf(before, after) {
  const root = scratchFolder();
  const env = sandboxEnv();
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
  const git = (...args) => execFileSync("git", [...identity, ...args], { cwd: root, env, encoding: "utf8" });

  /** A content of null removes the file, and `{ link }` makes a symbolic link. */
  function write(files) {
    for (const [name, content] of Object.entries(files)) {
      const path = join(root, name);
      rmSync(path, { force: true });
      mkdirSync(dirname(path), { recursive: true });
      if (typeof content?.link === "string") symlinkSync(content.link, path);
      else if (content !== null) writeFileSync(path, content);
    }
  }

  function commit(files) {
    write(files);
    git("add", "--all");
    git("commit", "--quiet", "--allow-empty", "--message", "change");
  }

  git("init", "--quiet", "--initial-branch=main");
  commit(before);
  git("switch", "--quiet", "--create", "update");
  commit(after);
  return { root, git, write, commit };
}
