// A 30-package review, with a warm cache against a cold one.
import { checkoutOf } from "../../test/support/checkout.js";
import { startIndex } from "../../test/support/index-server.js";
import { scratchFolder } from "../../test/support/sandbox.js";
import { ours, ratioRow, sideBySide, timed } from "./measure.js";

/** The files of a repository that pins one side of the updates, and imports each package. */
export function repositoryOf(updates, side) {
  return {
    "requirements.txt": updates.map((update) => `${update.name}==${update[side].version}\n`).join(""),
    "app.py": updates.map(({ name }) => `import ${name.replaceAll("-", "_")}\n`).join(""),
  };
}

export const filesOf = (updates) => updates.flatMap((update) => [update.old, update.new]).map(({ path }) => ({ path }));

export async function* review({ runs, wheels }) {
  const updates = wheels.updates(30);
  const index = await startIndex({ files: filesOf(updates) });
  const { root } = checkoutOf(repositoryOf(updates, "old"), repositoryOf(updates, "new"));
  const outputs = new Set();

  async function reviewWith(dataFolder, format = "markdown") {
    const env = { WHEELWATCH_INDEX_URL: index.url, WHEELWATCH_OSV_URL: index.osvUrl, WHEELWATCH_DATA_DIR: dataFolder };
    const result = await timed(ours("review", "--python", "3.10", "--format", format), { cwd: root, env });
    if (format === "markdown") outputs.add(result.output());
    return result;
  }

  try {
    let cache;
    const cold = (format) => () => reviewWith((cache = scratchFolder()), format);
    const warm = (format) => () => reviewWith(cache, format);
    const [first, again, json, html, , afterJson] = await sideBySide(runs, [
      cold("markdown"),
      warm("markdown"),
      warm("json"),
      warm("html"),
      cold("json"),
      warm("markdown"),
    ]);
    if (outputs.size !== 1) throw new Error("the cached and the uncached review differ");
    const row = (work, ms) => ratioRow(work, "Markdown, cold", [ms, first], 0.1);
    yield row("30-package review, Markdown again", again);
    yield row("the same, JSON after Markdown", json);
    yield row("the same, the page after Markdown", html);
    yield row("the same, Markdown after JSON", afterJson);
  } finally {
    await index.close();
  }
}
