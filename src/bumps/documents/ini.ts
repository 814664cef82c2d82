import { badFile } from "./fields.js";
import { type Line, linesOf } from "./lines.js";

export interface Setting {
  readonly section: string;
  readonly key: string;
  readonly indent: number;
  /** The text after the `=`, followed by each continuation line. */
  readonly values: Line[];
}

/** Parses as Python's configparser does: a value continues while lines are indented further than its key. */
export function parseIni(text: string): Setting[] {
  const settings: Setting[] = [];
  let section: string | null = null;
  let current: Setting | null = null;
  for (const { number, text: raw } of linesOf(text)) {
    if (/^\s*(?:[#;]|$)/.test(raw)) continue;
    const indent = raw.search(/\S/);
    const [uncommented = ""] = raw.split(/\s#/, 1);
    const line = uncommented.trim();
    const separator = line.search(/[=:]/);
    if (current !== null && indent > current.indent) {
      current.values.push({ number, text: line });
    } else if (line.startsWith("[") && line.includes("]")) {
      [section, current] = [line.slice(1, line.lastIndexOf("]")), null];
    } else if (section !== null && separator > 0) {
      const key = line.slice(0, separator).trim().toLowerCase().replaceAll("-", "_");
      current = { section, key, indent, values: [{ number, text: line.slice(separator + 1).trim() }] };
      settings.push(current);
    } else {
      throw badFile(
        section === null ? "text comes before the first `[section]`" : "a line is neither a section nor a setting",
        number,
      );
    }
  }
  return settings;
}
