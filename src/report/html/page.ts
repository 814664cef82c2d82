import type { PackageReview, Review } from "../../model/review.js";
import { html, type Markup } from "./markup.js";

export interface Page {
  readonly html: string;
  readonly contentSecurityPolicy: string;
}

/** The whole review as one file that needs nothing else. */
export function renderPage(review: Review): Page {
  const contentSecurityPolicy = "default-src 'none'; base-uri 'none'; form-action 'none'";
  const page = html`<!doctype html>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="${contentSecurityPolicy}" />
    <title>Wheelwatch</title>
    ${review.packages.map(packageSection)}`;
  return { html: page.source, contentSecurityPolicy };
}

function packageSection({ name, from, to, findings, notChecked, patches }: PackageReview): Markup {
  return html`<h1>${name} ${from?.version} → ${to?.version}</h1>
    ${findings.map(({ message }) => html`<p>${message}</p>`)}
    ${notChecked.map(({ what, why }) => html`<p>Not checked: ${what}: ${why}.</p>`)}
    ${patches.map(
      ({ oldPath, newPath, hunks }) =>
        html`<h2>${newPath ?? oldPath}</h2>
          ${hunks.map(({ body }) => html`<pre>${body}</pre>`)}`,
    )}`;
}
