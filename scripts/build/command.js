// Bundles the command and its worker thread. Loading them module by module takes longer than most comparisons do.
import { build } from "esbuild";
import { appendFileSync, readFileSync } from "node:fs";
import { licenceNotices } from "./notices.js";

/** Every comparison needs these. The other libraries stay outside, and load when they are used. */
const BUNDLED = ["commander", "diff", "yauzl"];
/** These load libraries that are ES modules only, or are large and seldom needed. */
const LEFT_AS_MODULES = new Map([
  ["../service/serve.js", "../service/serve.js"],
  ["./commands/pr.js", "../cli/commands/pr.js"],
  ["../report/html/page.js", "../report/html/page.js"],
]);

const leaveModules = {
  name: "leave-modules",
  setup: (bundler) =>
    bundler.onResolve({ filter: /\.js$/ }, ({ path, kind }) =>
      kind === "dynamic-import" && LEFT_AS_MODULES.has(path)
        ? { path: LEFT_AS_MODULES.get(path), external: true }
        : null,
    ),
};

export async function bundleCommand(entry, outfile) {
  const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  const { metafile } = await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    platform: "node",
    format: "cjs",
    metafile: true,
    external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
    plugins: [leaveModules],
    define: { "import.meta.url": "moduleUrl" },
    banner: { js: '"use strict";\nconst moduleUrl = require("node:url").pathToFileURL(__filename).href;' },
  });
  appendFileSync(outfile, licenceNotices(metafile));
}
