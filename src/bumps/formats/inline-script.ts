import type { Format } from "../dependency.js";
import { tableAt, textAt } from "../documents/fields.js";
import { lineFinder, linesOf } from "../documents/lines.js";
import { parseToml } from "../documents/toml.js";
import { indexPolicy } from "./pyproject-indexes.js";
import { UV_LISTS, withUvSources } from "./pyproject-uv.js";
import { readLists, withPathPrefix } from "./toml-lists.js";

export const SCRIPT_HEADER = /^# \/\/\/ script[ \t]*$/m;

const LISTS = [{ path: "dependencies" }, ...withPathPrefix("tool.uv", UV_LISTS)];

/**
 * Reads the `# /// script` comment of PEP 723. Any Python file may have one, so this format is found by content, not by
 * name.
 */
export const inlineScript: Format = {
  kind: "manifest",
  matches: () => false,
  async parse(text) {
    const toml = metadataIn(text);
    const document = await parseToml(toml);
    const tool = tableAt(document, "tool");
    const dependencies = withUvSources(readLists(document, LISTS, lineFinder(toml)), tableAt(tool, "uv"));
    return { dependencies, policy: indexPolicy(tool, dependencies), python: textAt(document, "requires-python") };
  },
};

/**
 * Returns the TOML of the first script block, padded with empty lines to keep its line numbers. A block ends at the
 * last `# ///` among its consecutive comment lines. An unclosed block is an ordinary comment.
 */
function metadataIn(text: string): string {
  let block: { start: number; lines: string[] } | null = null;
  for (const { number, text: line } of linesOf(`${text}\n\n`)) {
    if (block === null) {
      if (SCRIPT_HEADER.test(line)) block = { start: number, lines: [] };
    } else if (/^#(?:\s|$)/.test(line)) {
      block.lines.push(line.slice(2).trimEnd());
    } else {
      const end = block.lines.lastIndexOf("///");
      if (end !== -1) return "\n".repeat(block.start) + block.lines.slice(0, end).join("\n");
      block = null;
    }
  }
  return "";
}
