import type { Hunk } from "../../model/files.js";
import type { Embed } from "./file-groups.js";
import { dataBlock, type Markup } from "./markup.js";

/** What a browser can still open. A file past one of these is listed, without its lines. */
const ROOM = { pageCharacters: 96_000_000, fileCharacters: 16_000_000, fileLines: 500_000 };

export interface HunkStore {
  readonly embed: Embed;
  readonly blocks: readonly Markup[];
}

/** Gives each file's hunks an element of their own, so that opening the page parses none of them. */
export function createHunkStore(): HunkStore {
  const blocks: Markup[] = [];
  let spare = ROOM.pageCharacters;
  const embed: Embed = ({ content, hunks }) => {
    if (hunks.length === 0) return { content, lines: 0 };
    const characters = hunks.reduce((sum, { body }) => sum + body.length, 0);
    const lines = hunks.reduce((sum, hunk) => sum + countLines(hunk), 0);
    if (characters > Math.min(spare, ROOM.fileCharacters) || lines > ROOM.fileLines)
      return { content: "omitted", lines: 0 };
    const hunksId = `hunks-${blocks.length}`;
    const block = dataBlock(hunksId, hunks);
    blocks.push(block);
    spare -= block.source.length;
    return { content, hunksId, lines };
  };
  return { embed, blocks };
}

function countLines({ body }: Hunk): number {
  let count = 0;
  for (let at = body.indexOf("\n"); at !== -1; at = body.indexOf("\n", at + 1)) if (body[at + 1] !== "\\") count++;
  return count;
}
