// Bundles the diff page's script and styles into a module, since a renderer reads no disk.
import { build } from "esbuild";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

const SOURCE = "src/report/html/browser";

async function bundle(entry) {
  const { outputFiles, metafile } = await build({
    entryPoints: [`${SOURCE}/${entry}`],
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
    target: ["chrome123", "firefox121", "safari17.5"],
  });
  const libraries = Object.keys(metafile.inputs).flatMap((path) => /node_modules\/([^/]+)/.exec(path)?.[1] ?? []);
  const text = [...new Set(libraries)].map(licenceNotice).join("") + outputFiles[0].text;
  // The XML grammar spells these tags in its patterns, where an HTML parser would take them for the page's own.
  return text.replaceAll(/<(?=\/?script|\/style)/gi, "\\x3C");
}

function licenceNotice(library) {
  // A parser drops carriage returns, and the hash in the content security policy would no longer match.
  return `/*! ${library}\n\n${readFileSync(`node_modules/${library}/LICENSE`, "utf8").replaceAll("\r", "")}*/\n`;
}

execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--project", SOURCE], { stdio: "inherit" });
const [script, style] = await Promise.all([bundle("main.ts"), bundle("styles/page.css")]);
writeFileSync(
  "dist/report/html/assets.js",
  `export const SCRIPT = ${JSON.stringify(script)};\nexport const STYLE = ${JSON.stringify(style)};\n`,
);
