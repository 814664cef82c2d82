import { compareApi } from "../../src/compare/api/compare-api.js";
import { Release } from "../../src/compare/release.js";
import { createSources } from "../../src/compare/sources.js";
import { searchRepository } from "../../src/usage/search-repository.js";
import { type Files, filesOf, parser } from "../compare/api/support.js";
import { updateOf } from "../support/update.js";
import { buildWheel } from "../support/archives.js";

/** From release 1.0 to 2.0. A lone text is the whole of the package `demo`. */
export async function updated(old: string | Files, next: string | Files, name = "demo") {
  const wheel = (side: string | Files, version: string) => buildWheel({ name, version, files: filesOf(side) });
  const update = await updateOf(wheel(old, "1.0"), wheel(next, "2.0"));
  const sources = createSources(parser);
  const { changes } = compareApi(update, sources);
  return { old: new Release(update.old!, sources), new: new Release(update.new, sources), changes };
}

/** A lone text is `main.py`. */
export const repositoryOf = (source: string | Files): Files =>
  typeof source === "string" ? { "main.py": source } : source;

export function search(source: string | Files, updates: Awaited<ReturnType<typeof updated>>[], more = {}) {
  const files = Object.entries(repositoryOf(source)).map(([path, text]) => ({ path, bytes: Buffer.from(text) }));
  return searchRepository(files, { updates, parser, ...more });
}

/** The lines that end in a mark, as `path:line`. */
export function marked(source: string | Files, mark: string): Set<string> {
  return new Set(
    Object.entries(repositoryOf(source)).flatMap(([path, text]) => {
      return text.split("\n").flatMap((line, index) => (line.endsWith(mark) ? `${path}:${index + 1}` : []));
    }),
  );
}

export const linesOf = (uses: readonly { file: string; line: number }[]) =>
  new Set(uses.map(({ file, line }) => `${file}:${line}`));
