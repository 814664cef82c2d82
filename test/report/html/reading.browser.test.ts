// The jobs of a reviewer: follow a break, see more of a file, search, move about, and come back.
import { describe, expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { linesAround } from "../../../src/compare/files/context.js";
import { diffTexts } from "../../../src/compare/files/hunks.js";
import { searchBudget } from "../../../src/compare/files/search.js";
import { finding } from "../../../src/model/finding.js";
import { quoteSome } from "../../../src/model/text.js";
import { changesOf, type Edit, packageOf } from "../../support/reviews.js";
import { focusedFile, inSight, numbered, pageOpener, PHONE, settled, texts } from "./pages.js";

const open = pageOpener();

/** With the unchanged lines, as the page gets them. */
function withContext(edits: Edit[]) {
  const changes = changesOf(edits);
  const patches = changes.patches.map((patch, index) => {
    const [old, next] = [edits[index]!.old ?? "", edits[index]!.new ?? ""];
    const diff = diffTexts(old, next, searchBudget());
    return { ...patch, ...diff, context: linesAround(diff.hunks, old) };
  });
  return { ...changes, patches };
}

const core = (edits: Record<number, string>) => numbered(300, (line) => edits[line] ?? `core_${line} = ${line}`);
const long = (name: string) => ({
  path: `demo/${name}.py`,
  new: numbered(
    400,
    (line) => `${name}_${line} = ${"'wraps' ".repeat(line % 5 === 0 ? 30 : 1)}${line % 190 === 0 ? "Needle" : ""}`,
  ),
});
const NAMES = ["one.py", "two.py", "three.py", "four.py", "five.py"];
const use = { kind: "removed", name: "demo.gone", file: "app.py", line: 3 } as const;

const DEMO = packageOf({
  ...withContext([
    {
      path: "demo/_core.py",
      old: core({ 100: "def gone(): ...", 200: "def unused(): ..." }),
      new: core({ 250: "def aged(): ..." }),
    },
    long("alpha"),
    long("beta"),
  ]),
  api: [
    { kind: "removed", name: "demo.gone", path: "demo/_core.py", line: 100 },
    { kind: "removed", name: "demo.unused", path: "demo/_core.py", line: 200 },
  ],
  impact: [{ ...use, definition: { path: "demo/_core.py", line: 100 }, advice: "Use the new one.", fixable: true }],
  edits: [{ file: "app.py", line: 3, before: ["demo.gone()"], after: ["demo.fresh()"] }],
  deprecated: [
    { name: "demo.aged", definition: { path: "demo/_core.py", line: 250 }, uses: [{ file: "app.py", line: 9 }] },
  ],
  dependents: [
    { name: "plugin", version: "0.6", uses: [{ ...use, file: "plugin/a.py", when: "import", reached: true }] },
  ],
  search: { files: 1, importers: 1, modules: ["demo"] },
  source: { status: "same", repository: "acme/demo", ref: "v1.1", url: "https://ours.example/tree", differing: [] },
  releaseNotes: [{ version: "1.1", text: "- Removes `gone`.", url: "https://ours.example/notes" }],
  metadata: [{ field: "Requires-Python", from: ">=3.8", to: ">=3.10" }],
  findings: [
    finding("breaks-usage", "high", "Breaks."),
    finding("breaks-dependent", "high", "Breaks."),
    finding("new-executable", "medium", `Adds ${quoteSome(NAMES)}.`, { names: NAMES }),
  ],
});
const OTHER = packageOf({ name: "other", ...changesOf([long("gamma")]) });

const filter = (page: any) => page.getByLabel("Filter files");
const shownLines = (page: any) => page.locator(".file:has-text('_core.py') [data-new]").count();

test.each([
  ["demo.gone", "def gone(): ..."],
  ["demo.unused", "def unused(): ..."],
  ["demo.aged", "def aged(): ..."],
])("%s links to its line", async (name, line) => {
  const page = await open([DEMO, OTHER]);
  await page.getByRole("link", { name, exact: true }).first().click();
  expect([await texts(page, ".target .code"), await inSight(page, ".target")]).toEqual([[line], true]);
});

test("the summary tells advice, edits, dependents, source and release notes", async () => {
  const page = await open([DEMO]);
  const summary = (await page.locator(".package .summary").innerText()).replaceAll(/\s+/g, " ");
  for (const words of [
    "The package says: “Use the new one.”",
    "-demo.gone() +demo.fresh()",
    "plugin 0.6 fails on import",
    "Every file is in acme/demo@v1.1.",
    "Removes gone.",
  ]) {
    expect(summary).toContain(words);
  }
});

test("'and 2 more' opens", async () => {
  const page = await open([DEMO]);
  await page.getByRole("button", { name: "and 2 more" }).click();
  expect(await page.locator(".finding", { hasText: "one.py" }).innerText()).toContain("three.py, four.py and five.py.");
});

describe("context", () => {
  test("grows down, up and to the whole file, with the right numbers", async () => {
    const page = await open([DEMO], "#file=demo/_core.py");
    const before = await shownLines(page);
    await page.getByRole("button", { name: "Show the next 20 lines" }).first().click();
    await page.getByRole("button", { name: "Show the previous 20 lines" }).first().click();
    expect(await shownLines(page)).toBe(before + 40);
    expect(await texts(page, "tr:is(:has([data-new='77']), :has([data-new='123'])) .code:has-text('core_')")).toEqual([
      "core_77 = 77",
      "core_123 = 123",
    ]);
    await page.getByRole("button", { name: "Whole file" }).click();
    await expect(page.locator(".file:has-text('_core.py') .hunk").count()).resolves.toBe(0);
    await page.locator("#tree a", { hasText: "alpha" }).click();
    await page.locator(".file:has-text('_core.py') [data-new='300']").waitFor();
  });

  test("opens for a link to an unchanged line", async () => {
    const page = await open([DEMO], "#file=demo/_core.py&new=150");
    expect(await texts(page, ".target .code")).toEqual(["core_150 = 150"]);
  });

  test("that the page does not hold is said to be missing", async () => {
    const page = await open([packageOf(changesOf([{ path: "a.py", old: core({}), new: core({ 9: "x" }) }]))]);
    expect(await texts(page, ".remark")).toEqual(["This page does not hold the file's other lines."]);
  });
});

describe("the search", () => {
  test("marks, counts and steps through lines, with each in sight", async () => {
    const page = await open([DEMO]);
    const current = async () => [
      await page.locator("#matches").textContent(),
      (await texts(page, ".target .code"))[0].split(" ")[0],
      await texts(page, ".target .hit"),
      await inSight(page, ".target"),
    ];
    await filter(page).fill("needle");
    expect(await current()).toEqual(["1 of 4 lines, in 2 files", "alpha_190", ["Needle"], true]);
    await filter(page).press("Enter");
    await page.getByLabel("Next line found").click();
    expect(await current()).toEqual(["3 of 4 lines, in 2 files", "beta_190", ["Needle"], true]);
    for (const key of "ppp") await page.keyboard.press(key);
    expect(await current()).toEqual(["4 of 4 lines, in 2 files", "beta_380", ["Needle"], true]);
  });

  test("finds a break by its listed name", async () => {
    const page = await open([DEMO], "#search=demo.unused");
    expect([await texts(page, ".target .code"), await texts(page, ".hit")]).toEqual([
      ["def unused(): ..."],
      ["unused"],
    ]);
  });

  test("opens the first of hundreds of files on Enter, or the one with that very name", async () => {
    const edits = Array.from({ length: 300 }, (_, index) => ({ path: `demo/locale/l${100 + index}/a.po`, new: "x\n" }));
    const page = await open([
      packageOf(changesOf([long("code"), ...edits, { path: "demo/locale/z/ba.po", new: "x\n" }])),
    ]);
    for (const [query, path] of [
      [".po", "demo/locale/l100/a.po"],
      ["ba.po", "demo/locale/z/ba.po"],
    ]) {
      await filter(page).fill(query);
      await filter(page).press("Enter");
      expect(await focusedFile(page)).toBe(path);
    }
  });

  test("counts the files that the summary counts", async () => {
    const record = changesOf([{ path: "demo-1.1.dist-info/RECORD", old: "a\n", new: "b\n" }]).patches;
    const page = await open([{ ...DEMO, patches: [...DEMO.patches, ...record] }, OTHER], "#filter=demo");
    expect(await texts(page, "#matches")).toEqual(["4 of 4 files, and 1 not counted"]);
    expect(await texts(page, "#tree .release .muted")).toEqual(["3", "1"]);
  });
});

test("] and [ move between packages, and j and k stop at summaries", async () => {
  const page = await open([DEMO, OTHER]);
  const stops = [];
  for (const key of "]][jjjjjk") {
    await page.keyboard.press(key);
    stops.push(await page.evaluate(() => document.activeElement!.id || document.activeElement!.ariaLabel));
  }
  const [demo, other] = ["package=demo", "package=other"];
  expect(stops).toEqual([
    demo,
    other,
    demo,
    "demo/_core.py",
    "demo/alpha.py",
    "demo/beta.py",
    other,
    "demo/gamma.py",
    other,
  ]);
});

test("a link to a package that is not there says so", async () => {
  const page = await open([DEMO], "#package=nope");
  expect(await texts(page, "#notice")).toEqual(["The package in this link is not in this page."]);
});

describe("the reader's place survives", () => {
  /** Scrolls by hand, so that the address does not name the place. */
  async function reading(options = {}) {
    const page = await open([DEMO, OTHER], "#file=demo/beta.py&new=20", options);
    await page.evaluate(() => scrollBy(0, 2_500));
    await settled(page);
    const line = await page.evaluate(
      () =>
        document
          .elementFromPoint(innerWidth - 60, 190)!
          .closest("tr")!
          .querySelector<HTMLElement>("[data-new]")!.dataset.new,
    );
    expect(Number(line)).toBeGreaterThan(35);
    return { page, isThere: () => inSight(page, `.file:has(h4:has-text("beta.py")) [data-new="${line}"]`) };
  }

  test.each<[string, (page: any) => Promise<unknown>]>([
    ["a reload", (page) => page.reload()],
    ["hiding the tree", (page) => page.keyboard.press("b")],
    ["the split view", (page) => page.keyboard.press("s")],
    [
      "Back",
      async (page) => {
        await page.locator("#tree a", { hasText: "gamma" }).click();
        await page.goBack();
      },
    ],
    [
      "clearing the filter",
      async (page) => {
        await filter(page).pressSequentially("gamma");
        await page.getByLabel("Clear the filter").click();
      },
    ],
  ])("%s", async (_, act) => {
    const { page, isThere } = await reading();
    await act(page);
    expect(await isThere()).toBe(true);
  });

  test("turning a phone", async () => {
    const { page, isThere } = await reading(PHONE);
    await page.setViewportSize({ width: 720, height: 360 });
    expect(await isThere()).toBe(true);
  });

  test("in the filter, which the address holds", async () => {
    const page = await open([DEMO]);
    await filter(page).fill("beta");
    expect(await page.evaluate(() => location.hash)).toBe("#filter=beta");
    await page.reload();
    expect([await filter(page).inputValue(), await texts(page, ".file h4")]).toEqual(["beta", ["demo/beta.py"]]);
    await page.goBack();
    await page.locator(".package .summary").waitFor();
    expect(await filter(page).inputValue()).toBe("");
  });
});

test("on a phone, every control is 44 px each way", async () => {
  const page = await open([DEMO, OTHER], "", PHONE);
  const small = () =>
    page
      .locator("button, select, summary, #filter, .search label, #tree a, .updates a, .file h4 a")
      .evaluateAll((all: HTMLElement[]) => {
        // Words within a sentence keep the height of their line.
        const controls = all.filter((each) => each.checkVisibility() && !each.matches(".shortened"));
        const isSmall = (each: Element) =>
          Math.min(each.getBoundingClientRect().width, each.getBoundingClientRect().height) < 43.5;
        return controls.filter(isSmall).map((each) => each.outerHTML.slice(0, 80));
      });
  expect(await small()).toEqual([]);
  await page.getByRole("button", { name: "Files", exact: true }).tap();
  await filter(page).fill("core_98");
  expect(await small()).toEqual([]);
});

test.each(["light", "dark"])("axe finds nothing in the %s theme", async (colorScheme) => {
  const short = packageOf({
    name: "other",
    ...changesOf([{ path: "other/a.py", old: "import os  # one\nx = 'a'\n", new: "import re  # two\nx = 'b'\n" }]),
  });
  const page = await open([{ ...DEMO, files: DEMO.files.slice(0, 1), patches: DEMO.patches.slice(0, 1) }, short], "", {
    colorScheme,
  });
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  const violations = async () => {
    const { violations: found } = await page.evaluate(() => (window as any).axe.run({ preload: false }));
    return found.flatMap(({ id, nodes }: any) => nodes.map(({ html }: any) => `${id}: ${html.slice(0, 120)}`));
  };
  expect(await violations()).toEqual([]);
  await page.getByLabel("View").selectOption("split");
  await filter(page).fill("import");
  expect(await violations()).toEqual([]);
  await page.getByLabel("Keyboard shortcuts").first().click();
  expect(await violations()).toEqual([]);
});
