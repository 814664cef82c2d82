// Bundles the command and its worker thread. Loading them module by module takes longer than most comparisons do.
import { build } from "esbuild";
import { appendFileSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { licenceNotices } from "./notices.js";

/** Every comparison needs these. The other libraries stay outside, and load when they are used. */
const BUNDLED = ["commander", "diff", "yauzl"];
/** These load libraries that are ES modules only, or are large and seldom needed. */
const LEFT_AS_MODULES = new Map([
  ["../service/serve.js", "../service/serve.js"],
  ["./commands/pr.js", "../cli/commands/pr.js"],
  ["../report/html/page.js", "../report/html/page.js"],
]);

/** Node scans all of a bundle before it runs any, so what a plain diff of two files never needs has its own. */
const BUNDLED_APART = new Map([
  ["./analysis.js", "review/analysis.js"],
  ["../with-reviewer.js", "cli/with-reviewer.js"],
  ["./commands/review.js", "cli/commands/review.js"],
  ["./commands/bumps.js", "cli/commands/bumps.js"],
]);

const bundleName = (module) => `${basename(module, ".js")}.cjs`;

const splitPoints = {
  name: "split-points",
  setup(bundler) {
    bundler.onResolve({ filter: /\.c?js$/ }, ({ path, kind, namespace }) => {
      if (namespace === "apart") return { path, external: true };
      if (kind !== "dynamic-import") return null;
      if (BUNDLED_APART.has(path)) return { path: bundleName(path), namespace: "apart" };
      return LEFT_AS_MODULES.has(path) ? { path: LEFT_AS_MODULES.get(path), external: true } : null;
    });
    // Through `import()`, Node would scan the file once more, for its exports.
    bundler.onLoad({ filter: /./, namespace: "apart" }, ({ path }) => ({
      contents: `module.exports = require("./${path}");`,
    }));
  },
};

export async function bundleCommand() {
  await Promise.all([
    bundle("cli/main.js", "wheelwatch.cjs"),
    ...["review/worker.js", ...BUNDLED_APART.values()].map((module) => bundle(module, bundleName(module))),
  ]);
}

async function bundle(module, name) {
  const outfile = `dist/bundle/${name}`;
  const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  const { metafile } = await build({
    entryPoints: [`dist/${module}`],
    outfile,
    bundle: true,
    platform: "node",
    format: "cjs",
    metafile: true,
    external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
    plugins: [splitPoints],
    define: { "import.meta.url": "moduleUrl" },
    banner: { js: '"use strict";\nconst moduleUrl = require("node:url").pathToFileURL(__filename).href;' },
  });
  appendFileSync(outfile, licenceNotices(metafile));
}
