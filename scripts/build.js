// Builds dist/: the compiled source, the bundles, and the files that they load at run time.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundleCommand } from "./build/command.js";
import { bundlePage, PAGE_SOURCE } from "./build/page.js";

function compile(project) {
  const tsc = ["node_modules/typescript/bin/tsc", "--project", project];
  if (spawnSync(process.execPath, tsc, { stdio: "inherit" }).status !== 0) process.exit(1);
}

/** Cached results are keyed by this, so that none outlives the code or the libraries that made it. */
function sourceDigest() {
  const sources = readdirSync("src", { recursive: true }).filter((path) => path.endsWith(".ts"));
  const inputs = ["package.json", ...sources.sort().map((path) => join("src", path))];
  return inputs.reduce((hash, path) => hash.update(readFileSync(path)), createHash("sha256")).digest("hex");
}

rmSync("dist", { recursive: true, force: true });
compile(".");
compile(PAGE_SOURCE);
await bundlePage("dist/report/html/assets.js");
await bundleCommand();
chmodSync("dist/bundle/wheelwatch.cjs", 0o755);

// Only the grammar's WebAssembly is used. Shipping a copy spares users its native addon.
cpSync("node_modules/tree-sitter-python/tree-sitter-python.wasm", "dist/assets/tree-sitter-python.wasm");
cpSync("node_modules/tree-sitter-python/LICENSE", "dist/assets/tree-sitter-python.LICENSE");
cpSync("src/source/trusted-root.json", "dist/assets/trusted-root.json");
writeFileSync("dist/assets/analysis-version", sourceDigest());
