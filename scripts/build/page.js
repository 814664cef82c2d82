// Bundles the diff page's script and styles into a module, since a renderer reads no disk.
import { build } from "esbuild";
import { writeFileSync } from "node:fs";
import { licenceNotices } from "./notices.js";

export const PAGE_SOURCE = "src/report/html/browser";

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

export async function bundlePage(outfile) {
  const [script, style] = await Promise.all([bundle("main.ts"), bundle("styles/page.css")]);
  writeFileSync(
    outfile,
    `export const SCRIPT = ${JSON.stringify(script)};\nexport const STYLE = ${JSON.stringify(style)};\n`,
  );
}
