import { createRequire } from "node:module";
import type * as Jsonc from "jsonc-parser";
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
  } catch {
    // V8's message is not passed on, since it quotes the file and may contain credentials.
    throwSyntaxError(text);
  }
}

/** The error of `JSON.parse` has no position, so a slower parser reads a broken file again to find the line. */
function throwSyntaxError(text: string): never {
  // It is loaded here so that a run with no broken file does not wait for it.
  const { printParseErrorCode, visit }: typeof Jsonc = createRequire(import.meta.url)("jsonc-parser");
  const end = text.trimEnd().length;
  const onError: Jsonc.JSONVisitor["onError"] = (code, offset, length) => {
    const rest = text.slice(offset, end);
    const isOpenToken = printParseErrorCode(code).startsWith("UnexpectedEnd") && length >= rest.length;
    const isStartOfValue = ["true", "false", "null", "-1"].some((value) => value !== rest && value.startsWith(rest));
    if (isOpenToken || isStartOfValue) throw badFile("it ends in the middle of its JSON", lineAt(text, end));
    throw badFile("it is not valid JSON", lineAt(text, offset));
  };
  visit(text, { onError }, { disallowComments: true });
  throw badFile("it is not valid JSON", 1);
}
