// The code cells of a Jupyter notebook, as one module.

export interface Code {
  readonly text: string;
  /** For each line of the text, the line of the file on which it is written. */
  readonly lines: readonly number[];
}

const SOURCE_KEY = /"source"\s*:\s*\[?\s*/g;
/** Matches a cell magic, except those after which the cell is still Python. */
const OTHER_LANGUAGE = /^\s*%%(?!time|capture|prun)/;
const MAGIC = /^(\s*)(?:[\w, ]+=\s*)?[%!](?![=\s]).*|^(\s*)(?:[%!] .*|\?.*|[\w.]+\?+\s*)$/;

/** Null when the file is not a notebook. A notebook in another language gives empty code. */
export function notebookCode(json: string): Code | null {
  let notebook: {
    cells?: { cell_type?: unknown; source?: unknown }[];
    metadata?: { kernelspec?: { language?: unknown } };
  };
  try {
    notebook = JSON.parse(json);
  } catch {
    return null;
  }
  if (!Array.isArray(notebook?.cells)) return null;
  const isPython = /python/i.test(JSON.stringify(notebook.metadata?.kernelspec?.language ?? "python"));
  const code: string[] = [];
  const lines: number[] = [];
  const keys = json.matchAll(SOURCE_KEY);
  let [offset, line] = [0, 1];
  for (const cell of isPython ? notebook.cells : []) {
    const key = keys.next().value;
    const start = key ? key.index + key[0].length : offset;
    for (; offset < start; offset++) if (json[offset] === "\n") line++;
    const source = [cell?.source].flat().join("");
    if (cell?.cell_type !== "code" || OTHER_LANGUAGE.test(source)) continue;
    // Jupyter writes each line of a cell on a line of its own.
    const step = Number(key?.[0].includes("\n") ?? false);
    for (const [index, text] of source.split(/\r?\n/).entries()) {
      code.push(text.replace(MAGIC, "$1$2pass"));
      lines.push(line + index * step);
    }
  }
  return { text: code.join("\n"), lines };
}
