import type { FilePatch, Hunk } from "../../model/files.js";
import { dataBlock, type Markup } from "./markup.js";
import type { PageFile } from "./page-data.js";

/** What a browser can still open. A file past one of these is listed, without its lines. */
const ROOM = {
  pageCharacters: 96_000_000,
  fileCharacters: 16_000_000,
  fileLines: 500_000,
  contextCharacters: 32_000_000,
};
/** Browsers cap the height of a page, so the files after this many lines start closed. */
const OPEN_LINES = 300_000;

/** Puts a patch's lines into the page, and says where. The file starts open if it has at most `opensUpTo` of them. */
export type Embed = (
  patch: FilePatch | undefined,
  opensUpTo: number,
) => Pick<PageFile, "content" | "hunksId" | "contextId" | "contextOmitted" | "lines" | "folded">;

/** Gives each file's hunks an element of their own, so that opening the page parses none of them. */
export function createHunkStore(): { readonly embed: Embed; readonly blocks: readonly Markup[] } {
  const blocks: Markup[] = [];
  const spare = { characters: ROOM.pageCharacters, openLines: OPEN_LINES, context: ROOM.contextCharacters };

  function embedContext(patch: FilePatch): Pick<PageFile, "contextId" | "contextOmitted"> {
    const characters = patch.context?.reduce((sum, lines) => sum + lines.length, 0) ?? Infinity;
    if (patch.oldPath === null || patch.newPath === null || characters === 0) return {};
    if (characters > spare.context) return { contextOmitted: true };
    const contextId = `context-${blocks.length}`;
    blocks.push(dataBlock(contextId, patch.context));
    spare.context -= characters;
    return { contextId };
  }

  const embed: Embed = (patch, opensUpTo) => {
    const { content = "unread", hunks = [] } = patch ?? {};
    if (!patch || hunks.length === 0) return { content, lines: 0, folded: opensUpTo < 0 };
    const characters = hunks.reduce((sum, { body }) => sum + body.length, 0);
    const lines = hunks.reduce((sum, hunk) => sum + countLines(hunk), 0);
    if (characters > Math.min(spare.characters, ROOM.fileCharacters) || lines > ROOM.fileLines) {
      return { content: "omitted", lines: 0, folded: false };
    }
    const hunksId = `hunks-${blocks.length}`;
    const block = dataBlock(hunksId, hunks);
    const folded = lines > Math.min(opensUpTo, spare.openLines);
    blocks.push(block);
    spare.characters -= block.source.length;
    spare.openLines -= folded ? 0 : lines;
    return { content, hunksId, ...embedContext(patch), lines, folded };
  };
  return { embed, blocks };
}

function countLines({ body }: Hunk): number {
  let count = 0;
  for (let at = body.indexOf("\n"); at !== -1; at = body.indexOf("\n", at + 1)) if (body[at + 1] !== "\\") count++;
  return count;
}
