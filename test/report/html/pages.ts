// Opens rendered pages in a browser, and asks what a reader would see. Any fault in a page fails its test.
import { afterAll, afterEach, beforeAll } from "@jest/globals";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { renderPage } from "../../../src/report/html/page.js";
import { launchChromium, openPage } from "../../support/chromium.js";
import { reviewOf } from "../../support/reviews.js";
import { scratchFolder } from "../../support/sandbox.js";

export const PHONE = { viewport: { width: 360, height: 720 }, isMobile: true, hasTouch: true };

export const numbered = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, index) => `${line(index + 1)}\n`).join("");

/** Call once in a test file. */
export function pageOpener() {
  let browser: any;
  let opened: any;
  beforeAll(async () => void (browser = await launchChromium()));
  afterAll(() => browser.close());
  afterEach(async () => {
    await opened.page.context().close();
    if (opened.faults.length > 0) throw new Error(opened.faults.join("\n"));
  });
  return async (packages: any[], fragment = "", options = {}) => {
    const path = join(scratchFolder(), "page.html");
    writeFileSync(path, renderPage(reviewOf(packages)).html);
    opened = await openPage(browser, pathToFileURL(path).href + fragment, options);
    return opened.page;
  };
}

export const texts = (page: any, selector: string) => page.locator(selector).allTextContents();
export const focusedFile = (page: any) => page.locator(".file:focus-within h4").textContent();

export const settled = (page: any) =>
  page.evaluate(async () => {
    for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
  });

export async function inSight(page: any, selector: string) {
  await settled(page);
  return page.locator(selector).evaluate((element: Element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return top >= 48 && bottom <= innerHeight;
  });
}
