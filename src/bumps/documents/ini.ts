import { badFile } from "./fields.js";
import { type Line, linesOf } from "./lines.js";

export interface Setting {
  readonly section: string;
  readonly key: string;
  readonly indent: number;
  /** What follows the `=`, then each further line. */
  readonly values: Line[];
}

/** As Python's configparser reads it: a value goes on while lines are indented further than its key. */
export function parseIni(text: string): Setting[] {
  const settings: Setting[] = [];
  let section: string | null = null;
  let open: Setting | null = null;
  for (const { number, text: raw } of linesOf(text)) {
    if (/^\s*(?:[#;]|$)/.test(raw)) continue;
    const indent = raw.search(/\S/);
    const [uncommented = ""] = raw.split(/\s#/, 1);
    const line = uncommented.trim();
    const separator = line.search(/[=:]/);
    if (open !== null && indent > open.indent) {
      open.values.push({ number, text: line });
    } else if (line.startsWith("[") && line.includes("]")) {
      [section, open] = [line.slice(1, line.lastIndexOf("]")), null];
    } else if (section !== null && separator > 0) {
      const key = line.slice(0, separator).trim().toLowerCase().replaceAll("-", "_");
      open = { section, key, indent, values: [{ number, text: line.slice(separator + 1).trim() }] };
      settings.push(open);
    } else {
      throw badFile(
        section === null ? "text comes before the first `[section]`" : "a line is neither a section nor a setting",
        number,
      );
    }
  }
  return settings;
}
