// Builds dist/: one ES module bundle, split where the source imports lazily, and the files that it reads at run time.
// It checks no types, so that the Action needs no compiler; `npm run typecheck` does that.
import { build } from "esbuild";
import { createHash } from "node:crypto";
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { licenceNotices } from "./licence-notices.js";

/** Entries and chunks all lie two folders below the root, which src/model/package-file.ts relies on. */
const ENTRIES = {
  "cli/main": "src/cli/main.ts",
  "cli/action": "src/cli/action.ts",
  "threads/review": "src/review/workers/worker.ts",
  "threads/comment": "src/service/comment-worker.ts",
  "threads/page": "src/service/diff-page/render-worker.ts",
};

/** Nearly every run needs these, and they load quicker from the bundle. The other libraries load from node_modules. */
const BUNDLED = ["commander", "diff", "undici", "yauzl"];

async function bundle() {
  const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  const { metafile } = await build({
    entryPoints: ENTRIES,
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    metafile: true,
    external: ["#page-assets", ...Object.keys(dependencies).filter((name) => !BUNDLED.includes(name))],
    // The bundled libraries are CommonJS, and require Node's own modules.
    banner: {
      js: 'import { createRequire as $require } from "node:module"; const require = $require(import.meta.url);',
    },
  });
  writeFileSync("dist/THIRD-PARTY-LICENSES", licenceNotices(metafile));
}

/** Cached results are keyed by this, so that none outlives the code or the libraries that made it. */
function sourceDigest() {
  const sources = readdirSync("src", { recursive: true }).filter((path) => path.endsWith(".ts"));
  const inputs = ["package.json", ...sources.sort().map((path) => join("src", path))];
  return inputs.reduce((hash, path) => hash.update(readFileSync(path)), createHash("sha256")).digest("hex");
}

rmSync("dist", { recursive: true, force: true });
// Only the grammar's WebAssembly is used. Shipping a copy spares users its native addon.
cpSync("node_modules/tree-sitter-python/tree-sitter-python.wasm", "dist/assets/tree-sitter-python.wasm");
cpSync("node_modules/tree-sitter-python/LICENSE", "dist/assets/tree-sitter-python.LICENSE");
cpSync("src/source/trusted-root.json", "dist/assets/trusted-root.json");
writeFileSync("dist/assets/analysis-version", sourceDigest());
await bundle();
chmodSync("dist/cli/main.js", 0o755);
