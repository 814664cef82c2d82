import type { CST, Document } from "yaml";
import { messageOf, WheelwatchError } from "../../model/errors.js";
import { limit, limitError, pastLimit } from "../../model/limits.js";
import { memoize } from "../../model/memo.js";
import { badFile, isTable, type Table } from "./fields.js";
import { nestedTooDeeply } from "./structure.js";

export interface YamlDocument {
  /** Every scalar is a string, so that `3.10` does not become the number 3.1. */
  readonly root: Table;
  /** The line of each item of the list at this path. */
  readonly linesAt: (key: string, ...path: readonly (string | number)[]) => readonly (number | undefined)[];
}

/** YAML forbids tabs in indentation, but editors insert them, so a tab is tried as four spaces and then as two. */
export async function parseYaml(text: string): Promise<YamlDocument> {
  if (!/^ *\t/m.test(text)) return parseStrictly(text);
  const withTabsOf = (spaces: string) =>
    text.replaceAll(/^[ \t]{1,100}/gm, (indent) => indent.replaceAll("\t", spaces));
  return parseStrictly(withTabsOf("    ")).catch(() => parseStrictly(withTabsOf("  ")));
}

async function parseStrictly(text: string): Promise<YamlDocument> {
  const { Composer, isCollection, isNode, isSeq, Lexer, LineCounter, Parser } = await import("yaml");
  const lines = new LineCounter();
  lines.addNewLine(0);
  const lineAt = (offset: number) => lines.linePos(offset).line;

  // The parser gets one token at a time, so that it can be stopped before it exhausts the stack or the memory.
  const parser = new Parser(lines.addNewLine);
  const tokens: CST.Token[] = [];
  let [count, aliases, previous] = [0, 0, ""];
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) tokens.push(token);
    if (++count > limit("dependencyFileItems")) throw limitError("dependencyFileItems", "it");
    if (lexeme.startsWith("*") && ++aliases > limit("yamlAliases")) throw tooManyAliases();
    if (parser.stack.length > limit("nestingDepth")) throw nestedTooDeeply(lineAt(parser.offset));
    // Only the first error is reported, and a file of nothing but errors would cost a stack trace for each.
    if (tokens.at(-1)?.type === "error" || (lexeme === "," && previous === ",")) break;
    previous = lexeme;
  }
  for (const token of parser.end()) tokens.push(token);

  // Checking that keys are unique takes quadratic time.
  const composer = new Composer({ schema: "failsafe", uniqueKeys: false, logLevel: "silent" });
  const [document] = composer.compose(tokens);
  const [error] = document?.errors ?? [];
  if (error)
    throw badFile(`it is not valid YAML (${error.code.toLowerCase().replaceAll("_", " ")})`, lineAt(error.pos[0]));
  const root = document && valueOf(document);
  if (!isTable(root)) throw badFile("it is not a YAML map", 1);
  const topNodes = memoize((key: string) => document?.get(key, true));
  return {
    root,
    linesAt(key, ...path) {
      const top = topNodes(key);
      const list = path.length > 0 && isCollection(top) ? top.getIn(path, true) : top;
      return isSeq(list)
        ? list.items.map((item) => (isNode(item) && item.range ? lineAt(item.range[0]) : undefined))
        : [];
    },
  };
}

function tooManyAliases(): WheelwatchError {
  return new WheelwatchError("limit", `it is ${pastLimit("yamlAliases")}`);
}

function valueOf(document: Document): unknown {
  try {
    return document.toJS({ maxAliasCount: limit("yamlAliases") });
  } catch (error) {
    if (messageOf(error).includes("alias count")) throw tooManyAliases();
    throw badFile("it is not valid YAML (an alias has no anchor)");
  }
}
