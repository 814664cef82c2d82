// Scratch folders, and an environment in which the product can reach nothing but loopback.
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(ROOT, "dist/cli/main.js");
const GUARD = join(ROOT, "test/support/loopback-only.cjs");
const NOWHERE = "http://127.0.0.1:9";

let scratch = process.env.TEST_SCRATCH;

/** A new folder, removed when the test file or the script ends. */
export function scratchFolder() {
  if (!scratch) {
    scratch = mkdtempSync(join(tmpdir(), "wheelwatch-"));
    process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
  }
  return mkdtempSync(join(scratch, "f-"));
}

export function sandboxEnv(overrides = {}) {
  const home = scratchFolder();
  return {
    PATH: process.env.PATH,
    HOME: home,
    GIT_CONFIG_NOSYSTEM: "1",
    NODE_OPTIONS: `--require ${JSON.stringify(GUARD)}`,
    OFF_LOOPBACK_LOG: process.env.OFF_LOOPBACK_LOG,
    GITHUB_API_URL: NOWHERE,
    WHEELWATCH_INDEX_URL: `${NOWHERE}/simple/`,
    WHEELWATCH_OSV_URL: "off",
    WHEELWATCH_SOURCE_URL: "off",
    WHEELWATCH_DATA_DIR: join(home, "data"),
    ...overrides,
  };
}

/** Runs the built command to its end. */
export function wheelwatch(args, { cwd = scratchFolder(), env = {}, entry = CLI } = {}) {
  const child = spawn(process.execPath, [entry, ...args], {
    cwd,
    env: sandboxEnv(env),
    stdio: ["ignore", "pipe", "pipe"],
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (status) => resolve({ status, ...output }));
  });
}
