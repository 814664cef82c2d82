import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { pageFragment } from "../../src/model/links.js";
import { buildWheel } from "../support/archives.js";
import { launchChromium, openPage } from "../support/chromium.js";
import { scratchFolder } from "../support/sandbox.js";
import { freePort, startStack } from "../support/service.js";

const MARKUP_NAME = 'demo/<img src=x onerror=alert(1)>"&amp;.py';
const MARKUP_LINE = `page = '</script><script>alert(2)</script><!-- <img src="http://127.0.0.1:9/x">'`;
const SETTINGS = Array.from({ length: 300 }, (_, index) => `setting_${index + 1} = ${index}\n`).join("");

const WHEELS = [
  buildWheel({ version: "1.0", files: { "demo/__init__.py": "limit = 1\n" } }),
  buildWheel({
    version: "1.1",
    files: {
      "demo/__init__.py": "import os\nlimit = 2\nos.system('id')\n",
      "demo/settings.py": SETTINGS,
      [MARKUP_NAME]: `${MARKUP_LINE}\n`,
    },
  }),
];

let browser: any;
let stack: any;
/** The addresses in the posted comment, by the text of their links. */
let links: Map<string, string>;

beforeAll(async () => {
  const port = String(await freePort());
  browser = await launchChromium();
  stack = await startStack({ files: WHEELS, env: { PORT: port, WHEELWATCH_PUBLIC_URL: `http://127.0.0.1:${port}` } });
  const repository = stack.github.createRepository("acme/shop", { "requirements.txt": "demo==1.0\n" });
  const pull = repository.openPull({ "requirements.txt": "demo==1.1\n" });
  await stack.send(pull.event("opened"));

  const options = { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] };
  const comment = await browser.newPage();
  await comment.setContent(micromark(pull.comments[0].body, options));
  links = new Map(await comment.locator("a").evaluateAll((all: any[]) => all.map((a) => [a.textContent, a.href])));
});

afterAll(() => Promise.all([browser?.close(), stack?.close()]));

test("the comment's link opens the page, where a reader filters and jumps to a line", async () => {
  const { page, faults } = await openPage(browser, links.get("full diff"));
  expect(await page.title()).toBe("demo 1.0 → 1.1 · Wheelwatch");
  expect(await page.locator("h1").textContent()).toBe("This update starts a process at import");

  await page.getByLabel("Filter files").fill("settings");
  expect(await page.locator(".file h4").allTextContents()).toEqual(["demo/settings.py"]);
  await page.getByRole("link", { name: "new line 200", exact: true }).click();
  expect(page.url()).toBe(`${links.get("full diff")}#file=demo/settings.py&new=200&filter=settings`);

  await page.reload();
  const line = page.locator(".target .code");
  expect(await line.textContent()).toBe("setting_200 = 199");
  expect(Math.abs((await line.boundingBox()).y - 400)).toBeLessThan(100);
  expect(faults).toEqual([]);
});

test("a finding's link opens its line", async () => {
  const { page, faults } = await openPage(browser, links.get("demo/__init__.py:3"));
  expect(await page.locator(".target .code").textContent()).toBe("os.system('id')");
  expect(faults).toEqual([]);
});

test("markup in a file's name and source stays text", async () => {
  const { page, faults } = await openPage(browser, links.get("full diff") + pageFragment(MARKUP_NAME));
  for (const view of ["unified", "split"]) {
    await page.getByLabel("View").selectOption(view);
    const card = page.locator(".file", { hasText: MARKUP_NAME });
    expect(await card.locator("h4").textContent()).toBe(MARKUP_NAME);
    expect(await card.locator(".code").allTextContents()).toEqual([MARKUP_LINE]);
  }
  expect(await page.locator("#tree .name").allTextContents()).toContain(MARKUP_NAME.slice("demo/".length));
  expect(await page.locator("img, script:not([type])").count()).toBe(1);
  expect(faults).toEqual([]);
});

test("the policy is in force: it stops a request that the page did not make", async () => {
  const { page, faults } = await openPage(browser, links.get("full diff"));
  const fetched = page.evaluate(() => fetch("/healthz"));
  await expect(fetched).rejects.toThrow("Failed to fetch");
  expect(faults.join("\n")).toContain("Content Security Policy");
});

test("a link survives a restart with an emptied cache", async () => {
  await stack.server.stop();
  await stack.serve({ WHEELWATCH_DATA_DIR: scratchFolder() });
  stack.index.requests.length = 0;

  const { page, faults } = await openPage(browser, links.get("demo/__init__.py:3"));
  expect(await page.locator(".target .code").textContent()).toBe("os.system('id')");
  expect(stack.index.requests.filter(({ path }: any) => path.endsWith(".whl"))).toHaveLength(2);
  expect(faults).toEqual([]);
});
