import { expect, test } from "@jest/globals";
import { finding } from "../../../src/model/finding.js";
import { changesOf, packageOf } from "../../support/reviews.js";
import { focusedFile, inSight, numbered, pageOpener, PHONE, texts } from "./pages.js";

const SMALL = packageOf({
  ...changesOf([
    { path: "demo/a.py", old: "import os\nlimit = compute(10)\n", new: "import os\nlimit = compute(25)\n" },
    { path: "demo/b.py", new: "import os\nos.system('id')  # \u202eevil\n" },
    { path: "demo/sub/gone.py", old: "first = 1\nsecond = 2\n" },
  ]),
  findings: [finding("import-process", "high", "Starts a process in `demo/b.py`.", { path: "demo/b.py", line: 2 })],
});

const MANY = packageOf(
  changesOf(
    Array.from({ length: 2_000 }, (_, index) => ({
      path: `demo/part${index % 40}/module${index}.py`,
      new: numbered(30, (line) => `value_${index}_${line} = ${"'wraps' ".repeat(line % 7 === 0 ? 40 : 1)}`),
    })),
  ),
);

const open = pageOpener();

test("colours syntax, marks the changed words, and spells out what cannot be seen", async () => {
  const page = await open([SMALL]);
  expect(await texts(page, "mark")).toEqual(["10", "25"]);
  expect(await texts(page, ".hljs-keyword")).toEqual(["import", "import"]);
  expect(await texts(page, ".unseen")).toEqual(["\\u202e"]);
});

test("a finding links to its line, and stands under it", async () => {
  const page = await open([SMALL]);
  await page.locator(".finding a").click();
  expect(page.url()).toMatch(/#file=demo\/b\.py&new=2$/);
  expect(await texts(page, ".target .code")).toEqual(["os.system('id')  # \\u202eevil"]);
  expect(await texts(page, ".target + tr")).toEqual(["high Starts a process in demo/b.py."]);
});

test("a link to an old line opens the closed file", async () => {
  const page = await open([SMALL], "#file=demo/sub/gone.py&old=2");
  expect(await texts(page, ".target .code")).toEqual(["second = 2"]);
});

test.each([
  ["#file=demo/none.py", "not among the changed files"],
  ["#file=demo/a.py&new=99", "Line 99 is not among"],
])("%s says what it cannot show", async (fragment, message) => {
  const page = await open([SMALL], fragment);
  expect(await page.locator("#notice").textContent()).toContain(message);
});

test("a line's link names its package when there are several", async () => {
  const other = packageOf({ name: "other", ...changesOf([{ path: "demo/a.py", new: "theirs = 1\n" }]) });
  const page = await open([SMALL, other]);
  await page.locator("tr", { hasText: "theirs" }).locator("a").click();
  expect(page.url()).toMatch(/#file=demo\/a\.py&new=1&package=other$/);
  await page.reload();
  expect(await texts(page, ".target .code")).toEqual(["theirs = 1"]);
});

test("the keys move through files and changes, and can be turned off", async () => {
  const page = await open([SMALL]);
  const after = async (key: string) => page.keyboard.press(key).then(() => focusedFile(page));
  expect([await after("j"), await after("j"), await after("k")]).toEqual(["demo/b.py", "demo/a.py", "demo/b.py"]);
  await page.keyboard.press("x");
  expect(await page.locator(".file-body:visible").count()).toBe(1);
  await page.keyboard.press("n");
  expect(await texts(page, ".target .code")).toEqual(["limit = compute(10)"]);
  for (const key of ["/", "g", "o", "n", "Enter"]) await page.keyboard.press(key);
  expect(await focusedFile(page)).toBe("demo/sub/gone.py");

  await page.keyboard.press("?");
  await page.getByLabel("Single-key shortcuts").selectOption("off");
  await page.getByRole("button", { name: "Close" }).click();
  await page.keyboard.press("s");
  expect(await page.getByLabel("View").inputValue()).toBe("unified");
});

test("the view and the theme are remembered", async () => {
  const page = await open([SMALL]);
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await background()).toBe("rgb(255, 255, 255)");
  await page.getByLabel("View").selectOption("split");
  await page.getByLabel("Theme").selectOption("dark");
  await page.reload();
  expect(await background()).toBe("rgb(13, 17, 23)");
  expect(await texts(page, "tr:has(mark) .code")).toEqual(["limit = compute(10)", "limit = compute(25)"]);
  expect(await page.locator("tr:has(mark)").count()).toBe(1);
});

test("the filter matches paths, and else lines; a link lifts it", async () => {
  const page = await open([SMALL]);
  await page.getByLabel("Filter files").fill("COMPUTE");
  expect(await texts(page, "#matches")).toEqual(["1 of 2 lines, in 1 file"]);
  expect(await texts(page, ".file h4")).toEqual(["demo/a.py"]);
  await page.evaluate(() => (location.hash = "#file=demo/b.py"));
  await page.locator(".file:focus-within").waitFor();
  expect(await page.locator(".file").count()).toBe(3);
});

test("of 2,000 files, only those near a linked line are drawn, and the line stays in sight", async () => {
  const page = await open([MANY], "#file=demo/part33/module1513.py&new=29");
  expect((await texts(page, ".target .code"))[0]).toContain("value_1513_29");
  expect(await inSight(page, ".target")).toBe(true);
  expect(await page.locator("tr").count()).toBeLessThan(500);
  expect(await texts(page, "#tree [aria-current] .name")).toEqual(["module1513.py"]);
});

test("of a folder with thousands of files, the tree draws one part", async () => {
  const edits = Array.from({ length: 3_000 }, (_, index) => ({ path: `demo/f${1_000 + index}.py`, new: "x\n" }));
  const page = await open([packageOf(changesOf(edits))], "#file=demo/f3210.py");
  expect(await texts(page, "#tree [aria-current] .name")).toEqual(["f3210.py"]);
  expect(await page.locator("#tree a").count()).toBe(500);
});

test("scrolling up through undrawn files moves the page by just what was scrolled", async () => {
  const page = await open([MANY], "#file=demo/part33/module1513.py&new=29");
  const moves = await page.locator(".target").evaluate(async (row: Element) => {
    const start = row.getBoundingClientRect().top;
    for (let step = 0; step < 20; step++) {
      scrollBy(0, -400);
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    }
    return row.getBoundingClientRect().top - start;
  });
  expect(Math.abs(moves - 8_000)).toBeLessThan(10);
});

test("a long file is drawn in parts, and a long line around its change", async () => {
  const wide = (middle: string) => `${"a,".repeat(500_000)}${middle}${",z".repeat(500_000)}\n`;
  const edits = [
    { path: "demo/long.py", new: numbered(50_000, (line) => `x${line} = 0`) },
    { path: "demo/wide.py", old: wide("BEFORE"), new: wide("NOW") },
  ];
  const page = await open([packageOf(changesOf(edits))], "#file=demo/long.py&new=43210");
  expect(await texts(page, ".target .code")).toEqual(["x43210 = 0"]);
  expect(await inSight(page, ".target")).toBe(true);
  expect(await page.locator("tr").count()).toBeLessThan(1_500);

  await page.locator("#tree a", { hasText: "wide.py" }).click();
  expect(await texts(page, "mark")).toEqual(["BEFORE", "NOW"]);
  const line = page.locator(".code.added:has(mark)");
  expect((await line.textContent()).length).toBeLessThan(1_100);
  await line.getByRole("button").last().click();
  expect((await line.textContent()).length).toBeGreaterThan(50_000);
});

test("on a phone nothing scrolls sideways, and the tree is a drawer", async () => {
  const page = await open([SMALL, { ...MANY, name: "a-rather-long-name".repeat(4) }], "", PHONE);
  const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - 360);
  expect(await overflow()).toBe(0);
  expect(await page.locator("#tree").isVisible()).toBe(false);
  await page.getByRole("button", { name: "Files", exact: true }).tap();
  await page.getByLabel("Filter files").fill("module1999");
  await page.locator("#tree a:visible").tap();
  expect(await page.locator("#tree").isVisible()).toBe(false);
  expect(await inSight(page, ".file > header")).toBe(true);
  expect(await overflow()).toBe(0);
});
