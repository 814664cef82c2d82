// Finds import statements in unparsed text, to decide which files are worth parsing. It may find too many, since it
// also matches inside strings and comments.

/** Nothing after the `import` keyword can fail to match, so the search takes linear time. */
const IMPORT =
  /(?:from[ \t]{1,40}([\w.]{1,300})[\s\\]{0,40})?\bimport\b[ \t]*(\([^)#]*(?:#.*[^)#]*)*|.*(?:(?<=\\)\r?\n.*)*)/g;

interface ScannedImport {
  /** The module after `from`, with its leading dots; null for a plain `import`. */
  readonly from: string | null;
  /** All that follows `import`. */
  readonly names: string;
}

export function scanImports(text: string): ScannedImport[] {
  return [...text.matchAll(IMPORT)].map(([, from = null, names = ""]) => ({ from, names }));
}

/** Every word of every import statement, plus "." for a relative import with no module name (`from . import x`). */
export function importedWords(text: string): string[] {
  return scanImports(text).flatMap(({ from, names }) => {
    return [...wordsOf(`${from ?? ""} ${names}`), ...(from?.endsWith(".") ? ["."] : [])];
  });
}

export function wordsOf(text: string): string[] {
  return text.match(/[\w\x80-\uffff]+/g) ?? [];
}
