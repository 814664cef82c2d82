// Draws a Markdown file as GitHub draws a comment.
// Usage: node scripts/screenshot-comment.js IN.md OUT.png [--open] [--dark] [--scale N]
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { parseArgs } from "node:util";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { chromium } from "playwright-core";

const WIDTH = 860;
const BROWSERS = ["chromium", "chromium-browser", "google-chrome"];
// The classes that GitHub gives to the lines of a `diff` fence.
const DIFF_CLASSES = { "+": "pl-mi1", "-": "pl-md", "!": "pl-mc", "#": "pl-c", "@": "pl-mdr" };
const STYLE = `
  body.markdown-body { box-sizing: border-box; width: ${WIDTH}px; margin: 0; padding: 16px; font-size: 14px; }
  body.markdown-body { font-family: -apple-system, "Segoe UI", Inter, "Noto Sans", sans-serif; }
  .markdown-body details { margin-bottom: 16px; }`;

function findBrowser() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = BROWSERS.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error(`none of ${BROWSERS.join(", ")} is on PATH`);
  return found;
}

function colourDiffs(html) {
  return html.replaceAll(/(?<=<code class="language-diff">)[^<]*/g, (diff) =>
    diff.replaceAll(/^[-+!#@].*/gm, (line) => `<span class="${DIFF_CLASSES[line[0]]}">${line}</span>`),
  );
}

function pageOf(markdown, open) {
  const css = readFileSync(createRequire(import.meta.url).resolve("github-markdown-css"), "utf8");
  const html = micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });
  const body = colourDiffs(open ? html.replaceAll("<details>", "<details open>") : html);
  return `<!doctype html><style>${css}${STYLE}</style><body class="markdown-body">${body}`;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { open: { type: "boolean" }, dark: { type: "boolean" }, scale: { type: "string", default: "1" } },
});
const [input, output] = positionals;
if (!output) throw new Error("usage: screenshot-comment.js IN.md OUT.png [--open] [--dark] [--scale N]");

const browser = await chromium.launch({
  executablePath: findBrowser(),
  args: ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"],
});
try {
  const page = await browser.newPage({
    viewport: { width: WIDTH, height: 1 },
    deviceScaleFactor: Number(values.scale),
    colorScheme: values.dark ? "dark" : "light",
    javaScriptEnabled: false,
    offline: true,
  });
  await page.setContent(pageOf(readFileSync(input, "utf8"), values.open));
  await page.screenshot({ path: output, fullPage: true });
} finally {
  await browser.close();
}
