import type { FilePatch, Hunk } from "../../model/files.js";
import { dataBlock, type Markup } from "./markup.js";
import type { PageFile } from "./page-data.js";

/** These limits keep the page small enough for a browser. A file that exceeds one is listed without its lines. */
const LIMITS = {
  pageCharacters: 96_000_000,
  fileCharacters: 16_000_000,
  fileLines: 500_000,
  contextCharacters: 32_000_000,
};
/** Browsers cap the height of a page, so the files after this many lines start closed. */
const OPEN_LINES = 300_000;

/** Embeds a patch's lines in the page and returns their ids. A file with at most `opensUpTo` lines starts open. */
export type Embed = (
  patch: FilePatch | undefined,
  opensUpTo: number,
) => Pick<PageFile, "content" | "hunksId" | "contextId" | "contextOmitted" | "lines" | "folded">;

/** Gives each file's hunks an element of their own, so that opening the page parses none of them. */
export function createHunkStore(): { readonly embed: Embed; readonly blocks: readonly Markup[] } {
  const blocks: Markup[] = [];
  const remaining = { characters: LIMITS.pageCharacters, openLines: OPEN_LINES, context: LIMITS.contextCharacters };

  function embedContext(patch: FilePatch): Pick<PageFile, "contextId" | "contextOmitted"> {
    const characters = patch.context?.reduce((sum, lines) => sum + lines.length, 0) ?? Infinity;
    if (patch.oldPath === null || patch.newPath === null || characters === 0) return {};
    if (characters > remaining.context) return { contextOmitted: true };
    const contextId = `context-${blocks.length}`;
    blocks.push(dataBlock(contextId, patch.context));
    remaining.context -= characters;
    return { contextId };
  }

  const embed: Embed = (patch, opensUpTo) => {
    const { content = "unread", hunks = [] } = patch ?? {};
    if (!patch || hunks.length === 0) return { content, lines: 0, folded: opensUpTo < 0 };
    const characters = hunks.reduce((sum, { body }) => sum + body.length, 0);
    const lines = hunks.reduce((sum, hunk) => sum + countLines(hunk), 0);
    if (characters > Math.min(remaining.characters, LIMITS.fileCharacters) || lines > LIMITS.fileLines) {
      return { content: "omitted", lines: 0, folded: false };
    }
    const hunksId = `hunks-${blocks.length}`;
    const block = dataBlock(hunksId, hunks);
    const folded = lines > Math.min(opensUpTo, remaining.openLines);
    blocks.push(block);
    remaining.characters -= block.source.length;
    remaining.openLines -= folded ? 0 : lines;
    return { content, hunksId, ...embedContext(patch), lines, folded };
  };
  return { embed, blocks };
}

function countLines({ body }: Hunk): number {
  let count = 0;
  for (let at = body.indexOf("\n"); at !== -1; at = body.indexOf("\n", at + 1)) if (body[at + 1] !== "\\") count++;
  return count;
}
