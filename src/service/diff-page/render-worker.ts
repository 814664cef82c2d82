import { gzipSync } from "node:zlib";
import type { Review } from "../../model/review.js";
import { renderPage } from "../../report/html/page.js";

export interface PackedPage {
  readonly gzip: Uint8Array;
  readonly contentSecurityPolicy: string;
}

export default function packPage(review: Review): PackedPage {
  const { html, contentSecurityPolicy } = renderPage(review);
  return { gzip: gzipSync(html), contentSecurityPolicy };
}
