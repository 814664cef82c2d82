// Finds import statements in text that has not been parsed, to tell which files are worth parsing.
// It errs towards finding too many, as in strings and comments.

/** Once the keyword has matched nothing can fail, so the search is linear. */
const IMPORT =
  /(?:from[ \t]{1,40}([\w.]{1,300})[\s\\]{0,40})?\bimport\b[ \t]*(\([^)#]*(?:#.*[^)#]*)*|.*(?:(?<=\\)\r?\n.*)*)/g;

interface WrittenImport {
  /** The module after `from`, with its leading dots; null for a plain `import`. */
  readonly from: string | null;
  /** All that follows `import`. */
  readonly names: string;
}

export function writtenImports(text: string): WrittenImport[] {
  return [...text.matchAll(IMPORT)].map(([, from = null, names = ""]) => ({ from, names }));
}

/** Every word of every import, and "." for one that is relative by dots alone. */
export function importedWords(text: string): string[] {
  return writtenImports(text).flatMap(({ from, names }) => {
    return [...wordsOf(`${from ?? ""} ${names}`), ...(from?.endsWith(".") ? ["."] : [])];
  });
}

export function wordsOf(text: string): string[] {
  return text.match(/[\w\x80-\uffff]+/g) ?? [];
}
