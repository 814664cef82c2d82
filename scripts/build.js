// Builds dist/: the compiled source, and the files that it loads at run time.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const require = createRequire(import.meta.url);
const folderOf = (name) => dirname(require.resolve(`${name}/package.json`));
const { bin } = JSON.parse(readFileSync("package.json", "utf8"));

rmSync("dist", { recursive: true, force: true });
execFileSync(process.execPath, [join(folderOf("typescript"), "bin/tsc")], { stdio: "inherit" });

// Only the grammar's WebAssembly is used. Shipping a copy spares users its native addon.
const grammar = folderOf("tree-sitter-python");
cpSync(join(grammar, "tree-sitter-python.wasm"), "dist/assets/tree-sitter-python.wasm");
cpSync(join(grammar, "LICENSE"), "dist/assets/tree-sitter-python.LICENSE");

// Cached results are keyed by this, so that none outlives the code or the libraries that made it.
const sources = readdirSync("src", { recursive: true }).filter((path) => path.endsWith(".ts"));
const inputs = ["package.json", ...sources.sort().map((path) => join("src", path))];
const digest = inputs.reduce((hash, path) => hash.update(readFileSync(path)), createHash("sha256"));
writeFileSync("dist/assets/analysis-version", digest.digest("hex"));

if (existsSync("scripts/build-page.js")) await import("./build-page.js");
if (existsSync(bin.wheelwatch)) chmodSync(bin.wheelwatch, 0o755);
