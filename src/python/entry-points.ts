export interface EntryPoint {
  readonly group: string;
  readonly name: string;
  /** `module:attribute [extras]`, without spaces. */
  readonly target: string;
}

/** Reads entry_points.txt as `importlib.metadata` does, skipping lines that are not entries. */
export function parseEntryPoints(text: string): EntryPoint[] {
  const entries: EntryPoint[] = [];
  let group: string | undefined;
  for (const line of text.split(/[\r\n\v\f\x85\u2028\u2029]/).map((each) => each.trim())) {
    const equals = line.indexOf("=");
    if (line.startsWith("[") && line.endsWith("]")) {
      group = line.slice(1, -1).replaceAll(/[[\]]/g, "").trim();
    } else if (group !== undefined && equals > 0 && !/^[#;]/.test(line)) {
      entries.push({ group, name: line.slice(0, equals).trim(), target: line.slice(equals + 1).replaceAll(/\s/g, "") });
    }
  }
  return entries;
}
