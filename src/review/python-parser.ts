import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { Language, Parser } from "web-tree-sitter";
import { once } from "../model/memo.js";
import { createGrammar } from "../python/syntax/grammar.js";
import { createPythonParser } from "../python/syntax/parser.js";
import type { PythonParser } from "../python/syntax/tree.js";

/** One parser serves a thread. */
export const loadPythonParser = once(load);

async function load(): Promise<PythonParser> {
  await Parser.init();
  const language = await Language.load(grammarPath());
  return createPythonParser(createGrammar(new Parser().setLanguage(language), language, () => performance.now()));
}

/** The build ships a copy of the grammar. Unbuilt source takes it from the development dependency. */
function grammarPath(): string {
  const shipped = fileURLToPath(new URL("../assets/tree-sitter-python.wasm", import.meta.url));
  if (existsSync(shipped)) return shipped;
  return createRequire(import.meta.url).resolve("tree-sitter-python/tree-sitter-python.wasm");
}
