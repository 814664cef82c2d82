import { SCRIPT, STYLE } from "#page-assets";
import { createHash } from "node:crypto";
import type { ReportLinks } from "../../model/links.js";
import type { Review } from "../../model/review.js";
import { plural } from "../../model/text.js";
import { changeText } from "../wording/figures.js";
import { packagesToShow } from "../wording/rank.js";
import { OVERLAYS, SIDEBAR, toolbar } from "./controls.js";
import { fileGroups } from "./file-groups.js";
import { createHunkStore } from "./hunk-store.js";
import { dataBlock, html, inlineAsset } from "./markup.js";
import { overview } from "./overview.js";
import { packageSection, type ShownPackage } from "./package-section.js";
import { DATA_ID, type PagePackage } from "./page-data.js";

const ICON = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16" fill="none" stroke="#2f81f7" stroke-width="1.6">' +
    '<circle cx="8" cy="8" r="6.6"/><path d="M8 2v12M2.8 5l10.4 6M2.8 11l10.4-6"/></svg>',
)}`;

const POLICY = [
  "default-src 'none'",
  `script-src ${hashSource(SCRIPT)}`,
  `style-src ${hashSource(STYLE)}`,
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
  "require-trusted-types-for 'script'",
].join("; ");

export interface Page {
  readonly html: string;
  /** The page also has this in a meta tag. A server sends it as a header, where it can add `frame-ancestors`. */
  readonly contentSecurityPolicy: string;
}

/** The whole review as one file that needs nothing else. Summaries are HTML; the script draws the files from data. */
export function renderPage(review: Review, { source }: Pick<ReportLinks, "source"> = {}): Page {
  const packages = shownPackages(review);
  const { embed, blocks } = createHunkStore();
  const data: PagePackage[] = [];
  const sections = packages.map((shown) => {
    data.push({ id: shown.id, groups: fileGroups(shown.pkg, embed) });
    return packageSection(shown, source);
  });
  const title = titleOf(review);
  const page = html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="${POLICY}" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="referrer" content="no-referrer" />
        <title>${title} · Wheelwatch</title>
        <link rel="icon" href="${ICON}" />
        ${inlineAsset("style", STYLE)}
      </head>
      <body class="${data.every(({ groups }) => groups.length === 0) && "no-files"}">
        ${toolbar(title)} ${SIDEBAR}
        <main id="main" tabindex="-1">
          <noscript><p class="note medium">The changed files and their lines need JavaScript.</p></noscript>
          ${overview(review, packages)} ${sections}
        </main>
        ${OVERLAYS} ${dataBlock(DATA_ID, data)} ${blocks} ${inlineAsset("script", SCRIPT)}
      </body>
    </html>`;
  return { html: `${page.source}\n`, contentSecurityPolicy: POLICY };
}

/** A lock file can update two versions of one package. The second gets the id `name~2`. */
function shownPackages(review: Review): ShownPackage[] {
  const seen = new Map<string, number>();
  const packages = packagesToShow(review);
  return packages.map((pkg) => {
    const count = (seen.get(pkg.name) ?? 0) + 1;
    seen.set(pkg.name, count);
    return { pkg, id: count === 1 ? pkg.name : `${pkg.name}~${count}`, alone: packages.length === 1 };
  });
}

function titleOf({ packages }: Review): string {
  const [only] = packages;
  if (!only || packages.length > 1) return plural(packages.length, "package");
  return `${only.name} ${changeText(only.from?.version ?? null, only.to?.version ?? null, (version) => version)}`;
}

function hashSource(source: string): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}
