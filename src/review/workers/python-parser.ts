import { versions } from "node:process";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { Language, Parser } from "web-tree-sitter";
import { once } from "../../model/memo.js";
import { packageFile } from "../../model/package-file.js";
import { createGrammar } from "../../python/syntax/grammar.js";
import { createPythonParser } from "../../python/syntax/parser.js";
import type { PythonParser } from "../../python/syntax/tree.js";

/** Each thread loads one parser and reuses it. */
export const loadPythonParser = once(load);

async function load(): Promise<PythonParser> {
  await Parser.init();
  const language = await Language.load(fileURLToPath(packageFile("dist/assets/tree-sitter-python.wasm")));
  optimiseLess();
  return createPythonParser(createGrammar(new Parser().setLanguage(language), language, () => performance.now()));
}

/** An analysis lasts only seconds, and by default V8 spends a third of that on optimisation that does not pay off. */
function optimiseLess(): void {
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=100");
  // Later versions of V8 lack this flag.
  if (versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=200000");
}
