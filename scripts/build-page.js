// Bundles the diff page's script and styles into a module, since a renderer reads no disk. It runs after build.js.
// The Action makes no page, so it skips this step and installs no highlighter.
import { build } from "esbuild";
import { writeFileSync } from "node:fs";
import { licenceNotices } from "./licence-notices.js";

const PAGE_SOURCE = "src/report/html/browser";

async function bundle(entry) {
  const { outputFiles, metafile } = await build({
    entryPoints: [`${PAGE_SOURCE}/${entry}`],
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
    target: ["chrome123", "firefox121", "safari17.5"],
  });
  const text = licenceNotices(metafile) + outputFiles[0].text;
  // The XML grammar spells these tags in its patterns, where an HTML parser would take them for the page's own.
  return text.replaceAll(/<(?=\/?script|\/style)/gi, "\\x3C");
}

const [script, style] = await Promise.all([bundle("main.ts"), bundle("styles/page.css")]);
writeFileSync(
  "dist/assets/page.js",
  `export const SCRIPT = ${JSON.stringify(script)};\nexport const STYLE = ${JSON.stringify(style)};\n`,
);
