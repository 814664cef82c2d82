import { messageOf } from "../../model/errors.js";
import { badFile, isTable, type Table } from "./fields.js";
import { lineAt } from "./lines.js";
import { checkStructure } from "./structure.js";

export function parseJson(text: string): Table {
  checkStructure(text);
  const document = parse(text);
  if (!isTable(document)) throw badFile("it is not a JSON object", 1);
  return document;
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The engine's message is not passed on: it quotes the file, credentials and all.
    const offset = faultOffset(text, messageOf(error));
    const end = text.trimEnd().length;
    if (offset >= end) throw badFile("it ends in the middle of its JSON", lineAt(text, end));
    throw badFile("it is not valid JSON", lineAt(text, offset));
  }
}

/** V8 gives a position, or the ten characters on either side of the fault, or says that the text ran out. */
function faultOffset(text: string, message: string): number {
  const position = /in JSON at position (\d+)|after JSON at position (\d+)/.exec(message);
  if (position) return Number(position[1] ?? position[2]);
  if (message.startsWith("Unexpected end")) return text.length;
  const excerpt = /\.\.\."(.*)"(?:\.\.\.)? is not valid JSON$/s.exec(message)?.[1];
  return excerpt === undefined ? 0 : text.indexOf(excerpt) + 10;
}
